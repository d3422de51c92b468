"""Points, covered areas and grid references, in ten-thousandths of a map's width and height."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from string import ascii_uppercase

from games.refusal import Refusal

SPAN = 10_000
SQUARES = 20  # along a map's longer side

Point = tuple[int, int]
Box = Sequence[int]  # left, top, right, bottom
WHOLE: Box = (0, 0, SPAN, SPAN)

_Run = tuple[int, int]
_SQUARE = re.compile(r"([A-Z])[ ,-]*([0-9]{1,3})")
_REGIONS = (
    ("north-west", "north", "north-east"),
    ("west", "centre", "east"),
    ("south-west", "south", "south-east"),
)


def is_box(box: Box) -> bool:
    return len(box) == 4 and 0 <= box[0] < box[2] <= SPAN and 0 <= box[1] < box[3] <= SPAN


def is_covered(covers: Iterable[Box], x: int, y: int) -> bool:
    return any(left <= x <= right and top <= y <= bottom for left, top, right, bottom in covers)


def _joined(runs: Iterable[_Run]) -> list[_Run]:
    joined: list[_Run] = []
    for start, end in sorted(runs):
        if joined and start <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return joined


def _without(runs: list[_Run], left: int, right: int) -> list[_Run]:
    ends = (((start, min(end, left)), (max(start, right), end)) for start, end in runs)
    return [(start, end) for pair in ends for start, end in pair if start < end]


def repainted(covers: Sequence[Box], box: Box, *, cover: bool) -> list[list[int]]:
    """With a box covered or uncovered. One area always gives one list, however it was drawn."""
    boxes = [*covers, box] if cover else covers
    found: list[list[int]] = []
    above: dict[_Run, list[int]] = {}
    for top, bottom in pairwise(sorted({y for each in (*covers, box) for y in each[1::2]})):
        runs = _joined((each[0], each[2]) for each in boxes if each[1] <= top < each[3])
        if not cover and box[1] <= top < box[3]:
            runs = _without(runs, box[0], box[2])
        for run in runs:
            if run not in above:
                above[run] = [run[0], top, run[1], bottom]
                found.append(above[run])
            above[run][3] = bottom
        above = {run: above[run] for run in runs}
    return found


def uncovered(covers: Sequence[Box]) -> list[Box]:
    """All the rest of the map, in strips."""
    found: list[Box] = []
    for top, bottom in pairwise(sorted({y for each in (*covers, WHOLE) for y in each[1::2]})):
        runs = _joined((each[0], each[2]) for each in covers if each[1] <= top < each[3])
        edges = [0, *(x for run in runs for x in run), SPAN]
        gaps = zip(edges[::2], edges[1::2], strict=True)
        found += [(left, top, right, bottom) for left, right in gaps if left < right]
    return found


@dataclass(frozen=True)
class Grid:
    """Lettered columns and numbered rows, which put a position into words."""

    columns: int
    rows: int

    @classmethod
    def over(cls, width: int, height: int) -> Grid:
        longer = max(width, height, 1)
        return cls(*(max(1, round(SQUARES * side / longer)) for side in (width, height)))

    @property
    def letters(self) -> str:
        return ascii_uppercase[: self.columns]

    def square_at(self, x: int, y: int) -> str:
        column = min(x, SPAN - 1) * self.columns // SPAN
        row = min(y, SPAN - 1) * self.rows // SPAN
        return f"{self.letters[column]}{row + 1}"

    def in_words(self, x: int, y: int) -> str:
        return f"{self.square_at(x, y)}, {_REGIONS[y * 3 // (SPAN + 1)][x * 3 // (SPAN + 1)]}"

    def box_of(self, square: str) -> Box:
        found = _SQUARE.fullmatch(unicodedata.normalize("NFKC", square).strip().upper())
        if not (found and found[1] in self.letters and 1 <= int(found[2]) <= self.rows):
            raise Refusal(f"Name a square from A1 to {self.square_at(SPAN, SPAN)}.")
        column, row = self.letters.index(found[1]), int(found[2]) - 1
        left, right = (SPAN * each // self.columns for each in (column, column + 1))
        top, bottom = (SPAN * each // self.rows for each in (row, row + 1))
        return left, top, right, bottom


def middle(box: Box) -> Point:
    return (box[0] + box[2]) // 2, (box[1] + box[3]) // 2


def around(first: Box, second: Box) -> Box:
    return (*map(min, first[:2], second[:2]), *map(max, first[2:], second[2:]))


def area(box: Box) -> int:
    return (box[2] - box[0]) * (box[3] - box[1])
