"""An ask is a GM's post that awaits answers: one Wait for each player who was named."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from typing import Any

from django.db.models import F, QuerySet

from pbp import access, audience
from pbp.access import Viewer
from pbp.campaigns.models import Campaign, Seat
from pbp.characters.models import Character
from pbp.ledger import Act
from pbp.play.cast import Cast
from pbp.play.models import Wait
from pbp.prepared import prepared
from pbp.threads.models import Post, Thread


@dataclass
class Ask:
    """As one viewer knows it."""

    key: str  # its post's
    names: list[str]
    deadline: datetime | None
    mine: bool


def on(post: Post) -> QuerySet[Wait]:
    return Wait.objects.filter(post=post)


@prepared
def _asked(viewer: Viewer, thread: Thread) -> QuerySet[Any]:
    waits = access.waits(viewer, thread).annotate(key=F("post__key")).filter(post__isnull=False)
    return waits.order_by("post_id", "id")


def shown(viewer: Viewer, thread: Thread) -> list[Ask]:
    found = []
    for key, group in groupby(_asked(viewer, thread), lambda wait: wait.key):
        rows = list(group)
        mine = viewer.seat is not None and any(row.seat_id == viewer.seat.pk for row in rows)
        found.append(Ask(key, [row.who for row in rows], rows[0].deadline, mine))
    return found


def askable(campaign: Campaign, cast: Cast, thread: Thread, post: Post | None = None) -> list[Seat]:
    """The players who are here to answer, and can read what they would be answering."""
    if thread.archived or thread.locked or (post and post.state != Post.State.LIVE):
        return []
    readers = [thread.audience, post.audience if post else audience.EVERYONE]
    return [
        seat
        for seat in sorted(cast.seats.values(), key=lambda seat: seat.number)
        if seat.active
        and seat.role == Seat.Role.PLAYER
        and not (seat.muted or cast.is_away(seat))
        and all(map(Viewer(campaign, seat).sees, readers))
    ]


def name_of(seat: Seat, characters: Iterable[Character], thread: Thread) -> str:
    """In a scene a player goes by their character's name, if they have just one."""
    own = [
        who.name
        for who in characters
        if who.seat_id == seat.pk and who.status == Character.Status.ACTIVE
    ]
    return own[0] if len(own) == 1 and thread.kind == Thread.Kind.SCENE else seat.name


def answer(post: Post, heard_by: str) -> None:
    """Clear its author's asks in its thread, but only in the eyes of those who can read it."""
    seat_id = post.character.seat_id if post.proxy and post.character else post.seat_id
    for wait in Wait.objects.filter(thread=post.thread_id, seat=seat_id, post__isnull=False):
        knowing = audience.any_of([wait.answered, heard_by])
        if audience.both(knowing, wait.audience) == wait.audience:
            wait.delete()
        else:
            wait.answered, wait.reminded = knowing, True
            wait.save(update_fields=["answered", "reminded"])


def tidy(act: Act) -> None:
    """Drop the asks that can no longer be answered, and keep the rest true to post and player."""
    standing = Wait.objects.filter(campaign=act.campaign, post__isnull=False)
    waits = list(standing.select_related("thread", "post", "seat"))
    if not waits:
        return
    cast = Cast(act.campaign, act.now)
    for wait in waits:
        if wait.post is None or wait.seat not in askable(
            act.campaign, cast, wait.thread, wait.post
        ):
            act.noticed_by(audience.both(wait.thread.audience, wait.audience))
            wait.delete()
            continue
        who = name_of(wait.seat, cast.characters.values(), wait.thread) if wait.seat else wait.who
        if (wait.audience, wait.who) != (wait.post.audience, who):
            either = audience.any_of([wait.audience, wait.post.audience])
            act.noticed_by(audience.both(wait.thread.audience, either))
            wait.audience, wait.who = wait.post.audience, who
            wait.save(update_fields=["audience", "who"])
