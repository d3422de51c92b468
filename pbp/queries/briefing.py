"""Since you were here: a backlog in a screen or two, made from the record."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, Generic, TypeVar

from pbp import access
from pbp.access import Viewer
from pbp.characters.models import Character
from pbp.memory.models import Backlog
from pbp.queries import agenda, character_news, said_to_me

Item = TypeVar("Item")
FEW, MANY = 3, 30  # of each kind: at first, and when the reader asks for more
MOST_CHARACTERS = 5


@dataclass(frozen=True)
class Some(Generic[Item]):
    items: Sequence[Item]
    total: int

    @property
    def more(self) -> int:
        return self.total - len(self.items)


@dataclass(frozen=True)
class Briefing:
    backlog: Backlog
    characters: list[tuple[Character, Some[character_news.Happening]]]
    said: Some[said_to_me.Remark]
    turns: Some[agenda.Turn]
    threads: Some[Any]
    whole: bool


def of(
    viewer: Viewer, backlog: Backlog, threads: Sequence[Any], *, whole: bool = False
) -> Briefing:
    """`threads` are the viewer's, each with how much is `unread`."""
    most = MANY if whole else FEW

    def some(items: Sequence[Item]) -> Some[Item]:
        return Some(items[:most], len(items))

    mine = access.characters(viewer).filter(seat=backlog.seat_id, npc=False)
    characters = list(mine.order_by("status", "number")[:MOST_CHARACTERS])
    news = [(who, character_news.since(viewer, who, backlog.first.event_id)) for who in characters]
    names = [backlog.seat.name, *(who.name for who in characters)]
    said = said_to_me.found(viewer, backlog.first_id, names)
    turns = agenda.turns(viewer, {thread.number: thread.unread for thread in threads})
    unread = [thread for thread in threads if thread.first_unread and not thread.archived]
    return Briefing(
        backlog,
        characters=[(who, some(happenings)) for who, happenings in news if happenings],
        said=Some(said_to_me.worded(viewer, dict(islice(said.items(), most))), len(said)),
        turns=some([turn for turn in turns if turn.mine]),
        threads=some(sorted(unread, key=lambda thread: (thread.kind, -thread.unread))),
        whole=whole,
    )
