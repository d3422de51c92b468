"""The few lines of a post that a search result shows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from html.parser import HTMLParser
from typing import NamedTuple

from games.fields import normalized
from pbp import markup
from pbp.search.words import Term, word_in, words_of

BEFORE, LENGTH = 80, 260
_EMPTY = {"br", "hr", "img"}
_INLINE = {"a", "b", "code", "del", "em", "i", "s", "span", "strong", "u"}


class Piece(NamedTuple):
    text: str
    hit: bool = False  # it is what was searched for


class WithoutSpoilers(HTMLParser):
    """Collects the text that a reader sees without opening a spoiler."""

    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._depth = 0  # of elements, within a spoiler

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if self._depth:
            self._depth += tag not in _EMPTY
        elif "spoiler" in (dict(attrs).get("class") or "").split():
            self._depth = 1
            self.pieces.append(" (spoiler) ")
        elif tag not in _INLINE:
            self.pieces.append(" ")

    def handle_endtag(self, tag: str) -> None:
        if self._depth:
            self._depth -= tag not in _EMPTY
        elif tag not in _INLINE:
            self.pieces.append(" ")

    def handle_data(self, data: str) -> None:
        if not self._depth:
            self.pieces.append(data)


def _hits(text: str, terms: Sequence[Term]) -> Iterator[tuple[int, int]]:
    """Where each term stands, in order of its end."""
    starts: list[int] = []
    words: list[str] = []
    for match in word_in(text).finditer(text):
        starts.append(match.start())
        words.append("".join(words_of(match[0])))
        for term in terms:
            size = len(term.words)
            if term.ends_with(words[-1]) and tuple(words[-size:-1]) == term.words[:-1]:
                yield starts[-size], match.end()
                break


def excerpt(html: str, terms: Sequence[Term]) -> list[Piece]:
    """From a whole post, since a spoiler can open in one of its parts and close in another."""
    reader = WithoutSpoilers()
    reader.feed(markup.understood(html))
    reader.close()
    text = normalized("NFC", " ".join("".join(reader.pieces).split()))
    first, _ = next(_hits(text, terms), (0, 0))
    start = 0 if first <= BEFORE else text.find(" ", first - BEFORE, first) + 1 or first - BEFORE
    end = start + LENGTH
    if end < len(text):
        end = max(text.rfind(" ", start, end), end - 30)
    shown, done = text[start:end], 0
    pieces = [Piece("… ")] if start else []
    for left, right in _hits(shown, terms):
        left = max(left, done)
        pieces += [Piece(shown[done:left]), Piece(shown[left:right], hit=True)]
        done = right
    return [*pieces, Piece(shown[done:] + (" …" if end < len(text) else ""))]
