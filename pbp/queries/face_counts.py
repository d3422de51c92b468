"""How often each face came up, beside how often fair dice would show it."""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from math import sqrt

MOST_CHARTS = 4
MOST_BARS = 20
WIDTH, HEIGHT = 320, 90


@dataclass(frozen=True)
class Bar:
    """A face, or a run of faces of a large die. All but the first three are drawing units."""

    faces: str
    count: int
    expected: float
    left: int
    width: int
    top: int
    expected_top: int
    range_top: int
    range_bottom: int

    @property
    def middle(self) -> int:
        return self.left + self.width // 2


@dataclass(frozen=True)
class Chart:
    sides: int
    total: int
    bars: list[Bar]


def charts(bodies: Iterable[str]) -> list[Chart]:
    """One for each of the commonest kinds of die in these roll entries."""
    counts: dict[int, Counter[int]] = defaultdict(Counter)
    for body in bodies:
        for roll in json.loads(body)["rolls"]:
            for sides, face in roll["dice"]:
                counts[sides][face] += 1
    counts.pop(1, None)
    commonest = sorted(counts, key=lambda sides: (-counts[sides].total(), sides))
    return [_chart(sides, counts[sides]) for sides in commonest[:MOST_CHARTS]]


def _chart(sides: int, counts: Counter[int]) -> Chart:
    total = counts.total()
    step = 1 if sides <= MOST_BARS else -(-sides // 10)
    runs = [range(low, min(low + step, sides + 1)) for low in range(1, sides + 1, step)]
    seen = [sum(counts[face] for face in run) for run in runs]
    expected = [total * len(run) / sides for run in runs]
    spread = [2 * sqrt(mean * (1 - mean / total)) for mean in expected]
    scale = HEIGHT / max(*seen, expected[0] + spread[0])
    width = WIDTH // len(runs)

    def height(count: float) -> int:
        return HEIGHT - round(max(0, count) * scale)

    bars = [
        Bar(
            faces=str(run[0]) if len(run) == 1 else f"{run[0]}–{run[-1]}",
            count=count,
            expected=mean,
            left=place * width,
            width=width,
            top=height(count),
            expected_top=height(mean),
            range_top=height(mean + reach),
            range_bottom=height(mean - reach),
        )
        for place, (run, count, mean, reach) in enumerate(
            zip(runs, seen, expected, spread, strict=True)
        )
    ]
    return Chart(sides, total, bars)
