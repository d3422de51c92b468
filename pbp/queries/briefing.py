"""Since you were here: a backlog in a screen or two, made from the record."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, Generic, TypeVar

from django.db.models import Exists, OuterRef, Q, QuerySet

from pbp import access
from pbp.access import Viewer, notebook
from pbp.characters.models import Character
from pbp.memory.models import Backlog
from pbp.notebook.models import Page, PageVersion
from pbp.queries import agenda, character_news, recaps, said_to_me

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
    recaps: Some[recaps.Recap]  # the latest, in the order of play
    characters: list[tuple[Character, Some[character_news.Happening]]]
    said: Some[said_to_me.Remark]
    turns: Some[agenda.Turn]
    pages: Some[Page]
    threads: Some[Any]
    whole: bool


def _how_many(total: int, most: int) -> int:
    """A line that says "and 1 more" takes the room of the one that it hides."""
    return total if total == most + 1 else most


def _new_to(viewer: Viewer, backlog: Backlog) -> Q:
    """Pages that were not yet written then, or not yet the viewer's to read."""
    if backlog.since is None:
        return Q()
    earlier = PageVersion.objects.filter(page=OuterRef("pk"), created__lt=backlog.since)
    return ~Q(Exists(earlier.filter(viewer.admitted("page_audience")))) & ~Q(seat=backlog.seat_id)


def _recaps(viewer: Viewer, backlog: Backlog, most: int) -> Some[recaps.Recap]:
    missed = recaps.readable(viewer)
    if backlog.since:
        missed = missed.filter(
            _new_to(viewer, backlog) | Q(session__gte=backlog.first.event.session)
        )
    total = missed.count()
    return Some(recaps.told(viewer, list(missed[: _how_many(total, most)]))[::-1], total)


def _pages(viewer: Viewer, backlog: Backlog) -> QuerySet[Page]:
    pages = notebook.pages(viewer).filter(_new_to(viewer, backlog), kind=Page.Kind.PAGE)
    return pages.only("key", "name").order_by("-id")


def of(
    viewer: Viewer, backlog: Backlog, threads: Sequence[Any], *, whole: bool = False
) -> Briefing:
    """`threads` are the viewer's, each with how much is `unread`."""
    most = MANY if whole else FEW

    def some(items: Sequence[Item], most: int = most) -> Some[Item]:
        return Some(items[: _how_many(len(items), most)], len(items))

    mine = access.characters(viewer).filter(seat=backlog.seat_id, npc=False)
    characters = list(mine.order_by("status", "number")[:MOST_CHARACTERS])
    news = [(who, character_news.since(viewer, who, backlog.first.event_id)) for who in characters]
    names = [backlog.seat.name, *(who.name for who in characters)]
    said = said_to_me.found(viewer, backlog.first_id, names)
    in_pages = said_to_me.in_pages(viewer, backlog.since)
    in_posts = dict(islice(said.items(), _how_many(len(said), most)))
    remarks = [*some(in_pages).items, *said_to_me.worded(viewer, in_posts)]
    unread = [thread for thread in threads if thread.first_unread and not thread.archived]
    return Briefing(
        backlog,
        recaps=_recaps(viewer, backlog, most),
        characters=[(who, some(changes, 2 * most)) for who, changes in news if changes],
        said=Some(remarks, len(in_pages) + len(said)),
        turns=some(agenda.own_turns(viewer)),
        pages=some(list(_pages(viewer, backlog))),
        threads=some(sorted(unread, key=lambda thread: (thread.kind, -thread.unread))),
        whole=whole,
    )
