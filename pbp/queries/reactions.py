"""A post's reactions, as one viewer sees them."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import F, OuterRef

from pbp import access
from pbp.access import Viewer
from pbp.access.reactions import barred
from pbp.campaigns.models import Seat
from pbp.queries import packed
from pbp.queries.cast import Cast
from pbp.reactions.models import EMOJI, Reaction
from pbp.threads.models import Post


@dataclass(frozen=True, slots=True)
class Reacted:
    """All who gave one kind."""

    kind: str
    emoji: str
    label: str
    seats: tuple[tuple[int, str], ...]  # numbers and names
    mine: bool
    pressable: bool

    @property
    def names(self) -> str:
        return ", ".join(name for _, name in self.seats)


def columns(path: str) -> dict[str, Any]:
    """What `of_row` needs, for a query that reaches its posts by this path."""
    return {
        "reacted": packed.by_seat(Reaction.objects.filter(post=OuterRef(f"{path}id")), "kind"),
        "reacted_state": F(f"{path}state"),
        "reacted_locked": F(f"{path}thread__locked"),
        "reacted_archived": F(f"{path}thread__archived"),
    }


def _every_kind(
    viewer: Viewer, given: Iterable[tuple[Seat, str]], parts: Collection[str], *, may: bool
) -> list[Reacted]:
    """Only from those who read one of these parts: two whispers' readers don't meet."""
    shared = [
        (seat, kind) for seat, kind in given if any(map(Viewer(viewer.campaign, seat).sees, parts))
    ]
    found = []
    for kind, label in Reaction.Kind.choices:
        seats = [seat for seat, each in shared if each == kind]
        named, mine = tuple((seat.number, seat.name) for seat in seats), viewer.seat in seats
        found.append(Reacted(kind, EMOJI[kind], label, named, mine, may or mine))
    return found


def of_row(
    viewer: Viewer, cast: Cast, row: Mapping[str, Any], parts: Collection[str]
) -> tuple[Reacted, ...]:
    """`parts` has the audiences of those that the viewer reads."""
    if not row["reacted"] or row["reacted_state"] != Post.State.LIVE:
        return ()
    pairs = packed.unpacked(row["reacted"])
    given = [(cast.seats[pk], kind) for pk, kind in pairs if pk in cast.seats]
    may = not barred(viewer, locked=row["reacted_locked"], archived=row["reacted_archived"])
    return tuple(each for each in _every_kind(viewer, given, parts, may=may) if each.seats)


def audiences_read(viewer: Viewer, post: Post) -> set[str]:
    return set(access.parts(viewer).filter(post=post).values_list("audience", flat=True))


def for_menu(viewer: Viewer, post: Post) -> list[Reacted]:
    """Every kind, given or not."""
    if viewer.seat is None or post.state != Post.State.LIVE:
        return []
    rows = Reaction.objects.filter(post=post).select_related("seat").order_by("seat")
    given = [(row.seat, row.kind) for row in rows]
    may = not barred(viewer, locked=post.thread.locked, archived=post.thread.archived)
    return _every_kind(viewer, given, audiences_read(viewer, post) if given else (), may=may)
