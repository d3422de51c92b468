"""Giving notices, and the mark in the top bar that says there are some."""

from collections.abc import Iterable, Sequence

from django.conf import settings

from pbp import audience
from pbp.access import Viewer
from pbp.accounts.models import User
from pbp.campaigns.models import Seat
from pbp.ledger import Act
from pbp.notices.models import Fresh, Notice
from pbp.threads.models import Part, Post


def tell(act: Act, seats: Iterable[Seat], text: str, path: str) -> None:
    """Tell these seats a sentence that links to a page of the campaign.

    One that links under gm/ is shown only to those who are still GMs.
    """
    path = path.removeprefix(act.campaign.url)
    give(
        Notice(seat=seat, kind=Notice.Kind.TOLD, text=text[:300], path=path, created=act.now)
        for seat in seats
    )


def addressed(viewer: Viewer, parts: Sequence[Part]) -> tuple[int, bool]:
    """How many of these parts' secrets were written for the viewer, and whether any names them."""
    me = viewer.seat.number if viewer.seat else None
    seen = [part for part in parts if viewer.sees(part.audience)]
    secrets = set()
    for part in seen:
        named = audience.seats(part.audience)
        # A secret that names only its author was written for the GMs.
        if part.secret is not None and (me in named or len(named) == 1):
            secrets.add(part.secret)
    return len(secrets), any(me in part.mentions for part in seen)


def tell_of_edit(act: Act, post: Post, old: Sequence[Part], new: Sequence[Part]) -> None:
    """Tell those to whom an edit adds a secret or a mention, though they have read the post."""
    if Fresh.objects.filter(post=post).exists():
        return  # the post's own notice is still to come
    seats = []
    for seat in act.campaign.seats.exclude(pk__in=[act.seat.pk, post.seat_id]):
        viewer = Viewer(act.campaign, seat)
        pairs = zip(addressed(viewer, old), addressed(viewer, new), strict=True)
        if viewer.sees(post.thread.audience) and any(was < now for was, now in pairs):
            seats.append(seat)
    Notice.objects.filter(post=post, seat__in=seats).delete()
    give(Notice(seat=seat, kind=Notice.Kind.TOLD, post=post, created=act.now) for seat in seats)


def give(notices: Iterable[Notice]) -> None:
    """The sweep sets the marks, since an action must not wait for a lock on an account."""
    wanted = [notice for notice in notices if notice.seat.active and notice.seat.user_id]
    for notice in wanted:
        notice.to_mail = settings.MAIL and not notice.seen
    Notice.objects.bulk_create(wanted)


def set_marks() -> None:
    unseen = Notice.objects.filter(seen=False, seat__user__isnull=False).values("seat__user")
    for wrong, mark in (
        (User.objects.filter(has_notices=False, pk__in=unseen), True),
        (User.objects.filter(has_notices=True).exclude(pk__in=unseen), False),
    ):
        if wrong.exists():
            wrong.update(has_notices=mark)
