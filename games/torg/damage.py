"""The effects of a blow, the table that gives them, and the marks that they leave."""

from __future__ import annotations

from games.core import Frozen
from games.torg.settings import Settings
from games.words import count, listed

MINUTE = 60
SHOCK_PACKET = 3
MOST = 999  # wounds or shock that a sheet can hold

# For each number of points from 0: what an ord takes, and what a stormer takes.
TABLE = (
    ("1", "1"),
    ("O 1", "1"),
    ("K 1", "O 1"),
    ("O 2", "K 1"),
    ("O 3", "2"),
    ("K 3", "O 2"),
    ("KD K/O 4", "KD O 2"),
    ("KD K/O 5", "KD K 2"),
    ("1W K/O 7", "KD K 2"),
    ("1W K/O 9", "1W K 3"),
    ("1W K/O 10", "1W K 4"),
    ("2W K/O 11", "1W O 4"),
    ("2W KO 12", "1W K 5"),
    ("3W KO 13", "2W O 4"),
    ("3W KO 14", "2W KO 5"),
    ("4W KO 15", "3W KO 5"),
)


class Effects(Frozen):
    wounds: int = 0
    knockdown: bool = False
    k: bool = False
    o: bool = False
    k_or_o: bool = False
    shock: int = 0

    def __bool__(self) -> bool:
        return self.cost > 0

    def __str__(self) -> str:
        named = (
            (self.wounds, count(self.wounds, "wound")),
            (self.knockdown, "a knockdown"),
            (self.k, "a K"),
            (self.o, "an O"),
            (self.k_or_o, "a K (or an O, if a K is held)"),
            (self.shock, f"{self.shock} shock"),
        )
        return listed(words for present, words in named if present)

    @property
    def cost(self) -> int:
        """How many effects these count as when they are resisted."""
        packets = -(-self.shock // SHOCK_PACKET)
        return self.wounds + self.knockdown + self.k + self.o + self.k_or_o + packets

    def against(self, damage: Damage) -> Effects:
        """With a K/O settled by the marks that the victim holds."""
        if not self.k_or_o:
            return self
        return self.but(k_or_o=False, **{"o" if damage.has_k else "k": True})

    def less(self, resisted: Effects) -> Effects:
        return Effects(
            wounds=self.wounds - resisted.wounds,
            knockdown=self.knockdown and not resisted.knockdown,
            k=self.k and not resisted.k,
            o=self.o and not resisted.o,
            shock=self.shock - resisted.shock,
        )


def from_table(points: int, *, stormer: bool) -> Effects:
    if points < 0:
        return Effects()
    last = len(TABLE) - 1
    *marks, shock = TABLE[min(points, last)][stormer].split()
    wounds = sum(int(mark[:-1]) for mark in marks if mark.endswith("W"))
    return Effects(
        wounds=wounds + max(0, points - last) // 2,
        knockdown="KD" in marks,
        k="K" in marks or "KO" in marks,
        o="O" in marks or "KO" in marks,
        k_or_o="K/O" in marks,
        shock=int(shock),
    )


class Damage(Frozen):
    """What a character carries. Each age is in seconds of game time."""

    wounds: int = 0
    shock: int = 0
    shock_age: int = 0  # since the last point of shock faded
    k_age: int | None = None
    o_age: int | None = None
    down: bool = False
    dead: bool = False

    @property
    def has_k(self) -> bool:
        return self.k_age is not None

    @property
    def has_o(self) -> bool:
        return self.o_age is not None

    @property
    def carried(self) -> Effects:
        return Effects(
            wounds=self.wounds, knockdown=self.down, k=self.has_k, o=self.has_o, shock=self.shock
        )

    def knocked_out(self, toughness: int) -> bool:
        return (self.has_k and self.has_o) or self.shock >= toughness

    def taking(self, effects: Effects) -> Damage:
        effects = effects.against(self)
        return self.but(
            wounds=min(MOST, self.wounds + effects.wounds),
            shock=min(MOST, self.shock + effects.shock),
            shock_age=self.shock_age if self.shock else 0,
            k_age=0 if effects.k else self.k_age,
            o_age=0 if effects.o else self.o_age,
            down=self.down or effects.knockdown,
        )

    def healing(self, effects: Effects) -> Damage:
        return self.but(
            wounds=max(0, self.wounds - effects.wounds),
            shock=max(0, self.shock - effects.shock),
            shock_age=self.shock_age if self.shock > effects.shock else 0,
            k_age=None if effects.k else self.k_age,
            o_age=None if effects.o else self.o_age,
            down=self.down and not effects.knockdown,
        )

    def after(self, seconds: int, settings: Settings) -> Damage:
        if self.dead:
            return self
        faded, shock_age = divmod(self.shock_age + seconds, MINUTE)
        shock = max(0, self.shock - faded)
        return self.but(
            shock=shock,
            shock_age=shock_age if shock else 0,
            k_age=_aged(self.k_age, seconds, settings.k_minutes),
            o_age=_aged(self.o_age, seconds, settings.o_minutes),
        )


def _aged(age: int | None, seconds: int, minutes: int) -> int | None:
    return None if age is None or age + seconds >= minutes * MINUTE else age + seconds
