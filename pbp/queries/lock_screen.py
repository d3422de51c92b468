"""The wording of notices for a lock screen, which the others at the table may be looking at.

A notice is judged as its reader, and worded from only what the whole table may see.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import IntEnum, auto

from pbp import access, links
from pbp.access import Viewer
from pbp.notices.models import Notice
from pbp.play.models import Wait
from pbp.queries import notices as wording
from pbp.queries import passages
from pbp.queries.notices import Glimpse, Item
from pbp.threads.models import Bookmark, Post, Thread

# A wait's notice comes with the next sweep. One that is later than this did not come of that post.
SAME_MOMENT = timedelta(seconds=30)


class Reason(IntEnum):
    """The most pressing first."""

    REMINDER = auto()
    MOVE = auto()
    SECRET = auto()
    MENTION = auto()
    POST = auto()


@dataclass
class Alert:
    viewer: Viewer
    reason: Reason
    thread: Thread
    url: str
    deadline: datetime | None = None
    wait: Wait | None = None
    post: Post | None = None

    @property
    def headline(self) -> str:
        what = {
            Reason.REMINDER: "Time is running out",
            Reason.MOVE: "It is your move",
            Reason.SECRET: "A secret for you",
            Reason.MENTION: "You are mentioned",
            Reason.POST: "A new post",
        }[self.reason]
        where = "a private thread" if self.thread.audience else f"“{self.thread.title}”"
        return f"{what} in {where}"

    def detail(self) -> str:
        table = Viewer(self.viewer.campaign)
        if self.wait:
            shown = access.possible_waits(table).filter(pk=self.wait.pk).exists()
            return passages.cut(str(self.wait)) if shown else ""
        if self.reason is Reason.SECRET or self.post is None:
            return ""
        seen = wording.with_results(table, wording.glimpses(table, [self.post.pk]))
        if (glimpse := seen.get(self.post.pk)) is None:
            return ""
        if wording.addressed(self.viewer, glimpse.parts)[1]:
            words = wording.Passages(self.viewer, [glimpse]).of(glimpse)
        else:
            words = glimpse.within(passages.LENGTH)
        return f"{glimpse.speaker}: {words}" if words else ""


def alerts(user_id: int, notices: Sequence[Notice], now: datetime) -> list[Alert]:
    """The most pressing first. What they may no longer see, or have done, is left out."""
    by_seat = defaultdict(list)
    for item in wording.items(user_id, notices, now):
        by_seat[item.notice.seat_id or 0].append(item)
    found: list[Alert] = []
    seats = access.seats_of(user_id).filter(pk__in=by_seat).select_related("campaign")
    for seat in seats.order_by("pk"):
        viewer = Viewer(seat.campaign, seat)
        found += [*_of_waits(viewer, by_seat[seat.pk]), *_of_posts(viewer, by_seat[seat.pk])]
    return sorted(found, key=lambda alert: alert.reason)


def _of_waits(viewer: Viewer, items: Sequence[Item]) -> Iterator[Alert]:
    ids = [item.notice.wait_id for item in items if item.notice.wait_id]
    waits = access.possible_waits(viewer).select_related("thread", "procedure").in_bulk(ids)
    for item in items:
        if wait := waits.get(item.notice.wait_id):
            reason = Reason.REMINDER if item.notice.kind == Notice.Kind.REMINDER else Reason.MOVE
            if reason is Reason.REMINDER or not _saw_it_asked(viewer, wait, item.notice):
                yield Alert(viewer, reason, wait.thread, item.url, item.deadline, wait=wait)


def _saw_it_asked(viewer: Viewer, wait: Wait, notice: Notice) -> bool:
    """Whether they have read the post that made it their move."""
    posts = access.posts(viewer, wait.thread).order_by("-id")
    if wait.procedure:
        posts = posts.filter(procedure=wait.procedure.number)
    else:
        posts = posts.filter(pk=wait.post_id or 0)
    for pk, created in posts.values_list("pk", "created")[:1]:
        read = Bookmark.objects.filter(seat=notice.seat_id, thread=wait.thread, read__gte=pk)
        return abs(notice.created - created) < SAME_MOMENT and read.exists()
    return False


def _reason(viewer: Viewer, glimpse: Glimpse) -> Reason:
    secrets, mentioned = wording.addressed(viewer, glimpse.parts)
    return Reason.SECRET if secrets else Reason.MENTION if mentioned else Reason.POST


def _of_posts(viewer: Viewer, items: Sequence[Item]) -> Iterator[Alert]:
    seen = wording.glimpses(viewer, (item.notice.post_id for item in items if item.notice.post_id))
    for item in items:
        if glimpse := seen.get(item.notice.post_id or 0):
            reason, thread, url = _reason(viewer, glimpse), glimpse.post.thread, item.url
            if reason is Reason.POST:  # it may stand for earlier ones, whose push it replaces
                url = f"{links.to('thread', viewer.campaign.slug, thread.number)}#unread"
            yield Alert(viewer, reason, thread, url, post=glimpse.post)
