"""A weapon as a sheet keeps it: what it adds to each action of a conflict."""

from typing import Annotated

from games.core import Frozen
from games.references import one_of
from games.torchbearer.conflict.actions import Action
from games.words import signed

MOST_WEAPONS = 12
ANY = "any"
# What a weapon is used in, and the kinds of conflict that each covers.
USES = {
    "fights": ("kill", "drive-off", "capture", "hunt"),
    "arguments": ("convince", "crowd", "trick"),
    "chases": ("flee", "ride"),
}


class Bonus(Frozen):
    dice: int = 0
    successes: int = 0

    @property
    def words(self) -> str:
        amounts = ((self.dice, "D"), (self.successes, "s"))
        return " ".join(signed(amount) + unit for amount, unit in amounts if amount)


class Weapon(Frozen):
    name: str
    bonuses: dict[Action, Bonus] = {}
    used_in: Annotated[str, one_of(ANY, *USES)] = "fights"
    innate: bool = False  # like claws or a sharp tongue, it needs no item of its name

    def bonus(self, action: Action) -> Bonus:
        return self.bonuses.get(action) or Bonus()

    def serves_in(self, kind: str) -> bool:
        return self.used_in == ANY or kind in USES[self.used_in]

    @property
    def has_drawback(self) -> bool:
        return any(min(each.dice, each.successes) < 0 for each in self.bonuses.values())

    @property
    def effects(self) -> str:
        each = [
            f"{action} {self.bonus(action).words}" for action in Action if action in self.bonuses
        ]
        return ", ".join(each) or "no modifiers"

    @property
    def occasions(self) -> str:
        return "any conflict" if self.used_in == ANY else self.used_in
