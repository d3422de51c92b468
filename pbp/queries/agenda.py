"""Who is awaited, and what is new, in one campaign or in all of a person's games."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from games import missing
from games.registry import GAMES
from games.words import listed
from pbp import access, links
from pbp.access import Viewer
from pbp.campaigns import colours
from pbp.campaigns.models import Campaign, Seat
from pbp.play.models import Wait
from pbp.prepared import prepared
from pbp.queries.awaited import stepping_in_once
from pbp.threads.models import Bookmark

NAMED = 2  # of the many things that one person has to do in a thread


@dataclass(slots=True)
class Turn:
    """A wait, with the way to it."""

    game: Game
    number: int | None  # of its thread; none for the GM's queue
    thread: str
    url: str
    who: str
    what: str
    deadline: datetime | None
    mine: bool
    unread: int = 0
    vote: bool = False


@dataclass(slots=True)
class Game:
    """Only the few columns that a list of fifty campaigns needs."""

    slug: str
    name: str
    game: str
    status: str
    colour: str
    picture_url: str
    seat: int | None
    role: str
    turns: list[Turn] = field(default_factory=list, repr=False, compare=False)
    unread: list[tuple[int, str, int]] = field(default_factory=list)  # thread, title and count

    @property
    def running(self) -> bool:
        return self.status == Campaign.Status.ACTIVE and self.game in GAMES

    @property
    def about(self) -> str:
        game = GAMES.get(self.game)
        name = game.name if game else f"{missing.stand_in(self.game).name} (not installed)"
        facts = [name, Seat.Role(self.role).label]
        if self.status != Campaign.Status.ACTIVE:
            facts.append(self.status.title())
        turns = sorted(self.turns, key=lambda turn: not turn.mine)
        if awaited := dict.fromkeys("you" if turn.mine else turn.who for turn in turns):
            facts.append(f"Waiting on {', '.join(awaited)}")
        return " · ".join(facts)

    def queue(self) -> Turn:
        url, what = links.to("queue", self.slug), "answer a report or a request"
        return Turn(self, None, "The queue", url, "The GM", what, None, mine=True)

    def turn(self, row: Any, unread: Mapping[int, int]) -> Turn:
        _, seat, who, what, deadline, title, thread, card, post, vote, author, read = row
        mine = seat == self.seat if seat else self.role in Seat.GM_ROLES
        count = unread.get(thread, 0)
        if vote and (read or author == seat or not count):  # the poll is not among the unread
            url = links.to("post", self.slug, post)
        elif mine or (card and self.role in Seat.GM_ROLES):  # a GM may move for a player
            url = links.my_move(self.slug, thread, card, unread=bool(count))
        elif post:
            url = links.to("post", self.slug, post)
        else:
            url = links.thread_end(self.slug, thread)
        deadline = deadline if self.running else None
        return Turn(self, thread, title, url, who, what, deadline, mine, count, vote)


def merged(turns: Iterable[Turn]) -> list[Turn]:
    """One line for all that someone has to do in a thread, leading to the first of it."""
    lines: dict[tuple[str, int | None, str, bool], list[Turn]] = {}
    for turn in turns:
        lines.setdefault((turn.game.slug, turn.number, turn.who, turn.mine), []).append(turn)
    return [_as_one(*each) if len(each) > 1 else each[0] for each in lines.values()]


def _as_one(first: Turn, *rest: Turn) -> Turn:
    times = Counter(stepping_in_once([each.what for each in (first, *rest)]))
    things = [what if n == 1 else f"{what} (×{n})" for what, n in times.items()]
    if len(things) > NAMED + 1:
        things[NAMED:] = [f"{sum(list(times.values())[NAMED:])} more"]
    url = first.url
    # The reply box chooses, and for a GM offers them together. It has no part in a vote.
    if first.mine and first.number and not all(each.vote for each in (first, *rest)):
        url = links.my_move(first.game.slug, first.number, None, unread=bool(first.unread))
    return replace(first, what=listed(things), url=url)


def _rows(waits: QuerySet[Wait]) -> QuerySet[Wait, Any]:
    """The most pressing first."""
    read = Bookmark.objects.filter(
        seat=OuterRef("seat"), thread=OuterRef("thread"), read__gte=OuterRef("post")
    )
    return waits.order_by("deadline", "id").values_list(
        *("campaign_id", "seat_id", "who", "what", "deadline"),
        *("thread__title", "thread__number", "procedure__number", "post__key", "vote"),
        *("post__seat", Exists(read)),
    )


def turns(viewer: Viewer, unread: Mapping[int, int]) -> list[Turn]:
    """`unread` has the count for each thread, by its number."""
    return merged(_each_turn(viewer, unread))


def own_turns(viewer: Viewer) -> list[Turn]:
    """Each apart, and leading straight to its move or its poll, whatever is unread."""
    mine = [turn for turn in _each_turn(viewer, {}) if turn.mine]
    return [replace(turn, url=f"{turn.url}?poll=1") if turn.vote else turn for turn in mine]


def _each_turn(viewer: Viewer, unread: Mapping[int, int]) -> list[Turn]:
    campaign, seat = viewer.campaign, viewer.seat
    if campaign.status == Campaign.Status.ENDED:
        return []
    mine = (seat.pk, seat.role) if seat else (None, Seat.Role.READER)
    looks = campaign.colour_shown, campaign.picture_url
    game = Game(campaign.slug, campaign.name, campaign.game, campaign.status, *looks, *mine)
    return [game.turn(row, unread) for row in _rows(access.possible_waits(viewer))]


@prepared
def _seats(user_id: int) -> QuerySet[Seat, Any]:
    names = ("id", "slug", "name", "game", "status", "colour", "picture")
    return access.seats_of(user_id).values_list(*(f"campaign__{n}" for n in names), "id", "role")


def _game(row: Any) -> Game:
    pk, slug, name, game, status, colour, picture, seat, role = row
    looks = colours.shown(colour, pk), links.campaign_picture(slug, picture)
    return Game(slug, name, game, status, *looks, seat, role)


@prepared
def _waits(user_id: int) -> QuerySet[Wait, Any]:
    return _rows(access.waits_everywhere(user_id))


@prepared
def _unread(user_id: int) -> QuerySet[Any, Any]:
    threads = access.unread_everywhere(user_id).order_by("kind", "number")
    return threads.values_list("campaign_id", "number", "title", "unread")


@prepared
def _queues(user_id: int) -> QuerySet[Seat, int]:
    seats = access.queues_everywhere(user_id).order_by("campaign_id")
    return seats.values_list("campaign_id", flat=True)


def games_of(user_id: int, *, counted: bool = True) -> tuple[list[Game], list[Turn]]:
    """A person's games, and what waits on them in those that are being played, in a few queries.

    Unless `counted`, nothing is taken to be unread.
    """
    games = {row[0]: _game(row) for row in _seats(user_id)}
    # A seat may have been taken since the first query, so each row's game is looked for.
    for campaign_id, number, title, count in _unread(user_id) if counted else ():
        if game := games.get(campaign_id):
            game.unread.append((number, title, count))
    mine = []
    for row in _waits(user_id):
        game = games.get(row[0])
        if game and game.running:
            unread = {number: count for number, _, count in game.unread}
            game.turns.append(turn := game.turn(row, unread))
            if turn.mine:
                mine.append(turn)
    if any(game.role in Seat.GM_ROLES for game in games.values()):
        for game in filter(None, map(games.get, _queues(user_id))):
            if game.status != Campaign.Status.ENDED:
                mine.append(game.queue())
    ended = Campaign.Status.ENDED
    ordered = sorted(games.values(), key=lambda game: (game.status == ended, game.name.lower()))
    return ordered, merged(mine)
