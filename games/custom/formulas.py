"""Simple sums of a sheet's numbers, such as `({Strength} - 10) / 2`. They are never run as code.

Division rounds down, and gives 0 if it is by 0. A result stops at the largest number either way.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache
from operator import add, mul, sub

from games.custom import limits
from games.fields import fold
from games.refusal import Refusal

ValueOf = Callable[[str], int]  # is given a name as typed
Formula = Callable[[ValueOf], int]

HOLE = re.compile(r"[{｛]([^{}｛｝]*)[}｝]")
EXAMPLE = "({Strength} - 10) / 2"
_DEEPEST = 20
_WORD = re.compile(r"[0-9]+|[^\W\d]\w*|\S")
_SIGNS = str.maketrans("×÷", "*/")
_DOWN = "Division already rounds down, so leave it out, as in {Level} / 2."
_UP = "Division rounds down. For a half rounded up, write ({Level} + 1) / 2."
_INSTEAD = {
    **dict.fromkeys(("floor", "rounddown", "int", "trunc"), _DOWN),
    **dict.fromkeys(("ceil", "ceiling", "roundup"), _UP),
    "round": "Division rounds down. To round to the nearest, first add half: ({Level} + 2) / 4.",
    "abs": "For a number without its sign, write max({Luck}, -{Luck}).",
}
_OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "+": add,
    "-": sub,
    "*": mul,
    "/": lambda top, bottom: top // bottom if bottom else 0,
}


@lru_cache(maxsize=4096)
def names_in(text: str) -> tuple[str, ...]:
    """Those in the braces of a formula or a roll, as typed."""
    return tuple(dict.fromkeys(name.strip() for name in HOLE.findall(text)))


def renamed(text: str, old: str, new: str) -> str:
    return HOLE.sub(lambda hole: f"{{{new}}}" if fold(hole[1]) == fold(old) else hole[0], text)


def evaluate(text: str, value_of: ValueOf) -> int:
    return max(-limits.NUMBER, min(limits.NUMBER, parse(text)(value_of)))


@lru_cache(maxsize=4096)
def parse(text: str) -> Formula:
    if len(text) > limits.FORMULA:
        raise Refusal(f"A formula can be {limits.FORMULA} characters; this is {len(text):,}.")
    reader = _Reader(text)
    formula = reader.sum(0)
    if reader.words:
        raise _misplaced(reader.words[-1], "+, -, * or /")
    return formula


def check_not_a_function(word: str) -> None:
    """Those that other sites' formulas have."""
    if word in _INSTEAD:
        raise Refusal(f"There is no “{word}”. {_INSTEAD[word]}")


def _misplaced(word: str, wanted: str) -> Refusal:
    if not word:
        return Refusal(f"The formula ends where it needs {wanted}. One looks like {EXAMPLE}.")
    if word in "{}":
        return Refusal("Each { needs its }, round a field’s name, as in {Strength}.")
    if re.fullmatch(r"d[0-9f]*", word):
        return Refusal("A formula rolls no dice. Put them in a roll.")
    if word == ".":
        return Refusal("A formula has only whole numbers. For a half, write / 2.")
    if word[0].isalpha():
        return Refusal(f"Cannot read “{word}”. A field’s name goes in braces, as in {{Strength}}.")
    return Refusal(f"The formula has “{word}” where it needs {wanted}.")


def _joined(sign: str, left: Formula, right: Formula) -> Formula:
    return lambda value_of: _OPERATIONS[sign](left(value_of), right(value_of))


class _Reader:
    def __init__(self, text: str) -> None:
        words: list[str] = []
        for place, piece in enumerate(HOLE.split(text)):
            named = [f"{{{piece.strip()}}}"]
            words += named if place % 2 else _WORD.findall(fold(piece).translate(_SIGNS))
        self.words = words[::-1]

    def take(self, *wanted: str) -> str:
        return self.words.pop() if self.words and self.words[-1] in wanted else ""

    def expect(self, word: str) -> None:
        if not self.take(word):
            raise _misplaced(self.words[-1] if self.words else "", f"“{word}”")

    def sum(self, depth: int) -> Formula:
        formula = self.product(depth)
        while sign := self.take("+", "-"):
            formula = _joined(sign, formula, self.product(depth))
        return formula

    def product(self, depth: int) -> Formula:
        formula = self.operand(depth)
        while sign := self.take("*", "/"):
            formula = _joined(sign, formula, self.operand(depth))
        return formula

    def operand(self, depth: int) -> Formula:
        if depth > _DEEPEST:
            raise Refusal(f"A formula’s brackets and signs can go {_DEEPEST} deep.")
        word = self.words.pop() if self.words else ""
        if word in ("+", "-"):
            return _joined(word, lambda _: 0, self.operand(depth + 1))
        if word == "(":
            inner = self.sum(depth + 1)
            self.expect(")")
            return inner
        if word in ("min", "max"):
            self.expect("(")
            choose, among = min if word == "min" else max, [self.sum(depth + 1)]
            while self.take(","):
                among.append(self.sum(depth + 1))
            self.expect(")")
            return lambda value_of: choose(each(value_of) for each in among)
        if HOLE.fullmatch(word):
            return lambda value_of: value_of(word[1:-1])
        if not (word.isascii() and word.isdigit()):
            check_not_a_function(word)
            raise _misplaced(word, "a number or a {name}")
        if int(word) > limits.NUMBER:
            raise Refusal(f"Numbers go up to {limits.NUMBER}, so {word} is too large.")
        return lambda _: int(word)
