"""Torg actions: `torg 14 dn18 poss`."""

from dataclasses import dataclass

from games.dice.roll import Notation, Result, Thrown, Tray, added_up, judged, verdict

FLOOR = 10
FLAGS = ("unskilled", "ord", "stymied", "defence", "floor10")
STEPS = {"poss": "a possibility", "up": "being up", "hero": "a Hero card"}
MOST_OF_STEP = {"poss": 1, "up": 1, "hero": 5}
_CHART = (-12, -10, -8, -8, -5, -5, -2, -2, -1, -1, 0, 0, 1, 1, 2, 3, 4, 5, 6, 7)


def torg_bonus(die_total: int) -> int:
    """The bonus chart. Past 20, each band of five is worth one more."""
    if die_total <= len(_CHART):
        return _CHART[max(die_total, 1) - 1]
    return _CHART[-1] + (die_total - len(_CHART) + 4) // 5


@dataclass(frozen=True, kw_only=True)
class Action(Notation):
    value: int
    modifiers: tuple[int, ...] = ()
    difficulty: int | None = None
    flags: frozenset[str] = frozenset()

    @property
    def rolls_again_on(self) -> tuple[int, ...]:
        return ((10, 20), (10,), ())[len(self.flags & {"unskilled", "ord"})]

    def floors(self, step: str) -> bool:
        return "floor10" in self.flags and step in ("poss", "hero")

    def bonus(self, die_total: int) -> int:
        bonus = torg_bonus(die_total)
        return max(bonus, 1) if "defence" in self.flags else bonus

    def total(self, die_total: int) -> int:
        return self.value + sum(self.modifiers) + self.bonus(die_total)

    def words(self) -> str:
        against = "" if self.difficulty is None else f" against difficulty {self.difficulty}"
        again = " or ".join(map(str, self.rolls_again_on))
        parts = [
            f"a d20 for a bonus to {added_up([self.value, *self.modifiers])}{against}",
            f"each {again} rolls again" if again else "nothing rolls again",
        ]
        if "stymied" in self.flags:
            parts.append("stymied, so the first die that would roll again does not")
        if "defence" in self.flags:
            parts.append("the bonus is at least +1")
        for step in self.steps:
            floor = f", counting as at least {FLOOR}" if self.floors(step) else ""
            parts.append(f"one more die for {STEPS[step]}{floor}")
        return "; ".join(parts)

    def play(self, tray: Tray) -> tuple[Result, str]:
        stymied = "stymied" in self.flags
        for step in ("", *self.steps):
            if tray.full:
                break
            die = tray.throw(20, "added", step=step) if step else tray.throw(20)
            if self.floors(step) and die.face < FLOOR:
                die.marks.add("floored")
            while die.face in self.rolls_again_on and not tray.full:
                if stymied:
                    stymied = False
                    break
                die.marks.add("exploded")
                die = tray.throw(20, "added", step=step)
        return self._judge(tray.dice)

    def _judge(self, dice: list[Thrown]) -> tuple[Result, str]:
        values = [FLOOR if "floored" in die.marks else die.face for die in dice]
        die_total = sum(values)
        bonus, total = self.bonus(die_total), self.total(die_total)
        raised = " (the least for a defence)" if bonus != torg_bonus(die_total) else ""
        working = (
            f"die {added_up(values)}, bonus {bonus:+}{raised}; "
            f"{added_up([self.value, *self.modifiers, bonus])}"
        )
        if self.difficulty is not None:
            working += f" against {self.difficulty}: {verdict(total - self.difficulty)}"
        result = {"die": die_total, "bonus": bonus, "total": total}
        return result | judged(total, self.difficulty), working
