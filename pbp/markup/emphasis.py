"""When asterisks and tildes are emphasis. markdown-it pairs them up; this says which may."""

import re

from markdown_it.rules_inline import StateInline, emphasis, strikethrough

from pbp.markup.scripts import DIRECTION_MARKS, FROM_THE_RIGHT, PUNCTUATION, UNSPACED

_INSIDE_WORD = re.compile(r"(?<=[0-9A-Za-zÀ-ӿ])\*++(?=[0-9A-Za-zÀ-ӿ])")
_TIMES = re.compile(r"(?<=\d)\*++(?=\d)")
_NO_SPACE_NEEDED = re.compile(f"[{UNSPACED}{FROM_THE_RIGHT}{DIRECTION_MARKS}]")
_OPENING = "\u3008\u300a\u300c\u300e\u3010\u3014\uff08"  # brackets
_ANY_PUNCTUATION = re.compile(f"[{PUNCTUATION}]")
_LOOK_BACK = 30


def asterisks(state: StateInline) -> int | None:
    """Inside a word they may end emphasis but not start it, which keeps 2*3*4 and d*mn."""
    inside = _INSIDE_WORD.match(state.src, state.pos, state.posMax)
    if inside and (
        _TIMES.match(state.src, state.pos) or _waiting(state) not in (len(inside[0]), 3)
    ):
        state.pending += inside[0]
        return inside.end()
    start, before = state.pos, len(state.delimiters)
    emphasis.tokenize(state, False)
    _ignore_punctuation(state, start, before)
    if inside:
        for delimiter in state.delimiters[before:]:
            delimiter.open = False
    return state.pos


def tildes(state: StateInline) -> int | None:
    start, before = state.pos, len(state.delimiters)
    if not strikethrough.tokenize(state, False):
        return None
    _ignore_punctuation(state, start, before)
    return state.pos


def _waiting(state: StateInline) -> int:
    """How many asterisks began the emphasis that is open here."""
    closed = 0
    for delimiter in reversed(state.delimiters[-_LOOK_BACK:]):
        if delimiter.marker != ord("*"):
            continue
        if delimiter.open and not closed:
            return delimiter.length
        closed += -1 if delimiter.open else delimiter.close
    return 0


def _ignore_punctuation(state: StateInline, start: int, first: int) -> None:
    """CommonMark wants a space outside a mark that has punctuation inside. Not all scripts do."""
    before = state.src[start - 1] if start else " "
    after = state.src[state.pos] if state.pos < state.posMax else " "
    opens = bool(_NO_SPACE_NEEDED.match(before) or after in _OPENING)
    closes = bool(_NO_SPACE_NEEDED.match(after) or _ANY_PUNCTUATION.match(before))
    for delimiter in state.delimiters[first:]:
        delimiter.open |= opens and not after.isspace()
        delimiter.close |= closes and not before.isspace() and before not in _OPENING
