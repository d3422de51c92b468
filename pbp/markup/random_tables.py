"""Finding the numbered lists and tables in stored HTML, to roll them as random tables.

It reads only the parts that one reader sees, so nothing it gives can tell of any other.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from html import unescape
from itertools import accumulate, pairwise
from unicodedata import normalize

from games import dice
from games.dice.roll import MAX_SIDES
from games.dice.sum_odds import work
from games.refusal import Refusal

_TAG = re.compile(r"<(/?)(ol|ul|li|h[3-6])( [^<>]*)?>")
_NUMBER = re.compile(r' (?:start|value)="([0-9]{1,9})"')
_SIGN = re.compile(r'<span class="sign">([0-9]{1,9})(?:[^0-9<]{1,3}([0-9]{1,9}))?[^<]*</span>')
_SPOILER = re.compile(r'<(?:span|details) class="spoiler"')
_LABEL = re.compile(r'<span class="secret-to[^<]*</span>')
_SECRET_LIST = re.compile(rf'<div class="secret">{_LABEL.pattern}(?=<ol)')
_OPENING = re.compile(r"<(?!/|br|hr|img)")
_BLOCK = re.compile(r"</?(?:p|br|div|li|td|th|h[3-6]|blockquote|pre|summary|cite)\b[^<>]*>")
_HEADING = re.compile(r"<h[3-6](?: [^<>]*)?>(.*?)</h[3-6]>", re.S)
_TABLE = re.compile(r"<table>((?>[^<]++|<(?!/?table>))*+)</table></div>")
_ROW = re.compile(r"<tr>.*?<t[dh]\b[^<>]*>(.*?)</t[dh]>(.*?)</tr>", re.S)
_CELL = re.compile(r"<(/?)t[dh]\b[^<>]*>")
_RANGE = re.compile(r"([0-9]{1,9})(?: ?[-‐‑‒–—−] ?([0-9]{1,9}))?[.):]?")
_LAST_DIGIT = re.compile(r"[0-9](?=(?>[^<>0-9]|<[^<>]*>)*+\Z)")
_DIE = re.compile(r"(?:roll )?\(?([0-9]{0,2})d([0-9]{1,4}|%)\)?|roll|die|dice", re.I)
_SUM = re.compile(r"(?:roll )?\(?([0-9]{0,2} ?d ?[0-9%f][^()#]{0,40})\)?", re.I)
_MOST_WORK = 15_000  # for a heading's totals, since a page has many tables
_SUMMED_SIDES = (3, 4, 6, 8, 10, 12, 20)
_D66 = [10 * tens + units for tens in range(1, 7) for units in range(1, 7)]


@dataclass
class Entry:
    low: int
    high: int
    opens: int  # where its item's tag is, in the joined HTML
    start: int  # of its content
    end: int = 0
    in_cells: bool = False

    def standing_alone(self, html: str) -> str:
        """A piece of its content, made fit to stand outside its table."""
        return _CELL.sub(r"<\1div>", html) if self.in_cells else html

    def end_at_a_hundred(self, high: str) -> None:
        """On percentile dice, "00" at a table's end is 100."""
        if not int(high) and len(high) > 1:
            self.high = 10 ** len(high)
            self.low = self.low or self.high


@dataclass
class NumberedList:
    start: int
    heading: tuple[int, int]  # where the last one before it is
    end: int = 0
    entries: list[Entry] = field(default_factory=list)
    die: str = ""  # what a table's first column says that it is rolled with
    summed: dice.Sum | None = None  # the same, where that is more than plain dice
    unnumbered: bool = False  # a table has a row with no number

    def entry_for(self, total: int) -> Entry:
        return next(each for each in self.entries if each.low <= total <= each.high)


@dataclass(frozen=True)
class Dice:
    name: str
    notations: tuple[str, ...]  # two for a d66: its tens, and its units


class Joined:
    """The parts' HTML as one text, which can be cut again where their audiences change."""

    def __init__(self, pieces: Sequence[str]) -> None:
        self.html = "".join(pieces)
        self._ends = list(accumulate(map(len, pieces)))

    def part_at(self, place: int) -> int:
        return bisect_right(self._ends, place)

    def cut(self, start: int, end: int) -> Iterator[tuple[int, str]]:
        """Each part's number, with its share of that stretch."""
        while start < end:
            part = self.part_at(start)
            stop = min(end, self._ends[part])
            yield part, self.html[start:stop]
            start = stop


def words_of(html: str, *, spoilers: bool = True) -> str:
    """Without `spoilers`, only what comes before the first."""
    html = html if spoilers else _SPOILER.split(html, maxsplit=1)[0]
    plain = re.sub(r"<[^<>]*>", "", _BLOCK.sub(" ", _LABEL.sub("", html)))
    return " ".join(unescape(plain).split())


# A list that begins a secret inside another list: where that secret starts, and in which entry.
_InSecret = tuple[int, NumberedList, Entry | None]


@dataclass
class _Open:
    """A list that has yet to close."""

    numbered: NumberedList | None
    next: int = 1
    entry: Entry | None = None
    secrets: list[_InSecret] = field(default_factory=list)

    def begin(self, html: str, tag: re.Match[str]) -> None:
        attributes, self.entry = tag[3] or "", None
        if value := _NUMBER.search(attributes):
            self.next = int(value[1])
        if "unmarked" not in attributes:
            self.entry = Entry(self.next, self.next, tag.start(), tag.end())
            self.next += 1
        elif sign := _SIGN.match(html, tag.end()):
            low, high = sign[1], sign[2] or sign[1]
            self.entry = Entry(int(low), int(high), tag.start(), sign.end())
            if self.numbered and self.numbered.entries:
                self.entry.end_at_a_hundred(high)


def numbered_lists(html: str) -> list[NumberedList]:
    """Those with more than one entry, in the order in which they end."""
    found: list[NumberedList] = []
    opened: list[_Open] = []
    heading, heading_start = (0, 0), 0
    secrets = {each.end(): each.start() for each in _SECRET_LIST.finditer(html)}
    for tag in _TAG.finditer(html) if "<ol" in html else ():
        closes, name, attributes = tag[1], tag[2], tag[3] or ""
        inner = opened[-1] if opened else _Open(None)
        if name[0] == "h":
            heading, heading_start = (heading_start, tag.start()) if closes else heading, tag.end()
        elif name == "li" and not closes:
            inner.begin(html, tag)
        elif name == "li":
            if inner.numbered and inner.entry:
                inner.entry.end = tag.start()
                inner.numbered.entries.append(inner.entry)
        elif not closes:
            counted, first = name == "ol" and " type=" not in attributes, _NUMBER.search(attributes)
            numbered = NumberedList(tag.start(), heading) if counted else None
            opened.append(_Open(numbered, int(first[1]) if first else 1))
        elif opened and (numbered := opened.pop().numbered):
            numbered.end = tag.end()
            _fill_gaps(html, numbered, inner.secrets)
            if opened and numbered.start in secrets:
                opened[-1].secrets.append((secrets[numbered.start], numbered, opened[-1].entry))
            found.append(numbered)
    found += _tables(html)
    rollable = (each for each in found if len(each.entries) > 1 or each.unnumbered)
    return sorted(rollable, key=lambda each: each.end)


def _tables(html: str) -> Iterator[NumberedList]:
    """Those whose first column is headed by a die, or else holds just the numbers of one."""
    headings = [(0, 0), *(each.span(1) for each in _HEADING.finditer(html))]
    for match in _TABLE.finditer(html):
        heading = headings[bisect_right(headings, match.span()) - 1]
        table, die = NumberedList(match.start(), heading, match.end()), None
        for n, row in enumerate(_ROW.finditer(html, *match.span(1))):
            words, digit = normalize("NFKC", words_of(row[1])), _LAST_DIGIT.search(row[1])
            if digit and (numbers := _RANGE.fullmatch(words)):
                low, high, opens = (
                    numbers[1],
                    numbers[2] or numbers[1],
                    row.start(1) + digit.start(),
                )
                entry = Entry(int(low), int(high), opens, *row.span(2), in_cells=True)
                if table.entries:
                    entry.end_at_a_hundred(high)
                table.entries.append(entry)
            elif n:
                table.unnumbered = True
            elif (die := _DIE.fullmatch(words)) and die[2]:
                table.die = f"{die[1] or 1}d{die[2].replace('%', '100')}"
            else:
                table.summed = _sum_in(words)
        if die or table.summed or (len(table.entries) > 1 and _fits_dice(table)):
            yield table


def _sum_in(heading: str) -> dice.Sum | None:
    """Such as 1d8+1d12 or 2d20kh1, whose odds are not those of the plain dice with its range."""
    try:
        notation = dice.parse(typed[1]) if (typed := _SUM.fullmatch(heading)) else None
    except Refusal:
        return None
    return notation if isinstance(notation, dice.Sum) and notation.target is None else None


def _fits_dice(table: NumberedList) -> bool:
    try:
        return bool(dice_for(table))
    except Refusal:
        return False


def _fill_gaps(html: str, table: NumberedList, secrets: list[_InSecret]) -> None:
    """Entries typed whole inside a secret, as "[gm]3. A dragon[/gm]", belong to the list."""
    taken = {each.low for each in table.entries}
    for start, inner, above in secrets:
        if taken.isdisjoint(each.low for each in inner.entries):
            table.entries += inner.entries
            inner.entries = []
            words = html[above.start : start] if above else ""
            if above and len(_OPENING.findall(words)) == words.count("</"):
                above.end = min(above.end, start)


def dice_for(table: NumberedList) -> Dice:
    """The dice that can give every number in it and no other, or a Refusal that says why not."""
    if table.unnumbered:
        raise Refusal("Each row must start with a number, or with a range such as 2-5.")
    spans = sorted((each.low, each.high) for each in table.entries)
    for low, high in spans:
        if low > high:
            raise Refusal(f"The range {low}–{high} runs backwards.")
    for (_, high), (low, _) in pairwise(spans):
        if low <= high:
            raise Refusal(f"Two entries have the number {low}.")
    if table.summed:
        return _as_headed(table.summed, spans)
    first, last = spans[0][0], spans[-1][1]
    if (first, last) == (11, 66) and _is_d66(spans):
        return Dice("d66", ("1d6", "1d6"))
    for (_, high), (low, _) in pairwise(spans):
        if low > high + 1:
            raise Refusal(f"No entry has the number {high + 1}.")
    if first <= 1:
        if (sides := last - first + 1) > MAX_SIDES:
            raise Refusal(f"A die can have {MAX_SIDES:,} sides, and this would need {sides:,}.")
        notation = f"1d{sides}" if first else f"1d{sides}-1"
    elif first <= 10 and not last % first and last // first in _SUMMED_SIDES:
        notation = f"{first}d{last // first}"
    else:
        raise Refusal(f"No dice give {first} to {last}. Start at 1, or use 2 to 12 for 2d6.")
    if table.die not in ("", notation.removesuffix("-1")):
        raise Refusal(f"Its heading says {table.die}, but its numbers run from {first} to {last}.")
    return Dice(notation, (notation,))


def _as_headed(notation: dice.Sum, spans: list[tuple[int, int]]) -> Dice:
    name = notation.canonical
    if any(term.explodes for term in notation.terms):
        raise Refusal(f"Its heading says {name}, which has no highest total. Leave out the !.")
    if work(notation) > _MOST_WORK:
        raise Refusal(f"Its heading says {name}, which has too many totals for a table.")
    for total in dice.totals(notation):
        place = bisect_right(spans, total, key=lambda span: span[0])
        if not place or spans[place - 1][1] < total:
            raise Refusal(f"Its heading says {name}, but no entry has the number {total}.")
    return Dice(name, (name,))


def _is_d66(spans: list[tuple[int, int]]) -> bool:
    ends = {end for span in spans for end in span}
    covered = all(any(low <= each <= high for low, high in spans) for each in _D66)
    return covered and ends <= set(_D66)
