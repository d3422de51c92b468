"""An ask is a GM's post that awaits answers: one Wait for each player who was named."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from typing import Any

from django.db.models import F, QuerySet

from games.refusal import Refusal
from pbp import access, audience, markup
from pbp.access import Viewer
from pbp.campaigns.models import Campaign, Seat
from pbp.characters.models import Character
from pbp.markup import stored
from pbp.play.models import Wait
from pbp.prepared import prepared
from pbp.queries.cast import Cast
from pbp.queries.people import pinned
from pbp.threads.models import Part, Post, Thread


@dataclass
class Ask:
    """As one viewer knows it."""

    key: str  # its post's
    names: list[str]
    deadline: datetime | None
    mine: bool
    vote: str = ""  # if it is a poll that awaits them, the words for that


def is_aside(post: Post) -> bool:
    """Whether all of its text is out of character."""
    try:
        parts = markup.parse(post.source, pinned=pinned(post)).parts
    except Refusal:  # an earlier release took it
        return False
    return bool(parts) and not any(part.in_character for part in parts)


def waits_on(post: Post) -> QuerySet[Wait]:
    return Wait.objects.filter(post=post, vote=False)


@prepared
def _asked(viewer: Viewer, thread: Thread) -> QuerySet[Any]:
    waits = access.waits(viewer, thread).annotate(key=F("post__key")).filter(post__isnull=False)
    return waits.order_by("post_id", "vote", "id")


def open_asks(viewer: Viewer, thread: Thread) -> list[Ask]:
    return [ask for ask in asks_and_votes(viewer, thread) if not ask.vote]


def asks_and_votes(viewer: Viewer, thread: Thread) -> list[Ask]:
    found = []
    for (key, vote), group in groupby(_asked(viewer, thread), lambda wait: (wait.key, wait.vote)):
        rows = list(group)
        mine = viewer.seat is not None and any(row.seat_id == viewer.seat.pk for row in rows)
        names = [row.who for row in rows]
        found.append(Ask(key, names, rows[0].deadline, mine, rows[0].what if vote else ""))
    return found


def readers_of(posts: Iterable[Post]) -> dict[int, str]:
    """Everyone sees the stub of a post that was edited into a secret, but not what it asks."""
    found = {post.pk: audience.NOBODY if post.edits else post.audience for post in posts}
    edited = [pk for pk, who in found.items() if who == audience.NOBODY]
    parts = Part.objects.filter(post__in=edited, current=True).exclude(html=stored.WITHDRAWN)
    for pk, who in parts.values_list("post", "audience"):
        found[pk] = audience.any_of([found[pk], who])
    return found


def askable(campaign: Campaign, cast: Cast, thread: Thread, post: Post | None = None) -> list[Seat]:
    """The players who are here to answer, and can read what they would be answering."""
    if post and (post.state != Post.State.LIVE or post.imported is not None):
        return []
    readers = readers_of([post])[post.pk] if post else audience.EVERYONE
    return [
        s for s in cast.seats.values() if may_answer(Viewer(campaign, s), cast, thread, readers)
    ]


def may_answer(viewer: Viewer, cast: Cast, thread: Thread, readers: str) -> bool:
    seat = viewer.seat
    return (
        seat is not None
        and not (thread.archived or thread.locked)
        and seat.active
        and seat.role == Seat.Role.PLAYER
        and not (seat.muted or cast.is_away(seat))
        and viewer.sees(thread.audience)
        and viewer.sees(readers)
    )


def goes_by(seat: Seat, characters: Iterable[Character], thread: Thread) -> Character | Seat:
    """In a scene a player goes by their character's name, if they have just one."""
    own = [w for w in characters if w.seat_id == seat.pk and w.status == Character.Status.ACTIVE]
    return own[0] if len(own) == 1 and thread.kind == Thread.Kind.SCENE else seat


def name_of(seat: Seat, characters: Iterable[Character], thread: Thread) -> str:
    return goes_by(seat, characters, thread).name
