"""The bonus chart as it is printed on a sheet, and the levels of success."""

from dataclasses import dataclass
from itertools import groupby

from games.dice import torg_bonus
from games.words import signed

LEVELS = ((12, "spectacular"), (7, "superior"), (3, "good"), (1, "average"), (0, "minimal"))
PRINTED_TO = 50


@dataclass(frozen=True, slots=True)
class Column:
    totals: str
    bonus: str
    here: bool = False


def success_level(margin: int) -> str:
    return next((name for least, name in LEVELS if margin >= least), "failure")


def columns(low: int = 1, high: int = PRINTED_TO, here: int | None = None) -> list[Column]:
    found = []
    for bonus, run in groupby(range(low, high + 1), torg_bonus):
        totals = list(run)
        span = f"{totals[0]}–{totals[-1]}" if len(totals) > 1 else str(totals[0])
        found.append(Column(span, signed(bonus), here in totals))
    return found


def around(die_total: int) -> list[Column]:
    """The column that a die total falls in, among its neighbours."""
    near = columns(max(1, die_total - 20), die_total + 20, die_total)
    start = max(0, [column.here for column in near].index(True) - 2)
    return near[start : start + 5]


def term(number: int) -> str:
    """A number as it is added in a line of working."""
    return f"{'−' if number < 0 else '+'} {abs(number)}"


CHART = columns()
