"""Who is awaited, and what is new, in one campaign or in all of a person's games."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.db.models import F, QuerySet

from pbp import access
from pbp.access import Viewer
from pbp.campaigns.models import Campaign, Seat
from pbp.play.models import Wait


@dataclass
class Turn:
    """A wait, with the way to it."""

    campaign: Campaign
    thread: str
    url: str
    who: str
    what: str
    deadline: datetime | None
    mine: bool


@dataclass
class Game:
    viewer: Viewer
    turns: list[Turn] = field(default_factory=list)
    unread: list[tuple[str, str]] = field(default_factory=list)  # threads' addresses and titles

    @property
    def role(self) -> str:
        return Seat.Role(self.viewer.seat.role).label if self.viewer.seat else ""

    @property
    def awaited(self) -> str:
        return ", ".join(dict.fromkeys("you" if turn.mine else turn.who for turn in self.turns))


def _rows(waits: QuerySet[Wait]) -> Iterable[Any]:
    """The most pressing first."""
    return waits.order_by("deadline", "id").values(
        *("campaign_id", "seat_id", "who", "what", "deadline"),
        title=F("thread__title"),
        number=F("thread__number"),
        card=F("procedure__number"),
        key=F("post__key"),
    )


def _turn(viewer: Viewer, row: Any) -> Turn:
    campaign = viewer.campaign
    path = f"p/{row['key']}/" if row["key"] else f"t/{row['number']}/?page=last#card-{row['card']}"
    own = viewer.seat is not None and row["seat_id"] == viewer.seat.pk
    return Turn(
        campaign=campaign,
        thread=row["title"],
        url=campaign.url + path,
        who=row["who"],
        what=row["what"],
        deadline=row["deadline"] if campaign.status == Campaign.Status.ACTIVE else None,
        mine=own if row["seat_id"] else viewer.gm,
    )


def turns(viewer: Viewer) -> list[Turn]:
    if viewer.campaign.status == Campaign.Status.ENDED:
        return []
    return [_turn(viewer, row) for row in _rows(access.waits(viewer))]


def games_of(user_id: int) -> tuple[list[Game], list[Turn]]:
    """A person's games, and what waits on them in those that are being played: three queries."""
    seats = access.seats_of(user_id).select_related("campaign").order_by("campaign__name")
    light = seats.defer("campaign__shared", "campaign__rules", "campaign__pitch")
    games = {seat.campaign_id: Game(Viewer(seat.campaign, seat)) for seat in light}
    mine = []
    # A seat may have been taken since the first query, so each row's game is looked for.
    for row in _rows(access.waits_everywhere(user_id)):
        game = games.get(row["campaign_id"])
        if game and game.viewer.campaign.status == Campaign.Status.ACTIVE:
            game.turns.append(turn := _turn(game.viewer, row))
            if turn.mine:
                mine.append(turn)
    unread = access.unread_everywhere(user_id).order_by("kind", "number")
    for campaign_id, number, title in unread.values_list("campaign_id", "number", "title"):
        if game := games.get(campaign_id):
            game.unread.append((f"{game.viewer.campaign.url}t/{number}/#unread", title))
    ended = Campaign.Status.ENDED
    return sorted(games.values(), key=lambda game: game.viewer.campaign.status == ended), mine
