"""Where code starts and ends. Tags are literal only there, so doubtful cases are not code."""

import re
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from textwrap import dedent

TILDES = r"^[ \t>]*+(?P<tildes>~{3,}+)\w*+[ \t]*+$"
_ENDS = re.compile(rf"(?P<ticks>`+)|{TILDES}|\[\s*+/\s*+code\s*+\]", re.I | re.M)
_FENCE_LINE = re.compile(r"^[ \t>]*+(`{3,}+)[ \t]*+$", re.M)
_FENCED = re.compile(r"[ \t]*+[\w+#.-]*+[ \t]*+\n(.*\n)[ \t]*+", re.S)


@dataclass(frozen=True, slots=True)
class Code:
    typed: str
    text: str
    block: bool


class Ends:
    """Every place where code could end, found once, so that unclosed openers cost nothing."""

    def __init__(self, source: str) -> None:
        self._source = source

    @cached_property
    def _spans(self) -> dict[str, list[tuple[int, int]]]:
        spans = defaultdict(list)
        for match in _ENDS.finditer(self._source):
            spans[match["ticks"] or match["tildes"] or "[code]"].append(match.span())
        return spans

    @cached_property
    def _fences(self) -> list[tuple[int, int]]:
        return [match.span(1) for match in _FENCE_LINE.finditer(self._source)]

    def longer_fence(self, opener: str, position: int) -> tuple[int, int] | None:
        """The next line of nothing but backticks, if it has more of them than the opener."""
        index = bisect_left(self._fences, (position, 0))
        if opener.startswith("```") and index < len(self._fences):
            start, end = self._fences[index]
            return (start, end) if end - start > len(opener) else None
        return None

    def after(self, opener: str, position: int) -> tuple[int, int] | None:
        spans = self._spans.get(opener, [])
        index = bisect_left(spans, (position, 0))
        return spans[index] if index < len(spans) else None


def is_apostrophe(source: str, start: int, end: int) -> bool:
    """Some keyboards make it easy to type it`s, and two of those must not expose a secret."""
    return end - start == 1 and source[start - 1 : start].isalnum()


def code(typed: str, inner: str, *, fence: bool) -> Code:
    if "\n" not in inner:
        return Code(typed, inner.strip(" ") or inner, block=False)
    if fence and (fenced := _FENCED.fullmatch(inner)):
        inner = fenced[1]
    return Code(typed, dedent(inner).strip("\n"), block=True)
