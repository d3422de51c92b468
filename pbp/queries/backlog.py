"""Whether a reader has a backlog, and where it begins."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Max, OuterRef, Subquery

from pbp import access
from pbp.access import Viewer
from pbp.access.memory import own_seat
from pbp.campaigns.models import Campaign, Seat
from pbp.memory.models import Backlog
from pbp.queries.posts import with_first_unread
from pbp.threads.models import PAGE, Bookmark, Post, Thread

SHORTEST_ABSENCE = timedelta(days=3)
FEWEST_MISSED = 10  # posts
KEPT = timedelta(days=14)  # for reopening, once it is dismissed


def is_absence(campaign: Campaign, gap: timedelta) -> bool:
    """At a slow table, a week between visits is the usual thing."""
    return gap >= max(SHORTEST_ABSENCE, timedelta(hours=2 * campaign.pace))


def last_here(seat: Seat) -> datetime | None:
    """For a seat with no visit on record, the time of the newest post that it has read."""
    if seat.looked_in:
        return seat.looked_in
    read = Bookmark.objects.filter(seat=seat).aggregate(last=Max("read"))["last"]
    return (
        Post.objects.filter(pk=read or 0, imported=None).values_list("created", flat=True).first()
    )


def first_missed(viewer: Viewer, since: datetime) -> int | None:
    """The id of the first unread post since then, if there are enough to make a backlog."""
    missed = Post.objects.filter(viewer.admitted(), viewer.unspared(), thread=OuterRef("pk"))
    missed = missed.filter(id__gte=OuterRef("first_unread"), created__gt=since, imported=None)
    missed = missed.filter(id__gt=viewer.seat.briefed_to if viewer.seat else 0)
    missed = missed.exclude(seat=viewer.seat)
    threads = with_first_unread(viewer).filter(archived=False)
    threads = threads.annotate(
        start=Subquery(missed.order_by("id").values("id")[:1]), missed=access.counted(missed)
    )
    rows = [row for row in threads.values_list("start", "missed") if row[0]]
    enough = sum(count for _, count in rows) >= FEWEST_MISSED
    return min(start for start, _ in rows) if enough else None


def is_far_behind(seat: Seat, thread: Any) -> bool:
    """By over a page, unless an earlier backlog covered it: some threads are never read."""
    return not thread.archived and thread.unread > PAGE and thread.first_unread > seat.briefed_to


def is_caught_up(seat: Seat, threads: Iterable[Any]) -> bool:
    """A little table talk may be left. So may much of it, or a little story, once they post."""
    behind = [thread for thread in threads if holds_backlog(seat, thread)]
    little = sum(thread.unread for thread in behind) < FEWEST_MISSED
    only_talk = all(thread.kind != Thread.Kind.SCENE for thread in behind)
    if little == only_talk:
        return little
    return Post.objects.filter(seat=seat, id__gt=seat.briefed_to, imported=None).exists()


def holds_backlog(seat: Seat, thread: Any) -> bool:
    return not thread.archived and 0 < (thread.first_unread or 0) <= seat.briefed_to


def is_offered(viewer: Viewer, thread: Any) -> bool:
    """Whether a thread's page leads to the backlog. It reads only what the page has loaded."""
    seat = own_seat(viewer)
    if seat is None:
        return False
    return is_far_behind(seat, thread) or bool(seat.briefing and holds_backlog(seat, thread))


def is_newcomer(viewer: Viewer, first: Post) -> bool:
    """They joined after it was written, and have yet to read or write anything."""
    seat = viewer.seat
    if seat is None or seat.looked_in is None or seat.looked_in <= first.created:
        return False
    own = (Bookmark.objects.filter(seat=seat), Post.objects.filter(seat=seat, imported=None))
    return not any(each.exists() for each in own)


def latest(viewer: Viewer, threads: Iterable[Any], now: datetime) -> Backlog | None:
    """The seat's own, or with no recent one, whatever is unread."""
    seat = viewer.seat
    if seat is None:
        return None
    kept = Backlog.objects.filter(seat=seat).select_related("first").defer("first__source").first()
    if kept and not viewer.borrowed and (seat.briefing or now - kept.found < KEPT):
        return kept
    unread = [each.first_unread for each in threads if each.first_unread and not each.archived]
    if not unread:
        return None
    first = Post.objects.defer("source").get(pk=min(unread))
    return Backlog(seat=seat, first=first, since=first.created, found=now)
