"""Who is reading a campaign, and the one test of whether an audience admits them."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from django.db.models import (
    Q,
    QuerySet,
)

from pbp import audience
from pbp.campaigns.models import Campaign, Seat
from pbp.characters.models import Character
from pbp.prepared import prepared, stand_in_row
from pbp.threads.models import Thread


@dataclass(frozen=True)
class Viewer:
    """Someone reading a campaign. With no seat, they see what the whole table sees."""

    campaign: Campaign
    seat: Seat | None = None
    borrowed: bool = False  # a GM is viewing as this seat

    @property
    def gm(self) -> bool:
        return self.seat is not None and self.seat.gm

    @property
    def plays(self) -> bool:
        return self.seat is not None and self.seat.plays

    @property
    def revision(self) -> int:
        """Rises with every change that this viewer can see, and with no other."""
        return self.campaign.revision + (self.seat.revision if self.seat else 0)

    def _passes(self) -> list[tuple[str, ...]]:
        """An audience admits the viewer if it holds all the marks of any one pass."""
        if self.seat is None:
            return []
        own = f",{self.seat.number},"
        if self.borrowed:
            return [(own, audience.GMS)]
        return [(own,), (audience.GMS,)] if self.seat.gm else [(own,)]

    def sees(self, stored: str) -> bool:
        return not stored or any(all(mark in stored for mark in each) for each in self._passes())

    def admitted(self, field: str = "audience") -> Q:
        """`sees`, as a filter."""
        found = Q((field, audience.EVERYONE))
        for each in self._passes():
            found |= Q(*((f"{field}__contains", mark) for mark in each))
        return found

    def unspared(self, post: str = "") -> Q:
        """Leaves out a post that the viewer knows to be untrue. `post` is the path to it."""
        return ~self.admitted(f"{post}spared")

    def owns(self, character: Character) -> bool:
        return self.plays and self.seat is not None and character.seat_id == self.seat.pk

    def may_edit(self, character: Character) -> bool:
        return self.gm or self.owns(character)

    def reads_sheet(self, character: Character) -> bool:
        """As `characters` has it, for one that is already loaded."""
        return self.gm or not character.npc

    def barred(self, thread: Thread) -> str:
        """Why the viewer may not post or move in this thread; empty if they may."""
        if self.seat is None or not self.plays:
            return "Only the GM and the players can post."
        if self.campaign.status == Campaign.Status.ENDED:
            return "This campaign has ended."
        if thread.archived:
            return "This thread is archived."
        if self.gm:
            return ""
        if self.seat.muted:
            return "The GM has muted you in this campaign."
        return "The GM has locked this thread." if thread.locked else ""

    def query_shape(self) -> tuple[Hashable, list[int]]:
        if self.seat is None:
            return "no seat", [self.campaign.pk]
        return (self.seat.role, self.borrowed), [self.campaign.pk, self.seat.pk, self.seat.number]

    def stand_in(self, numbers: Iterator[int]) -> Viewer:
        campaign = stand_in_row(Campaign, id=next(numbers))
        if self.seat is None:
            return Viewer(campaign)
        seat = stand_in_row(Seat, id=next(numbers), number=next(numbers), role=self.seat.role)
        return Viewer(campaign, seat, self.borrowed)


def seats_of(user_id: int) -> QuerySet[Seat]:
    return Seat.objects.filter(user_id=user_id, status=Seat.Status.ACTIVE)


@prepared
def _seat_at(user_id: int, slug: str) -> QuerySet[Seat]:
    return seats_of(user_id).select_related("campaign").filter(campaign__slug=slug)


def viewer(user_id: int | None, slug: str, view_as: int | None = None) -> Viewer | None:
    """How this person reads this campaign, or None if for them it does not exist."""
    for seat in _seat_at(user_id, slug) if user_id else ():
        if view_as is not None and seat.gm:
            other = seat.campaign.seats.filter(number=view_as, status=Seat.Status.ACTIVE).first()
            if other and not other.gm:
                return Viewer(seat.campaign, other, borrowed=True)
        return Viewer(seat.campaign, seat)
    campaign = Campaign.objects.filter(slug=slug, public=True).first()
    return Viewer(campaign) if campaign else None


def outranks(actor: Seat, seat: Seat) -> bool:
    """A co-GM moderates players and readers; only the GM moderates a co-GM."""
    return seat != actor and (actor.role == Seat.Role.GM or not seat.gm)
