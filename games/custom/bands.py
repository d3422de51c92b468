"""Reading a result by a design's outcome bands, and the odds of each."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from math import fsum

from games import dice
from games.custom.design import Band, Outcomes
from games.custom.rolls import Filled
from games.refusal import Refusal


def _place(outcomes: Outcomes, number: int) -> int:
    return sum(band.least is None or number >= band.least for band in outcomes.bands[1:])


def band_of(outcomes: Outcomes, number: int) -> Band:
    """`number` is the total or the margin, whichever these bands read."""
    return outcomes.bands[_place(outcomes, number)]


def ranges(outcomes: Outcomes) -> list[str]:
    """Each band's range in words, lowest first."""
    starts = [band.least or 0 for band in outcomes.bands[1:]]
    words = _margins if outcomes.by == "margin" else _totals
    ends = zip([None, *starts], [*(start - 1 for start in starts), None], strict=True)
    return ["any result" if low is high is None else words(low, high) for low, high in ends]


def _totals(low: int | None, high: int | None) -> str:
    if low is None:
        words = f"{high} or less"
    elif high is None:
        words = f"{low} or more"
    else:
        words = str(low) if low == high else f"{low} to {high}"
    return words.replace("-", "−")


def _margins(low: int | None, high: int | None) -> str:
    if high is not None and high < 0:
        by = _totals(-high, None if low is None else -low)
        return "misses the target" if (low, high) == (None, -1) else f"misses by {by}"
    if low is not None and low > 0:
        return (
            "beats the target"
            if (low, high) == (1, None)
            else f"beats the target by {_totals(low, high)}"
        )
    if low == 0:
        if high is None:
            return "meets or beats the target"
        return f"beats the target by 0 to {high}" if high else "meets the target exactly"
    worst = "misses" if low is None else f"misses by up to {-low}"
    if high is None:
        return f"{worst}, or does better"
    return f"{worst}, or beats it by up to {high}" if high else f"{worst}, or just meets it"


@lru_cache(maxsize=1024)
def odds(outcomes: Outcomes, filled: Filled) -> tuple[float, ...] | None:
    """Each band's chance, lowest first. None if it needs a target, or would take too long."""
    if outcomes.by == "margin" and filled.target is None:
        return None
    spread: Mapping[int, float] = {filled.flat: 1.0}
    if filled.notation:
        try:
            spread = dice.totals(dice.parse(filled.notation))
        except Refusal:
            return None
    chances: list[list[float]] = [[] for _ in outcomes.bands]
    for total, chance in spread.items():
        number = (filled.margin(total) or 0) if outcomes.by == "margin" else total
        chances[_place(outcomes, number)].append(chance)
    return tuple(1.0 if len(each) == len(spread) else min(1.0, fsum(each)) for each in chances)
