"""Joining two people's changes to one text."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from games.refusal import Refusal
from pbp.markup import changes
from pbp.markup.changes import Change
from pbp.markup.secret_spans import spans

Items = list[str]
Stretch = tuple[Items, Items, Items]  # as it was, as mine has it, and as theirs does


@dataclass(frozen=True)
class Overlap:
    """A passage that both changed, each in their own way."""

    mine: str
    theirs: str


@dataclass(frozen=True)
class Merged:
    text: str  # with `mine` at each overlap
    overlaps: list[Overlap]


def _words(text: str) -> Items:
    """A secret is one word: joining changes within it could send some to the wrong readers."""
    found, done = [], 0
    for span in spans(text):
        if span.outer is None:
            found += [*changes.WORD.findall(text[done : span.start]), text[span.start : span.end]]
            done = span.end
    return found + changes.WORD.findall(text[done:])


def _clusters(mine: list[Change], theirs: list[Change], *, touching: bool) -> Iterator[list[int]]:
    """The stretches of the base that changed, each with where it ends up on either side."""
    found = sorted([(each, 0) for each in mine] + [(each, 1) for each in theirs])
    shifts = [0, 0]
    while found:
        start, end = found[0][0][:2]
        before, inserted = list(shifts), False
        while found and (
            (first := found[0][0]).start < end
            or first.start == start == end
            or (first.start == end and touching)
        ):
            if inserted and start == end and first.end > end and not touching:
                break  # lines added just before a changed one do not overlap it
            change, side = found.pop(0)
            end, shifts[side], inserted = max(end, change.end), change.new_end - change.end, True
        yield [start, end, start + before[0], end + shifts[0], start + before[1], end + shifts[1]]


def _stretches(base: Items, mine: Items, theirs: Items, *, touching: bool) -> Iterator[Stretch]:
    done = 0
    ours, others = changes.between(base, mine), changes.between(base, theirs)
    for start, end, a, b, c, d in _clusters(ours, others, touching=touching):
        yield (base[done:start],) * 3
        yield base[start:end], mine[a:b], theirs[c:d]
        done = end
    yield (base[done:],) * 3


def _agreed(base: Items, mine: Items, theirs: Items) -> Items | None:
    if mine == base:
        return theirs
    return mine if theirs in (base, mine) else None


def _by_line(stretches: Iterable[Stretch]) -> Iterator[list[Stretch]]:
    """Parted at each line end that neither side touched."""
    line: list[Stretch] = []
    for base, mine, theirs in stretches:
        if base == mine == theirs and "\n" in base:
            end = base.index("\n") + 1
            start = len(base) - base[::-1].index("\n")
            yield [*line, (base[:end],) * 3]
            yield [(base[end:start],) * 3]
            line = [(base[start:],) * 3]
        else:
            line.append((base, mine, theirs))
    yield line


def merge(base: str, mine: str, theirs: str) -> Merged:
    """All three are sources that parse."""
    if theirs in (base, mine) or mine == base:
        return Merged(theirs if mine == base else mine, [])
    words_of: dict[str, Items] = {}

    def lines(text: str) -> Items:
        found: list[Items] = [[]]
        for word in [*_words(text), "\n"] if text else ():
            found[-1].append(word)
            if word == "\n":
                found.append([])
        words_of.update({"".join(line): line for line in found})
        return ["".join(line) for line in found[:-1]]

    pieces, overlaps = [], []
    for was, ours, others in _stretches(lines(base), lines(mine), lines(theirs), touching=False):
        if (agreed := _agreed(was, ours, others)) is not None:
            pieces += agreed
        elif not was:  # both added lines here, as two people taking notes do
            apart = [] if base else ["\n"]
            pieces += ours if ours[: len(others)] == others else others + apart + ours
        else:
            sides = ([w for line in side for w in words_of[line]] for side in (was, ours, others))
            for line in _by_line(_stretches(*sides, touching=True)):
                joined = [_agreed(*each) for each in line]
                if None in joined:  # half of each wording would be nobody's
                    joined = [each[1] for each in line]
                    texts = ("".join(w for each in line for w in each[side]) for side in (1, 2))
                    overlaps.append(Overlap(*map(str.strip, texts)))
                pieces += [word for words in joined for word in words or ()]
    text = "".join(pieces).strip("\n")
    if not _keeps_its_secrets(text, pieces, words_of):
        return Merged(mine, [Overlap(mine, theirs)])
    return Merged(text, overlaps)


def _keeps_its_secrets(text: str, pieces: Items, words_of: dict[str, Items]) -> bool:
    """A backtick from each side could make code of a secret, which everyone would then see."""
    words = (word for piece in pieces for word in words_of.get(piece, [piece]))
    meant = [word for word in words if not changes.WORD.fullmatch(word)]
    try:
        return meant == [text[s.start : s.end] for s in spans(text) if s.outer is None]
    except Refusal:
        return False
