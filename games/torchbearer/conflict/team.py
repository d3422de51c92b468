"""One side of a conflict, and its hit points."""

from typing import Self

from pydantic import NonNegativeInt

from games.core import Frozen
from games.torchbearer.conflict.actions import Action
from games.torchbearer.state import Table, cannot_act

PARTY, FOES = 0, 1
ACTIONS = 3


class Scripted(Frozen):
    action: Action
    actor: int


class Team(Frozen):
    members: tuple[int, ...]  # the captain first
    start: NonNegativeInt = 0  # 0 until disposition is known
    points: tuple[NonNegativeInt, ...] = ()
    script: tuple[Scripted, ...] = ()
    impeded: bool = False  # -1D to its next action
    positioned: bool = False  # +2D to its next action
    disarmed: tuple[int, ...] = ()
    unattended: bool = False  # the GM has left this script to play itself out

    @property
    def captain(self) -> int:
        return self.members[0]

    @property
    def disposition(self) -> int:
        return sum(self.points)

    @property
    def beaten(self) -> bool:
        return self.start > 0 and not self.disposition

    def able(self, table: Table) -> list[int]:
        points = self.points or [1] * len(self.members)
        return [
            member
            for member, left in zip(self.members, points, strict=True)
            if left and not cannot_act(table.characters[member])
        ]

    def starting_at(self, disposition: int) -> Self:
        """Shared out evenly, with any odd points going to the captain first."""
        each, odd = divmod(disposition, len(self.members))
        points = tuple(each + (place < odd) for place in range(len(self.members)))
        return self.but(start=disposition, points=points)

    def hurt(self, actor: int, amount: int) -> Self:
        """The one who acted takes it; what is over falls on whoever has most."""
        points, place = list(self.points), self.members.index(actor)
        for _ in range(min(amount, self.disposition)):
            points[place if points[place] else points.index(max(points))] -= 1
        return self.but(points=tuple(points))

    def restored(self, amount: int) -> Self:
        """Each point goes to whoever has least, so it brings back those who are out."""
        points = list(self.points)
        for _ in range(min(amount, self.start - self.disposition)):
            points[points.index(min(points))] += 1
        return self.but(points=tuple(points))
