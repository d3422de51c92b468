"""Notices in words, for one person, from what that person may see now."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from pbp import access
from pbp.access import Viewer
from pbp.campaigns.models import Campaign
from pbp.notices.gathering import away
from pbp.notices.models import Notice
from pbp.notices.telling import addressed
from pbp.threads.models import Part, Post

EXCERPT = 280


@dataclass
class Item:
    campaign: Campaign
    headline: str
    path: str  # within the campaign
    notice: Notice
    excerpt: str = ""
    deadline: datetime | None = None
    thread: int | None = None  # its id, if this is merely a new post there

    @property
    def personal(self) -> bool:
        return self.thread is None

    @property
    def url(self) -> str:
        return self.campaign.url + self.path


@dataclass
class Glimpse:
    """A post, through the parts that one viewer may see."""

    post: Post
    parts: list[Part] = field(default_factory=list)

    @property
    def speaker(self) -> str:
        return self.post.speaker or (self.post.seat.name if self.post.seat else "The table")

    @property
    def excerpt(self) -> str:
        text = " ".join(word for part in self.parts for word in part.excerpt.split())
        if len(text) <= EXCERPT:
            return text
        end = text.rfind(" ", EXCERPT - 30, EXCERPT)  # some scripts have no spaces
        return f"{text[: end if end > 0 else EXCERPT - 1]}…"


def glimpses(viewer: Viewer, post_ids: Iterable[int]) -> dict[int, Glimpse]:
    parts = access.parts(viewer).filter(post__in=list(post_ids), post__state=Post.State.LIVE)
    parts = parts.select_related("post__thread", "post__seat").defer("html", "text", "post__source")
    found: dict[int, Glimpse] = {}
    for part in parts.order_by("post", "id"):
        found.setdefault(part.post_id, Glimpse(part.post)).parts.append(part)
    return found


def items(user_id: int, notices: Sequence[Notice], now: datetime) -> list[Item]:
    """In the order given. What its recipient may no longer see is left out."""
    by_seat = defaultdict(list)
    for notice in notices:
        by_seat[notice.seat_id].append(notice)
    found = {}
    for seat in access.seats_of(user_id).filter(pk__in=by_seat).select_related("campaign", "user"):
        viewer = Viewer(seat.campaign, seat)
        mine = by_seat[seat.pk]
        for item in (*_posts(viewer, mine), *_moves(viewer, mine, now), *_told(viewer, mine)):
            found[item.notice.pk] = item
    return [found[notice.pk] for notice in notices if notice.pk in found]


def _posts(viewer: Viewer, notices: Sequence[Notice]) -> Iterator[Item]:
    seen = glimpses(viewer, (notice.post_id for notice in notices if notice.post_id))
    for notice in notices:
        if glimpse := seen.get(notice.post_id or 0):
            did = _done_to(viewer, glimpse.parts)
            headline = f"{glimpse.speaker} {did or 'posted'} in “{glimpse.post.thread.title}”"
            path = f"p/{glimpse.post.key}/"
            thread = None if did else glimpse.post.thread_id
            yield Item(viewer.campaign, headline, path, notice, glimpse.excerpt, thread=thread)


def _done_to(viewer: Viewer, parts: Sequence[Part]) -> str:
    secrets, mentioned = addressed(viewer, parts)
    return "sent you a secret" if secrets else "mentioned you" if mentioned else ""


def _moves(viewer: Viewer, notices: Sequence[Notice], now: datetime) -> Iterator[Item]:
    seat, ids = viewer.seat, [notice.wait_id for notice in notices if notice.wait_id]
    if seat is None or not ids:
        return
    waits = access.waits(viewer).select_related("thread", "post").in_bulk(ids)
    running = viewer.campaign.status == Campaign.Status.ACTIVE
    for notice in notices:
        wait = waits.get(notice.wait_id)
        if wait is None or not (wait.seat_id == seat.pk or (wait.seat_id is None and seat.gm)):
            continue
        deadline = wait.deadline if running and wait.deadline and wait.deadline > now else None
        opening = "Your move"
        if notice.kind == Notice.Kind.REMINDER:
            if deadline is None or away(seat, now):
                continue
            opening = "Time is running out"
        path = f"p/{wait.post.key}/" if wait.post else f"t/{wait.thread.number}/?page=last#live"
        headline = f"{opening} in “{wait.thread.title}”"
        yield Item(viewer.campaign, headline, path, notice, f"{wait}.", deadline)


def _told(viewer: Viewer, notices: Sequence[Notice]) -> Iterator[Item]:
    for notice in notices:
        if notice.text and (viewer.gm or not notice.path.startswith("gm/")):
            yield Item(viewer.campaign, notice.text, notice.path, notice)
