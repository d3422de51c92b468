"""A post's source without its secrets, or any sign of them that its readers do not all see."""

import re
from collections.abc import Iterator, Set
from itertools import count

from pbp.markup import lists, tags
from pbp.markup.code import Code
from pbp.markup.limits import MAX_DEPTH
from pbp.markup.markdown import SLOT as GAP
from pbp.markup.sections import ASIDE, PARTS, Roll, Section

UNQUOTED_SPEECH = "(something in another language)"
_GAPS = re.compile(rf"{GAP}(?:[ \t]*+{GAP})+")
_EMPTIED = re.compile(
    rf"(?<![^\s(\[\]*_~|])(\*{{1,3}}|_{{1,3}}|~~|\|\|){GAP}\1"
    rf"|\[(\w++)(?:\s*+=[^\[\]]*+)?\]\s*+{GAP}[\s{GAP}]*+\[/\2\]"
    rf"|\[{GAP}\]\([^\s()]*+\)|\[\[[^\[\]|\n]++\| *+{GAP} *+\]\]",
    re.I,
)
_EMPTY_LINE = re.compile(rf"(?>[\s>#|{GAP}]|[-+*]#?\s|\d++[.)]\s)*+")
_NUMBERED = re.compile(r"([ \t>]*+)(\d{1,9})(?=[.)]\s)")
_IN_LINE = re.compile(
    rf"^{GAP}[ \t]*+|[ \t]?{GAP}(?:[ \t]*+$|(?=[ \t.,;:!?)…”]|[*_~]++(?!\w)))|{GAP}"
)


def without_secrets(root: Section, revealed: Set[int]) -> str:
    return _section(root, (index in revealed for index in count()))


def _section(section: Section, shown: Iterator[bool]) -> str:
    """`shown` says of each secret and sealed roll, in the order typed, whether all may see it."""
    text = "".join(_piece(piece, shown) for piece in section.pieces)
    if GAP not in text:
        return text
    for _ in range(MAX_DEPTH):
        text, emptied = _EMPTIED.subn(GAP, _GAPS.sub(GAP, text))
        if not emptied:
            break
    return "\n".join(_mended(text.split("\n"))).strip() or GAP


def _piece(piece: str | Code | Roll | Section, shown: Iterator[bool]) -> str:
    if isinstance(piece, str):
        return piece
    if isinstance(piece, Code):
        return piece.typed
    if isinstance(piece, Roll):
        return _roll(piece, shown)
    hidden = piece.secret and not next(shown)
    inner = _section(piece, shown)  # even if hidden, to count the secrets inside it
    if piece.name == "td" and piece.tag:  # it keeps its column
        return f"{piece.tag.typed}{inner.strip(GAP)}[/{piece.tag.name}]"
    if hidden and piece.name == tags.LANGUAGE and inner.replace(GAP, "").strip():
        return UNQUOTED_SPEECH
    if hidden or inner == GAP:
        return GAP
    if piece.secret:
        return inner
    if piece.name == ASIDE:
        return f"(({inner}))"
    opener = piece.tag.typed if piece.tag else f"[{piece.name}]"
    if piece.name in PARTS and not piece.tag:
        return inner
    if piece.name == "*":
        return f"{opener}{inner.rstrip()}\n"
    if piece.name == "list":
        inner = inner.rstrip() + "\n"
    return f"{opener}{inner}[/{piece.tag.name if piece.tag else piece.name}]"


def _roll(roll: Roll, shown: Iterator[bool]) -> str:
    """Words, not a tag, so that it stays unrolled however the quote is then trimmed."""
    if roll.body is None:
        return roll.typed
    if roll.tag.is_sealed and not next(shown):
        return GAP
    label = roll.tag.label
    return f"(roll: {label}{', ' if label else ''}{roll.body.strip()})"


def _is_emptied(line: str) -> bool:
    return GAP in line and bool(_EMPTY_LINE.fullmatch(line))


def _renumbered(lines: list[str]) -> list[str]:
    """Close the gap in each list that counts up. Any other keeps the numbers that were typed."""
    found: list[list[tuple[int, re.Match[str]]]] = []
    at_indent: dict[str, list[tuple[int, re.Match[str]]]] = {}
    for index, line in enumerate(lines):
        if number := _NUMBERED.match(line):
            if number[1] not in at_indent:
                found.append(at_indent.setdefault(number[1], []))
            at_indent[number[1]].append((index, number))
        elif line.strip(" \t>") and not line[0].isspace() and not _is_emptied(line):
            at_indent.clear()
    lines = list(lines)
    for items in found:
        numbers = [int(number[2]) for _, number in items]
        kept = [(index, number) for index, number in items if not _is_emptied(lines[index])]
        if len(kept) < len(items) and lists.counts_up(numbers):
            for value, (index, number) in zip(numbers, kept, strict=False):
                lines[index] = f"{number[1]}{value}{lines[index][number.end() :]}"
    return lines


def _mended(lines: list[str]) -> list[str]:
    """Drop the lines that held only secrets, and close up the spacing and numbering."""
    kept: list[str] = []
    after_gap = False
    for line in _renumbered(lines):
        if _is_emptied(line):
            after_gap = True
            continue
        if after_gap and not line.strip(" \t>") and (not kept or not kept[-1].strip(" \t>")):
            continue
        after_gap = False
        kept.append(_IN_LINE.sub("", line))
    return kept
