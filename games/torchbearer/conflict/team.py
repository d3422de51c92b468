"""One side of a conflict, and its hit points."""

from typing import Self

from pydantic import NonNegativeInt

from games.core import Frozen
from games.references import Who
from games.torchbearer.conflict.actions import Action
from games.torchbearer.state import Table, cannot_act

PARTY, FOES = 0, 1
ACTIONS = 3


class Scripted(Frozen):
    action: Action
    actor: Who


class Team(Frozen):
    members: tuple[Who, ...]  # the captain first
    start: NonNegativeInt = 0  # 0 until disposition is known
    points: tuple[NonNegativeInt, ...] = ()
    script: tuple[Scripted, ...] = ()
    impeded: bool = False  # -1D to its next action
    positioned: bool = False  # +2D to its next action
    disarmed: tuple[Who, ...] = ()  # while they held no weapon
    weapons: dict[Who, str] = {}  # each member's pick, as secret as the script
    lost: tuple[tuple[Who, str], ...] = ()  # who was disarmed of which weapon
    hidden: bool = False  # its disposition is from an NPC's sheet, so players see only its losses
    unattended: bool = False  # the GM has left this script to play itself out
    gone: tuple[Who, ...] = ()  # members who have since been retired, or left the party

    @property
    def staying(self) -> list[int]:
        """The members to name. A side that has lost them all is still known by them."""
        return [member for member in self.members if member not in self.gone] or list(self.members)

    @property
    def captain(self) -> int:
        return self.staying[0]

    @property
    def disposition(self) -> int:
        return sum(self.points)

    @property
    def beaten(self) -> bool:
        return self.start > 0 and not self.disposition

    @property
    def losses(self) -> str:
        """All that players know of a hidden disposition."""
        lost = self.start - self.disposition
        return "beaten" if self.beaten else f"down by {lost}" if lost else "at full strength"

    def lost_by(self, member: int) -> list[str]:
        return [weapon for who, weapon in self.lost if who == member]

    def able(self, table: Table) -> list[int]:
        points = self.points or [1] * len(self.members)
        return [
            member
            for member, left in zip(self.members, points, strict=True)
            if left and not cannot_act(table.characters[member])
        ]

    def starting_at(self, disposition: int) -> Self:
        """Shared out evenly, with any odd points going to the captain first."""
        nothing = self.but(start=disposition, points=(0,) * len(self.members))
        return nothing.restored(disposition)

    def without(self, gone: tuple[int, ...]) -> Self:
        """Disposition is the side's, so their hit points go to whoever is still standing."""
        team = self.but(gone=gone)
        points = dict(zip(self.members, self.points, strict=False))
        kept = {who: left if who in team.staying else 0 for who, left in points.items()}
        heirs = [who for who, left in kept.items() if left] or team.staying
        for _ in range(self.disposition - sum(kept.values())):
            kept[min(heirs, key=kept.__getitem__)] += 1
        return team.but(points=tuple(kept.values()))

    def hurt(self, actor: int, amount: int) -> Self:
        """The one who acted takes it; what is over falls on whoever has most."""
        points, place = list(self.points), self.members.index(actor)
        for _ in range(min(amount, self.disposition)):
            points[place if points[place] else points.index(max(points))] -= 1
        return self.but(points=tuple(points))

    def restored(self, amount: int) -> Self:
        """Each point goes to whoever has least, so it brings back those who are out."""
        points = list(self.points)
        places = [self.members.index(member) for member in self.staying]
        for _ in range(min(amount, self.start - self.disposition)):
            points[min(places, key=points.__getitem__)] += 1
        return self.but(points=tuple(points))
