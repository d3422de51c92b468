"""Torchbearer pools: `5D +1D -1s Ob3 reroll6`."""

from dataclasses import dataclass

from games.dice.roll import Notation, Result, Tray, judged, plural, verdict

LOWEST_SUCCESS = 4
STEPS = {
    "deeper": "re-roll one wyrm",
    "ofcourse": "re-roll every wyrm not yet re-rolled",
    "reroll6": "each 6 adds a die",
}


@dataclass(frozen=True, kw_only=True)
class Pool(Notation):
    size: int
    ob: int | None = None
    bonus: int = 0
    penalty: int = 0

    def words(self) -> str:
        against = "" if self.ob is None else f" against Ob {self.ob}"
        parts = [f"{plural(self.size, 'die', 'dice')}{against}, succeeding on 4, 5 or 6"]
        parts += [STEPS[step] for step in self.steps]
        if self.penalty:
            parts.append(f"take off {_successes(self.penalty)}")
        if self.bonus:
            when = "is left for the versus test" if self.ob is None else "is added to a pass"
            parts.append(f"a bonus of {_successes(self.bonus)} {when}")
        return "; ".join(parts)

    def play(self, tray: Tray) -> tuple[Result, str]:
        first = [tray.throw(6) for _ in range(self.size)]
        wyrms = [die for die in first if die.face < LOWEST_SUCCESS]
        for step in self.steps:
            if step == "reroll6":
                tray.explode(tray.dice, step)
                continue
            count = 1 if step == "deeper" else len(wyrms)
            for wyrm in wyrms[:count]:
                wyrm.marks.add("rerolled")
                tray.throw(6, "added", step=step)
            wyrms = wyrms[count:]
        for die in tray.dice:
            die.marks.add("success" if die.face >= LOWEST_SUCCESS else "wyrm")
        return self._judge(sum("success" in die.marks for die in tray.dice))

    def _judge(self, rolled: int) -> tuple[Result, str]:
        """A penalty always bites; a bonus never rescues a failure."""
        total = max(0, rolled - self.penalty)
        changes = f" - {self.penalty}s" if self.penalty else ""
        if self.bonus and self.ob is not None and total >= self.ob:
            total += self.bonus
            changes += f" + {self.bonus}s"
        working = _successes(rolled) + (f"{changes} = {total}" if changes else "")
        if self.ob is not None:
            working += f" against Ob {self.ob}: {verdict(total - self.ob)}"
        return {"successes": total, **judged(total, self.ob)}, working


def _successes(count: int) -> str:
    return plural(count, "success", "successes")
