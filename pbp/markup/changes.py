"""How two texts differ: line by line, and then word by word within the lines that changed."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

from pbp.markup.scripts import UNSPACED

WORD = re.compile(rf"[^\W{UNSPACED}]++|[^\S\n]++|.", re.S)
_MOST_COMPARED = 500  # items at a time, since difflib's time can grow with their cube


class Change(NamedTuple):
    """`old[start:end]` became `new[new_start:new_end]`."""

    start: int
    end: int
    new_start: int
    new_end: int


def _landmarks(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """The longest run of items that each side has once, and in the same order."""
    before, after = Counter(old), Counter(new)
    places = {item: n for n, item in enumerate(new) if before[item] == after[item] == 1}
    ends: list[int] = []  # of the best run of each length so far
    found = []
    for n, item in enumerate(old):
        if item in places:
            length = bisect_left(ends, places[item])
            ends[length : length + 1] = [places[item]]
            found.append((length, n, places[item]))
    run: list[tuple[int, int]] = []
    for length, n, place in reversed(found):
        if length == len(ends) - 1 - len(run):
            run.append((n, place))
    return run[::-1]


def _compared(old: Sequence[str], new: Sequence[str], a: int, b: int) -> Iterator[Change]:
    """`a` and `b` are where the two begin."""
    most = min(len(old), len(new))
    head = next((n for n in range(most) if old[n] != new[n]), most)
    tail = next((n for n in range(most - head) if old[-1 - n] != new[-1 - n]), most - head)
    old, new, a, b = old[head : len(old) - tail], new[head : len(new) - tail], a + head, b + head
    if max(len(old), len(new)) > _MOST_COMPARED:
        yield Change(a, a + len(old), b, b + len(new))
    elif old or new:
        matcher = SequenceMatcher(" ".__eq__, old, new)  # a space alone is no likeness
        for kind, start, end, new_start, new_end in matcher.get_opcodes():
            if kind != "equal":
                yield Change(a + start, a + end, b + new_start, b + new_end)


def between(old: Sequence[str], new: Sequence[str]) -> list[Change]:
    """In order. Long texts are first cut at landmarks, and get a coarser answer with none."""
    long = max(len(old), len(new)) > _MOST_COMPARED
    found: list[Change] = []
    a = b = 0
    for end, new_end in [*(_landmarks(old, new) if long else ()), (len(old), len(new))]:
        found += _compared(old[a:end], new[b:new_end], a, b)
        a, b = end + 1, new_end + 1
    return found


def _in_characters(old: Sequence[str], new: Sequence[str]) -> Iterator[Change]:
    before, after = ([0, *accumulate(map(len, items))] for items in (old, new))
    for start, end, new_start, new_end in between(old, new):
        yield Change(before[start], before[end], after[new_start], after[new_end])


def in_text(old: str, new: str) -> Iterator[Change]:
    """Counted in characters."""
    for start, end, new_start, new_end in _in_characters(
        old.splitlines(keepends=True), new.splitlines(keepends=True)
    ):
        words = WORD.findall(old[start:end]), WORD.findall(new[new_start:new_end])
        for a, b, c, d in _in_characters(*words):
            yield Change(start + a, start + b, new_start + c, new_start + d)


def followed(position: int, changes: Sequence[Change], *, with_next: bool) -> int:
    """Where a place in the old text is now: with the text before it, or else `with_next`."""
    shift = 0
    for start, end, new_start, new_end in changes:
        if position < start or (position == start and (end > start or not with_next)):
            break
        if position < end:
            return new_start if with_next else new_end
        shift = new_end - end
    return position + shift
