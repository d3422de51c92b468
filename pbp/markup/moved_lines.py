"""Where a place in a text is after an edit, even if its line was moved, renumbered or reworded."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict, deque
from dataclasses import dataclass
from functools import cached_property

from pbp.markup import changes
from pbp.markup.scripts import SPACED_LETTER

MARKS = r"(?>[^\S\n]|[>|]|\[\*\]|[-+*](?=[ \t])|\d++[.)](?=[ \t]))*+"
_LINE = re.compile(rf"^({MARKS})(.+)", re.M)
_WORD = re.compile(r"\w++")
# Shares of the shorter line's trigrams. A line that stays in its place need keep fewer.
_ALIKE_ANYWHERE = 0.7
_ALIKE_IN_PLACE = 0.2
_MOST_COMPARED = 40_000  # pairs of lines
_WORDS_BESIDE = 3


@dataclass
class Line:
    start: int
    marks: str  # its indent, and its bullet or number
    words: str

    @property
    def words_start(self) -> int:
        return self.start + len(self.marks)

    @property
    def end(self) -> int:
        return self.words_start + len(self.words)

    @cached_property
    def trigrams(self) -> set[str]:
        plain = f" {' '.join(_WORD.findall(self.words.casefold()))} "
        return {plain[n : n + 3] for n in range(len(plain) - 2)}


def _lines(text: str) -> list[Line]:
    """Those with more than marks."""
    return [Line(each.start(), each[1], each[2]) for each in _LINE.finditer(text)]


def _likeness(first: Line, second: Line) -> tuple[float, float]:
    """How much of the longer, and how much of the shorter, the other has."""
    shared = len(first.trigrams & second.trigrams)
    sizes = len(first.trigrams) or 1, len(second.trigrams) or 1
    return shared / max(sizes), shared / min(sizes)


def _beside(line: Line, at: int, *, with_next: bool) -> tuple[str, bool]:
    """The few words that a place goes with, and whether they come after it."""
    before, after = line.words[:at], line.words[at:]
    if (words := list(_WORD.finditer(before))) and not with_next:
        return before[words[-_WORDS_BESIDE:][0].start() :], False
    words = list(_WORD.finditer(after))[:_WORDS_BESIDE]
    return after[: words[-1].end()] if words else "", True


def _places(phrase: str, line: Line) -> list[int]:
    if not phrase or phrase not in line.words:
        return []
    whole = rf"(?<!{SPACED_LETTER}){re.escape(phrase)}(?!(?<=\w){SPACED_LETTER})"
    return [each.start() for each in re.finditer(whole, line.words)]


class MovedLines:
    def __init__(self, old: str, new: str) -> None:
        self.old, self.new = _lines(old), _lines(new)
        self.became: dict[int, int] = {}
        self._starts = [line.start for line in self.old]
        self._pair_the_same()
        same = set(self.became.values())
        self._changed = [n for n in range(len(self.new)) if n not in same]
        self._pair_the_alike()
        self._was = {new: self.old[old] for old, new in self.became.items()}
        self._edits: dict[tuple[int, int], list[changes.Change]] = {}

    def _pair_the_same(self) -> None:
        old, new = ([line.words.rstrip() for line in side] for side in (self.old, self.new))
        gone: list[int] = []
        come: dict[str, deque[int]] = defaultdict(deque)
        a = b = 0
        last = changes.Change(len(old), len(old), len(new), len(new))
        for start, end, new_start, new_end in [*changes.between(old, new), last]:
            self.became |= zip(range(a, start), range(b, new_start), strict=True)
            gone += range(start, end)
            for n in range(new_start, new_end):
                come[new[n]].append(n)
            a, b = end, new_end
        self.became |= {n: come[old[n]].popleft() for n in gone if come[old[n]]}

    def _pair_the_alike(self) -> None:
        gone = [n for n in range(len(self.old)) if n not in self.became]
        reach = max(_MOST_COMPARED // (2 * len(gone) or 1), 1)
        ours = _neighbours(len(self.old), {n: n for n in self.became})
        theirs = _neighbours(len(self.new), {new: old for old, new in self.became.items()})
        pairs = []
        for rank, old in enumerate(gone):
            middle = rank * len(self._changed) // len(gone)
            for new in self._changed[max(middle - reach, 0) : middle + reach]:
                of_longer, of_shorter = _likeness(self.old[old], self.new[new])
                in_place = ours[old][0] == theirs[new][0] or ours[old][1] == theirs[new][1]
                moved = of_shorter > _ALIKE_ANYWHERE and of_longer >= _ALIKE_IN_PLACE
                if moved or (in_place and of_shorter >= _ALIKE_IN_PLACE):
                    pairs.append((not moved, -of_longer, abs(new - old), old, new))
        free = set(self._changed)
        for *_, old, new in sorted(pairs):
            if old not in self.became and new in free:
                self.became[old] = new
                free.remove(new)

    def line_at(self, position: int) -> int | None:
        """Which of the old lines it is in."""
        index = bisect_right(self._starts, position) - 1
        return index if index >= 0 and position <= self.old[index].end else None

    def is_unchanged(self, index: int) -> bool:
        return index in self.became and self.new[self.became[index]].words == self.old[index].words

    def _now_in(self, index: int, phrase: str) -> int | None:
        """The line that it became, unless these words of it were split off or joined to another."""
        own = self.became.get(index)
        if own is not None and (not phrase or phrase in self.new[own].words):
            return own
        for n in [n for n in self._changed if phrase in self.new[n].words]:
            if _places(phrase, self.new[n]) and not (
                n in self._was and phrase in self._was[n].words
            ):
                return n
        return own

    def followed(self, index: int, position: int, *, with_next: bool) -> int | None:
        """Where a place in that old line is now; None if the line is gone."""
        old = self.old[index]
        at = position - old.words_start
        phrase, comes_after = _beside(old, max(at, 0), with_next=with_next)
        if (now := self._now_in(index, phrase)) is None:
            return None
        new = self.new[now]
        if at < 0 or new.words == old.words:
            return max(new.words_start + at, new.start)
        if len(found := _places(phrase, new)) == len(_places(phrase, old)) == 1:
            moved = found[0] + (0 if comes_after else len(phrase))
        else:
            if (index, now) not in self._edits:
                self._edits[index, now] = list(changes.in_text(old.words + "\n", new.words + "\n"))
            moved = changes.followed(at, self._edits[index, now], with_next=with_next)
        ended_it = not with_next and at >= len(old.words.rstrip())
        if ended_it and self._is_added(new.words[moved:], old):
            moved = max(moved, len(new.words.rstrip()))
        return min(new.words_start + moved, new.end)

    def _is_added(self, ending: str, old: Line) -> bool:
        """Not moved there from earlier in that line, nor another line joined on."""
        words = ending.strip(" \t,.;:")
        if words and _places(words, old):
            return False
        others = (line for n, line in enumerate(self.old) if not self.is_unchanged(n))
        return not any(
            line is not old and words.endswith(line.words.strip(" .")) for line in others
        )

    def survivor(self, index: int, step: int) -> Line | None:
        """What became of the nearest line above or below that is left, short of a blank one."""
        while 0 <= (other := index + step) < len(self.old):
            if self.old[min(index, other)].end + 1 != self.old[max(index, other)].start:
                break
            if other in self.became:
                return self.new[self.became[other]]
            index = other
        return None


def _neighbours(count: int, named: dict[int, int]) -> list[tuple[int, int]]:
    """For each line, the names of the nearest named lines above and below it, or -1."""
    above, below = [-1], [-1]
    for n in range(count - 1):
        above.append(named.get(n, above[-1]))
        below.append(named.get(count - 1 - n, below[-1]))
    return list(zip(above, reversed(below), strict=True))
