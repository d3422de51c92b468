"""Who is awaited, and what is new, in one campaign or in all of a person's games."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from games.registry import GAMES
from pbp import access, links
from pbp.access import Viewer
from pbp.campaigns.models import Campaign, Seat
from pbp.play.models import Wait
from pbp.prepared import prepared


@dataclass(slots=True)
class Turn:
    """A wait, with the way to it."""

    campaign: str
    thread: str
    url: str
    who: str
    what: str
    deadline: datetime | None
    mine: bool


@dataclass(slots=True)
class Game:
    """Only the few columns that a list of fifty campaigns needs."""

    slug: str
    name: str
    game: str
    status: str
    seat: int | None
    role: str
    turns: list[Turn] = field(default_factory=list)
    unread: list[tuple[int, str]] = field(default_factory=list)  # threads' numbers and titles

    @property
    def about(self) -> str:
        facts = [GAMES[self.game].name, Seat.Role(self.role).label]
        if self.status != Campaign.Status.ACTIVE:
            facts.append(self.status.title())
        turns = sorted(self.turns, key=lambda turn: not turn.mine)
        if awaited := dict.fromkeys("you" if turn.mine else turn.who for turn in turns):
            facts.append(f"Waiting on {', '.join(awaited)}")
        return " · ".join(facts)

    def queue(self) -> Turn:
        url, what = links.to("queue", self.slug), "answer a report or a request"
        return Turn(self.name, "The queue", url, "The GM", what, None, mine=True)

    def turn(self, row: Any) -> Turn:
        _, seat, who, what, deadline, title, thread, card, post = row
        if post:
            url = links.to("post", self.slug, post)
        else:
            url = f"{links.to('thread', self.slug, thread)}?page=last#card-{card}"
        return Turn(
            campaign=self.name,
            thread=title,
            url=url,
            who=who,
            what=what,
            deadline=deadline if self.status == Campaign.Status.ACTIVE else None,
            mine=seat == self.seat if seat else self.role in Seat.GM_ROLES,
        )


def _rows(waits: QuerySet[Wait]) -> Iterable[Any]:
    """The most pressing first."""
    return waits.order_by("deadline", "id").values_list(
        *("campaign_id", "seat_id", "who", "what", "deadline"),
        *("thread__title", "thread__number", "procedure__number", "post__key"),
    )


def turns(viewer: Viewer) -> list[Turn]:
    campaign, seat = viewer.campaign, viewer.seat
    if campaign.status == Campaign.Status.ENDED:
        return []
    mine = (seat.pk, seat.role) if seat else (None, Seat.Role.READER)
    game = Game(campaign.slug, campaign.name, campaign.game, campaign.status, *mine)
    return [game.turn(row) for row in _rows(access.waits(viewer))]


@prepared
def _queues(user_id: int) -> QuerySet[Seat, int]:
    seats = access.queues_everywhere(user_id).order_by("campaign_id")
    return seats.values_list("campaign_id", flat=True)


def games_of(user_id: int) -> tuple[list[Game], list[Turn]]:
    """A person's games, and what waits on them in those that are being played, in a few queries."""
    columns = [f"campaign__{name}" for name in ("id", "slug", "name", "game", "status")]
    seats = access.seats_of(user_id).values_list(*columns, "id", "role")
    games = {pk: Game(*rest) for pk, *rest in seats}
    mine = []
    # A seat may have been taken since the first query, so each row's game is looked for.
    for row in _rows(access.waits_everywhere(user_id)):
        game = games.get(row[0])
        if game and game.status == Campaign.Status.ACTIVE:
            game.turns.append(turn := game.turn(row))
            if turn.mine:
                mine.append(turn)
    if any(game.role in Seat.GM_ROLES for game in games.values()):
        for game in filter(None, map(games.get, _queues(user_id))):
            if game.status != Campaign.Status.ENDED:
                mine.append(game.queue())
    unread = access.unread_everywhere(user_id).order_by("kind", "number")
    for campaign_id, number, title in unread.values_list("campaign_id", "number", "title"):
        if game := games.get(campaign_id):
            game.unread.append((number, title))
    ended = Campaign.Status.ENDED
    return sorted(games.values(), key=lambda game: (game.status == ended, game.name.lower())), mine
