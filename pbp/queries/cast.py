"""A campaign's seats and characters, loaded once for a page or an action."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone

from games import core
from pbp import audience
from pbp.access import Viewer
from pbp.accounts.models import is_away
from pbp.campaigns.models import Campaign, Change, Seat
from pbp.characters.models import Character
from pbp.prepared import prepared
from pbp.queries.character_rows import CharacterRows
from pbp.queries.pieces import Pieces


@prepared
def _seats(campaign: Campaign) -> QuerySet[Seat]:
    return Seat.objects.filter(campaign=campaign).select_related("user").order_by("number")


def left_by(seat: Seat) -> list[Character]:
    """The characters that this seat was the last to play, and that nobody has taken since."""
    handings = Change.objects.filter(campaign=seat.campaign_id, kind="character", field="seat")
    last_player = dict(handings.order_by("id").values_list("target", "before"))
    spare = Character.objects.filter(campaign=seat.campaign_id, seat=None, npc=False)
    return [
        who
        for who in spare.exclude(status=Character.Status.RETIRED).order_by("number")
        if last_player.get(str(who.number)) == seat.number
    ]


class Cast:
    def __init__(self, campaign: Campaign, now: datetime | None = None) -> None:
        self.now = now or timezone.now()
        self.seats = {seat.pk: seat for seat in _seats(campaign)}
        self.characters = CharacterRows(campaign)
        self.played = self.characters.played
        self.pieces = Pieces(campaign.rulebook, self.characters)
        for seat in self.seats.values():
            seat.campaign = campaign

    def player_of(self, character: int | None) -> Seat | None:
        """None means the GMs, who play NPCs and any character left without a player."""
        seat = self.seats.get(self.characters[character].seat_id or 0) if character else None
        return seat if seat and seat.active and seat.plays else None

    def is_away(self, seat: Seat) -> bool:
        if seat.muted and not seat.gm:
            return True
        user = seat.user
        if user is None:
            return seat.away  # only if the GM has chosen to go on without them
        if not user.is_active:
            return True
        return is_away(user.away_from, user.away_until, user.time_zone, self.now)

    def is_unclaimed(self, seat: Seat | None) -> bool:
        """Whether the game waits for someone to claim this seat. None means all the GMs'."""
        if seat is None:
            gms = [each for each in self.seats.values() if each.gm and each.active]
            return bool(gms) and all(each.user_id is None for each in gms)
        return seat.user_id is None and not self.is_away(seat)

    def awaits_unclaimed(self, offers: Iterable[core.Offer]) -> bool:
        waiting = (offer for offer in offers if offer.waiting and not offer.blocked)
        return any(self.is_unclaimed(self.player_of(offer.by)) for offer in waiting)

    def orders_of(self, character: Character) -> frozenset[str]:
        """Standing orders decide nothing for a player who is still to claim their seat."""
        player = self.player_of(character.number)
        return frozenset(() if player and self.is_unclaimed(player) else character.orders)

    def audience_of(self, secret: core.Secret | None) -> str:
        if secret is None:
            return audience.EVERYONE
        players = [self.player_of(character) for character in secret.characters]
        seats = [seat.number for seat in players if seat]
        return audience.of(seats, gms=secret.gm or None in players)

    def plays(self, viewer: Viewer, character: int | None) -> bool:
        player = self.player_of(character)
        return player == viewer.seat if player else viewer.gm

    def onlooker(self, viewer: Viewer) -> core.Onlooker:
        if viewer.borrowed:
            return core.Onlooker()
        own = {who.number: self.plays(viewer, who.number) for who in self.played}
        held = frozenset(n for n in (self.characters if viewer.gm else own) if own.get(n, True))
        return core.Onlooker(viewer.gm, held)
