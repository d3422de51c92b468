"""A page's source without the secrets that its editor may not see, and putting those back.

Each hidden secret is first made one GAP. A cut is a GAP with all that would betray it if left:
the marks round it, its bullet, its line and its spacing.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count, islice

from games.refusal import Refusal
from pbp.markup import changes, lists
from pbp.markup.limits import MAX_DEPTH
from pbp.markup.markdown import SLOT as GAP
from pbp.markup.moved_lines import MARKS, MovedLines
from pbp.markup.secret_spans import Span, spans, unbroken

Range = tuple[int, int]

_EMPTIED = re.compile(
    rf"{GAP}(?>[ \t]*+{GAP})++"
    rf"|(?<![^\s(\[\]*_~|])(\*{{1,3}}|_{{1,3}}|~~|\|\|){GAP}\1"
    rf"|\[(?!t[dh]\b)(\w++)(?:\s*+=[^\[\]]*+)?\]\s*+{GAP}[\s{GAP}]*+\[/\2\]"
    rf"|\[tr\](?>\s*+\[t[dh]\]\s*+{GAP}\s*+\[/t[dh]\])++\s*+\[/tr\]"
    rf"|\[\*\]\s*+{GAP}(?=\s*+\[(?:\*|/list)\])"
    rf"|\(\(\s*+{GAP}\s*+\)\)|>!{GAP}!<"
    rf"|\[{GAP}\]\([^\s()]*+\)|\[\[[^\[\]|\n]++\| *+{GAP} *+\]\]",
    re.I,
)
_MARKS = r"(?>[^\S\n]|[>|]|-?#|[-+*][ \t]|\d++[.)][ \t])"
_LINE = rf"{_MARKS}*+{GAP}(?>{_MARKS}|{GAP})*+$"
_BREAK = r"\n(?>[ \t>]*+\n)*+"
_EMPTY_LINE = re.compile(_LINE)
_EMPTY_LINES = re.compile(rf"(?P<before>\A|{_BREAK}){_LINE}(?>{_BREAK}{_LINE})*+", re.M)
_AFTER = re.compile(_BREAK)
_IN_LINE = re.compile(
    rf"(?P<first>(?:^|(?<=^[ \t])){GAP}[ \t]*+)"
    rf"|[ \t]?{GAP}(?:[ \t]*+$|(?=[ \t.,;:!?)…”]|[*_~]++(?!\w)|\[/))|{GAP}",
    re.M,
)
_BLANK_LINE = re.compile(r"\n[ \t]*+\n")
_NUMBERED = re.compile(r"([ \t>]*+)(\d{1,9})(?=[.)]\s)")
_LIST_END = re.compile(r"\n(?>[ \t]*+\n)++(?![ \t]|[-+*][ \t]|\d[\d–-]*+[.):][ \t]|\[\*\])|\Z")
_GM_ASIDE = re.compile(r"(\[gm\])(.+)", re.I)
_TAG_OR_ADDRESS = re.compile(r"(?<!\[)\[/?\w++(?:=[^\[\]]*+)?\]|\]\([^()]*+\)")
_WORD = re.compile(r"[^\W_]{1,30}+(?:['’-][^\W_]{1,30}+)?")
_WORDS_RECALLED = 8


@dataclass(frozen=True)
class Cut:
    at: int  # its place in the text that is left
    text: str
    whole_lines: bool
    with_next: bool  # it belongs with what follows it
    disturbed: bool = False  # the words beside it have changed
    adrift: bool = False  # its line is gone
    stood_by: str = ""  # the first words of that line

    @property
    def is_paragraph(self) -> bool:
        """A blank line parts it from the text that it goes with."""
        edge = self.text.rpartition(GAP)[2] if self.with_next else self.text.partition(GAP)[0]
        return self.whole_lines and bool(_BLANK_LINE.search(edge))

    @property
    def order(self) -> tuple[int, int]:
        """Of cuts at one place, those that belong to its line stand nearest to that line."""
        distance = self.whole_lines + self.adrift + 2 * self.is_paragraph
        return self.at, -distance if self.with_next else distance


def _collapsed(text: str, ranges: Sequence[Range], mark: str = GAP) -> str:
    bounds = [0, *(bound for each in ranges for bound in each), len(text)]
    return mark.join(text[a:b] for a, b in zip(bounds[::2], bounds[1::2], strict=True))


def _widened(text: str, ranges: list[Range]) -> list[Range]:
    """Ranges in `text`, each grown over the marks that hold nothing else."""
    for _ in range(2 * MAX_DEPTH):
        short = _collapsed(text, ranges)
        found = {short.index(GAP, m.start()): m for m in _EMPTIED.finditer(short)}
        if not found:
            break
        wider, left = [], iter(zip(re.finditer(GAP, short), ranges, strict=True))
        for gap, (start, end) in left:
            if match := found.get(gap.start()):
                start -= gap.start() - match.start()
                last, (_, end) = [
                    (gap, (start, end)),
                    *(next(left) for _ in range(match[0].count(GAP) - 1)),
                ][-1]
                end += match.end() - last.end()
            wider.append((start, end))
        ranges = wider
    return ranges


def _expanded(text: str, fillings: Iterator[str]) -> str:
    return re.sub(GAP, lambda _: next(fillings), text)


def _gathered(gapped: str) -> tuple[str, list[str]]:
    """With one GAP for each secret and the marks round it, and what each of those stands for."""
    ranges = _widened(gapped, [gap.span() for gap in re.finditer(GAP, gapped)])
    return _collapsed(gapped, ranges), [gapped[start:end] for start, end in ranges]


def _lines_cut(text: str, lines: re.Match[str]) -> list[tuple[int, int, bool]]:
    """Of the breaks round and between these lines, the widest is kept."""
    start, end = lines.span()
    if not (after := _AFTER.match(text, end)):
        return [(start, end, False)]
    if not lines["before"]:
        return [(start, after.end(), True)]
    breaks = list(_AFTER.finditer(text, start, after.end()))
    kept = max(reversed(breaks), key=lambda each: each[0].count("\n"))
    sides = (start, kept.start(), False), (kept.end(), after.end(), True)
    return [side for side in sides if side[0] < side[1]]


def _cut(gapped: str) -> tuple[str, list[Cut]]:
    text, fillings = _gathered(gapped)
    found: list[tuple[int, int, bool, bool]] = []
    masked = list(text)
    for match in _EMPTY_LINES.finditer(text):
        for start, end, with_next in _lines_cut(text, match):
            found.append((start, end, True, with_next))
            masked[start:end] = ["\n"] * (end - start)
    found += [(*m.span(), False, bool(m["first"])) for m in _IN_LINE.finditer("".join(masked))]
    found.sort()
    cuts, gone, left = [], 0, iter(fillings)
    for start, end, whole_lines, with_next in found:
        cuts.append(Cut(start - gone, _expanded(text[start:end], left), whole_lines, with_next))
        gone += end - start
    return _collapsed(text, [each[:2] for each in found], ""), cuts


def _renumbered(gapped: str, *, counting_hidden: bool) -> str:
    """Lists that count up go on doing so, with their hidden items or without them."""
    text, fillings = _gathered(gapped)
    lines = text.split("\n")
    found: list[list[tuple[int, re.Match[str]]]] = []
    at_indent: dict[str, list[tuple[int, re.Match[str]]]] = {}
    for index, line in enumerate(lines):
        if number := _NUMBERED.match(line):
            if number[1] not in at_indent:
                found.append(at_indent.setdefault(number[1], []))
            at_indent[number[1]].append((index, number))
        elif line.strip(" \t>") and not line[0].isspace() and not _EMPTY_LINE.match(line):
            at_indent.clear()
    for every in found:
        shown = [(index, number) for index, number in every if not _EMPTY_LINE.match(lines[index])]
        old, new = (shown, every) if counting_hidden else (every, shown)
        numbers = [int(number[2]) for _, number in old]
        if 0 < len(shown) < len(every) and lists.counts_up(numbers):
            step = 0 if numbers[:2] == [1, 1] else 1
            for n, (index, number) in enumerate(new):
                lines[index] = f"{number[1]}{numbers[0] + n * step}{lines[index][number.end() :]}"
    return _expanded("\n".join(lines), iter(fillings))


def _outermost(found: Sequence[Span], chosen: Set[int]) -> list[Range]:
    return [
        (span.start, span.end)
        for index, span in enumerate(found)
        if index in chosen and span.outer not in chosen
    ]


def _trimmed(text: str) -> str:
    return text.rstrip().lstrip("\n")


class Veiled:
    """`unseen` numbers the secrets to hide, with all that are inside them."""

    def __init__(self, source: str, unseen: Set[int]) -> None:
        found = spans(source) if unseen else []
        wide = _widened(source, _outermost(found, unseen))
        # A secret that holds only hidden ones goes with them.
        self.hidden = [
            index
            for index, span in enumerate(found)
            if any(start <= span.start < end for start, end in wide)
        ]
        ranges = _outermost(found, set(self.hidden))
        self.secrets = [source[start:end] for start, end in ranges]
        self._gapped = _collapsed(source, ranges)
        self.text = source
        if ranges:
            self.text = _trimmed(_cut(_renumbered(self._gapped, counting_hidden=False))[0])

    def _followed(self, typed: str) -> list[Cut]:
        plain, cuts = _cut(_renumbered(self._gapped, counting_hidden=False))
        moves = list(changes.in_text(plain + "\n", typed + "\n"))
        lines = MovedLines(plain, typed)
        found, private = [], [(0, len(plain))]
        with suppress(Refusal):
            private = unbroken(plain)
        for cut in cuts:
            roughly = min(changes.followed(cut.at, moves, with_next=cut.with_next), len(typed))
            if (line := lines.line_at(cut.at)) is None:
                at: int | None = roughly
            else:
                at = lines.followed(line, cut.at, with_next=cut.with_next)
            if at is None:
                placed = _adrift(cut, lines, line or 0, roughly, typed)
                gone = lines.old[line or 0]
                # Words from another secret must not pass to this one's readers.
                if not (
                    cut.whole_lines or any(a < gone.end and gone.start < b for a, b in private)
                ):
                    words = _WORD.findall(_TAG_OR_ADDRESS.sub(" ", gone.words))
                    more = "…" * (len(words) > _WORDS_RECALLED)
                    placed = replace(placed, stood_by=" ".join(words[:_WORDS_RECALLED]) + more)
            elif cut.whole_lines:
                placed = _on_its_own_lines(cut, at, typed)
            elif cut.text[0] in " \t" and typed[at - 1 : at] in ("", "\n"):  # its bullet is gone
                placed = Cut(at, f"{cut.text.strip()} ", False, True)
            else:
                placed = replace(cut, at=at)
            near = any(move.start - 2 <= cut.at <= move.end + 2 for move in moves)
            intact = line is not None and not cut.whole_lines and lines.is_unchanged(line)
            found.append(replace(placed, disturbed=near and not intact))
        return found

    def weavings(self, typed: str) -> Iterator[tuple[str, list[Range]]]:
        """`typed` with the secrets put back, and where they are: in place, then further from it.

        The ranges are in the order of `secrets`, wherever those have moved to.
        The last weaving always keeps them secret. Any other must be checked.
        """
        if typed == self.text:
            yield self._filled(self._gapped)
        cuts, closed = self._followed(typed), unbroken(typed)

        def inside(at: int) -> bool:
            return any(start < at < end for start, end in closed)

        numbers = count()
        held = [list(islice(numbers, cut.text.count(GAP))) for cut in cuts]
        secrets = [
            _recalling(self.secrets[n], cut.stood_by)
            for cut, own in zip(cuts, held, strict=True)
            for n in own
        ]
        ends = [m.start() for m in re.finditer(r"\n[ \t]*\n|\Z", typed) if not inside(m.start())]

        def apart(cut: Cut, at: int) -> Cut:
            after = next(end for end in ends if end >= at)
            return Cut(after, f"\n\n{GAP}" * cut.text.count(GAP), True, False)

        for placed in (
            cuts,
            [apart(cut, cut.at) if inside(cut.at) else cut for cut in cuts],
            [apart(cut, cut.at) if inside(cut.at) or cut.disturbed else cut for cut in cuts],
            [apart(cut, cut.at) for cut in cuts],
            [apart(cut, len(typed)) for cut in cuts],
        ):
            pieces, done, order = [], 0, []
            for cut, own in sorted(zip(placed, held, strict=True), key=lambda c: c[0].order):
                pieces += [typed[done : cut.at], cut.text]
                done = cut.at
                order += own
            gapped = "".join([*pieces, typed[done:]])
            yield self._filled(_renumbered(_trimmed(gapped), counting_hidden=True), order, secrets)
        yield self._filled(_trimmed(f"{GAP}\n\n" * len(self.secrets) + typed))

    def _filled(
        self, gapped: str, order: Sequence[int] = (), secrets: Sequence[str] = ()
    ) -> tuple[str, list[Range]]:
        """Which secret each GAP is, and their texts, if they are not as they were."""
        order, secrets = order or range(len(self.secrets)), secrets or self.secrets
        ranges, grown = {}, 0
        for gap, n in zip(re.finditer(GAP, gapped), order, strict=True):
            ranges[n] = gap.start() + grown, gap.start() + grown + len(secrets[n])
            grown += len(secrets[n]) - 1
        woven = _expanded(gapped, (secrets[n] for n in order))
        return woven, [ranges[n] for n in sorted(ranges)]


def _recalling(secret: str, words: str) -> str:
    """Only for a `[gm]` secret: any other may name readers who never saw those words."""
    found = _GM_ASIDE.fullmatch(secret) if words else None
    return f"{found[1]}Was beside “{words}”: {found[2]}" if found else secret


def _adrift(cut: Cut, lines: MovedLines, line: int, roughly: int, typed: str) -> Cut:
    """Its line is gone, so it joins no neighbour. It is an item only if it was one already."""
    above, below = lines.survivor(line, -1), lines.survivor(line, 1)
    if cut.is_paragraph:
        near = (below or above) if cut.with_next else (above or below)
        at = roughly if near is None else near.start if cut.with_next else near.end
        return _on_its_own_lines(cut, at, typed)
    text, marks = re.sub(rf"\A\s*+{MARKS}", "", cut.text).rstrip(), lines.old[line].marks
    own = cut.text.strip("\n").partition(GAP)[0]
    was_item = cut.whole_lines and own.strip() and _indent(own) <= _indent(marks)
    if was_item and marks.strip() and above:
        return Cut(above.end, f"\n{marks}{text}", True, False, adrift=True)
    if was_item and marks.strip() and below:
        return Cut(below.start, f"{marks}{text}\n", True, True, adrift=True)
    alone = Cut(roughly, f"\n\n{text}", True, False, adrift=True)
    at = near.end if (near := above or below) else roughly
    if marks.strip() and typed.strip():
        # With no neighbour left, the list may have ended just before this place.
        start = at if near else len(typed[:at].rstrip())
        return replace(alone, at=next(_LIST_END.finditer(typed, start)).start())
    return _on_its_own_lines(alone, at, typed)


def _indent(marks: str) -> int:
    return len(marks) - len(marks.lstrip())


def _on_its_own_lines(cut: Cut, at: int, typed: str) -> Cut:
    """At the nearest start or end of a line or paragraph, whichever it was made to stand at."""
    if cut.with_next:
        if not typed[at:].strip():
            return Cut(len(typed), f"\n\n{cut.text.rstrip()}", True, False)
        if cut.is_paragraph:
            starts = (blank.end() for blank in _BLANK_LINE.finditer(typed, 0, at))
            return replace(cut, at=max(starts, default=0))
        return replace(cut, at=typed.rfind("\n", 0, at) + 1)
    if not typed[:at].strip():
        return Cut(0, f"{cut.text.lstrip()}\n\n", True, True)
    if typed[at - 1] == "\n":  # the line that it followed has gone
        at = len(typed[:at].rstrip("\n"))
    end = _BLANK_LINE.search(typed, at) if cut.is_paragraph else _AFTER.search(typed, at)
    return replace(cut, at=end.start() if end else len(typed))
