"""Giving notices, and setting the mark in the top bar that shows there are new ones."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from datetime import datetime

from django.conf import settings

from pbp import naming
from pbp.access import Viewer
from pbp.accounts.models import User
from pbp.campaigns.models import Campaign, Seat
from pbp.ledger import Act
from pbp.notices.models import Notice
from pbp.queries.notices import RECIPIENT, addressed
from pbp.threads.models import Part, Post


def tell(act: Act, seats: Iterable[Seat], text: str, path: str) -> None:
    """Tell these seats a sentence that links to a page of the campaign.

    One that links under gm/ is shown only to those who are still GMs.
    """
    path = path.removeprefix(act.campaign.url)
    words = {"text": text[:300], "named": [at for at in naming.spans_of(text) if at[1] <= 300]}
    give(
        Notice(seat=seat, kind=Notice.Kind.TOLD, path=path, created=act.now, **words)
        for seat in seats
    )


def tell_outsider(campaign: Campaign, user_id: int | None, text: str, now: datetime) -> None:
    """Tell someone who has no seat there. It names nobody, and links to nothing."""
    if user_id:
        Notice.objects.create(
            user_id=user_id,
            campaign=campaign,
            kind=Notice.Kind.TOLD,
            text=text[:300],
            named=[],
            created=now,
            to_mail=settings.MAIL,
            to_push=True,
        )


def tell_of_edit(act: Act, post: Post, old: Sequence[Part], new: Sequence[Part]) -> None:
    """Tell those to whom an edit adds a secret or a mention, though they have read the post."""
    seats = []
    for seat in act.campaign.seats.exclude(pk__in=[act.seat.pk, post.seat_id]):
        viewer = Viewer(act.campaign, seat)
        pairs = zip(addressed(viewer, old), addressed(viewer, new), strict=True)
        if viewer.sees(post.thread.audience) and any(was < now for was, now in pairs):
            seats.append(seat)
    Notice.objects.filter(post=post, seat__in=seats).delete()
    give(Notice(seat=seat, kind=Notice.Kind.TOLD, post=post, created=act.now) for seat in seats)


def give(notices: Iterable[Notice]) -> list[Notice]:
    """The sweep sets `User.has_notices` later, since an action must not lock an account."""
    wanted = [each for each in notices if each.seat and each.seat.active and each.seat.user_id]
    for notice in wanted:
        notice.to_mail = settings.MAIL and not notice.seen
        notice.to_push = not notice.seen
    return Notice.objects.bulk_create(wanted)


def set_marks() -> None:
    unseen = Notice.objects.filter(seen=False).annotate(to=RECIPIENT).exclude(to=None).values("to")
    for wrong, mark in (
        (User.objects.filter(has_notices=False, pk__in=unseen), True),
        (User.objects.filter(has_notices=True).exclude(pk__in=unseen), False),
    ):
        if wrong.exists():
            wrong.update(has_notices=mark)


def other_gms(act: Act) -> list[Seat]:
    return [seat for seat in act.campaign.seats.all() if seat.gm and seat != act.viewer.seat]
