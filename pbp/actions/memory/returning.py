"""Noting a member's visits, and the backlog that they come back to. None of it makes an event."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from django.db import OperationalError
from django.utils import timezone

from pbp.access import Viewer
from pbp.access.memory import own_seat
from pbp.campaigns.models import Seat
from pbp.memory.models import Backlog
from pbp.queries import backlog
from pbp.queries.threads import listed
from pbp.threads.models import Post

NOTED_EVERY = timedelta(hours=1)


def _set(seat: Seat, **values: object) -> None:
    with suppress(OperationalError):  # a full disk must not stop people reading
        Seat.objects.filter(pk=seat.pk).update(**values)
        for name, value in values.items():
            setattr(seat, name, value)


def look_in(viewer: Viewer, *, attended: bool = True) -> None:
    """Costs nothing within an hour of the last. A prefetch finds the backlog, but is no visit."""
    seat, now = own_seat(viewer), timezone.now()
    if seat is None or (seat.looked_in and abs(now - seat.looked_in) < NOTED_EVERY):
        return
    if seat.briefing and backlog.is_caught_up(seat, listed(viewer)):
        dismiss(viewer)
    since = backlog.last_here(seat)
    if (
        since
        and backlog.is_absence(viewer.campaign, now - since)
        and seat.briefing != Seat.Briefing.FIRST  # one not yet taken up keeps its beginning
        and (first := backlog.first_missed(viewer, since))
    ):
        _open(seat, first, since, Seat.Briefing.FIRST)
    if attended:
        _set(seat, looked_in=now)


def fall_behind(viewer: Viewer, threads: Sequence[Any], begun: int | None = None) -> None:
    """For a page that has counted what is unread in every thread, whenever they were last here.

    `begun` is the post from which a thread's page found them far behind, before it moved them on.
    """
    seat = own_seat(viewer)
    if seat is None or seat.briefing:
        return
    if (begun or 0) > seat.briefed_to or any(backlog.is_far_behind(seat, each) for each in threads):
        unread = [begun, *(each.first_unread for each in threads if not each.archived)]
        start = min(pk for pk in unread if pk and pk > seat.briefed_to)
        if first := Post.objects.only("created").filter(pk=start).first():
            since = None if backlog.is_newcomer(viewer, first) else first.created
            _open(seat, first.pk, since, Seat.Briefing.OFFERED)


def _open(seat: Seat, first: int, since: datetime | None, briefing: str) -> None:
    with suppress(OperationalError):
        Backlog.objects.bulk_create(
            [Backlog(seat=seat, first_id=first, since=since, found=timezone.now())],
            update_conflicts=True,
            unique_fields=["seat"],
            update_fields=["first", "since", "found"],
        )
        _set(seat, briefing=briefing, briefed_to=Post.objects.only("pk").latest("pk").pk)


def take_up(viewer: Viewer) -> None:
    """They have followed one of its links, so it no longer comes before the page."""
    if (seat := own_seat(viewer)) and seat.briefing == Seat.Briefing.FIRST:
        _set(seat, briefing=Seat.Briefing.OFFERED)


def dismiss(viewer: Viewer) -> None:
    if (seat := own_seat(viewer)) and seat.briefing:
        _set(seat, briefing=Seat.Briefing.NONE)


def stay_away(seat: Seat, since: datetime) -> None:
    """For the demo and for tests: their next page finds that they were last here then."""
    _set(seat, looked_in=since, briefing=Seat.Briefing.NONE, briefed_to=0)
