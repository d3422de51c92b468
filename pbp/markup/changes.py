"""How two texts differ: line by line, and then word by word within the lines that changed."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

from pbp.markup.scripts import UNSPACED

WORD = re.compile(rf"[^\W{UNSPACED}]++|[^\S\n]++|.", re.S)
_MOST_PAIRS = 300_000  # of equal items, which is what difflib's time grows with


class Change(NamedTuple):
    """`old[start:end]` became `new[new_start:new_end]`."""

    start: int
    end: int
    new_start: int
    new_end: int


def between(old: Sequence[str], new: Sequence[str]) -> list[Change]:
    """In order. Texts that would take long to compare get a coarser answer."""
    most = min(len(old), len(new))
    head = next((n for n in range(most) if old[n] != new[n]), most)
    tail = next((n for n in range(most - head) if old[-1 - n] != new[-1 - n]), most - head)
    first, second = old[head : len(old) - tail], new[head : len(new) - tail]
    counts = Counter(second)
    pairs = sorted((n * counts[item], item) for item, n in Counter(first).items())
    totals = accumulate(count for count, _ in pairs)
    common = {item for (_, item), total in zip(pairs, totals, strict=True) if total > _MOST_PAIRS}
    matcher = SequenceMatcher(
        lambda item: item in common or item.isspace(), first, second, autojunk=False
    )
    return [
        Change(*(head + bound for bound in bounds))
        for kind, *bounds in matcher.get_opcodes()
        if kind != "equal"
    ]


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
