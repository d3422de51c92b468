"""Giving notices, and the mark in the top bar that says there are some."""

from collections.abc import Iterable

from django.conf import settings

from pbp.accounts.models import User
from pbp.campaigns.models import Seat
from pbp.ledger import Act
from pbp.notices.models import Notice


def tell(act: Act, seats: Iterable[Seat], text: str, path: str) -> None:
    """Tell these seats a sentence that links to a page of the campaign.

    One that links under gm/ is shown only to those who are still GMs.
    """
    path = path.removeprefix(act.campaign.url)
    give(
        Notice(seat=seat, kind=Notice.Kind.TOLD, text=text[:300], path=path, created=act.now)
        for seat in seats
    )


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
