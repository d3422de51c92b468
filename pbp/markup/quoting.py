"""A post's source without its secrets, or any sign of where they stood."""

import re
from collections.abc import Iterator, Set
from itertools import count

from pbp.markup import rolls
from pbp.markup.code import Code
from pbp.markup.limits import MAX_DEPTH
from pbp.markup.markdown import SLOT as GAP
from pbp.markup.outline import ASIDE, Roll, Section

_GAPS = re.compile(rf"{GAP}(?:[ \t]*+{GAP})+")
_EMPTIED = re.compile(
    rf"(?<![^\s(\[\]*_~|])(\*{{1,3}}|_{{1,3}}|~~|\|\|){GAP}\1"
    rf"|\[(\w++)(?:\s*+=[^\[\]]*+)?\]\s*+{GAP}[\s{GAP}]*+\[/\2\]"
    rf"|\[{GAP}\]\([^\s()]*+\)",
    re.I,
)
_EMPTY_LINE = re.compile(rf"(?:[\s>#|{GAP}]|[-+*]\s|\d++[.)]\s)*+")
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
    if hidden or inner == GAP:
        return GAP
    if piece.secret:
        return inner
    if piece.name == ASIDE:
        return f"(({inner}))"
    opener = piece.tag.typed if piece.tag else f"[{piece.name}]"
    if piece.name == "*":
        return f"{opener}{inner.rstrip()}\n" if piece.tag else inner
    if piece.name == "list":
        inner = inner.rstrip() + "\n"
    return f"{opener}{inner}[/{piece.name}]"


def _roll(roll: Roll, shown: Iterator[bool]) -> str:
    """Words, not a tag, so that it stays unrolled however the quote is then trimmed."""
    if roll.body is None:
        return roll.typed
    if rolls.is_sealed(roll.tag) and not next(shown):
        return GAP
    label = rolls.typed_label(roll.tag)
    return f"(roll: {label}{', ' if label else ''}{roll.body.strip()})"


def _mended(lines: list[str]) -> list[str]:
    """Drop the lines that held only secrets, and close up the spacing and numbering."""
    kept: list[str] = []
    dropped: dict[str, int] = {}  # items gone from the numbered list at each indent
    after_gap = False
    for line in lines:
        number = _NUMBERED.match(line)
        blank = not line.strip(" \t>")
        if GAP in line and _EMPTY_LINE.fullmatch(line):
            if number:
                dropped[number[1]] = dropped.get(number[1], 0) + 1
            after_gap = True
            continue
        if blank and after_gap and (not kept or not kept[-1].strip(" \t>")):
            continue
        after_gap = False
        if number:
            value = max(0, int(number[2]) - dropped.get(number[1], 0))
            line = f"{number[1]}{value}{line[number.end() :]}" if dropped else line
        elif not blank and not line[0].isspace():
            dropped.clear()
        kept.append(_IN_LINE.sub("", line))
    return kept
