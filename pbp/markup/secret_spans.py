"""Where each secret stands in a page's source."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from games.refusal import Refusal
from pbp.markup import tags
from pbp.markup.code import TILDES, Code
from pbp.markup.languages import Phrasebook, Speakable
from pbp.markup.limits import refuse
from pbp.markup.outline import stored_outline
from pbp.markup.people import Roster
from pbp.markup.sections import Section
from pbp.markup.tags import Tag

_TAG = re.compile(rf"\\?{tags.PATTERN}")
_OPENS_CODE = re.compile(rf"```|{TILDES}|(?<!\\)\[\s*+code\s*+\]", re.I | re.M)


@dataclass(frozen=True, slots=True)
class Span:
    start: int
    end: int
    tag: Tag
    body: str  # between its tags
    outer: int | None  # which secret it stands in

    @property
    def spoken(self) -> bool:
        return self.tag.name == tags.LANGUAGE


def no_rolls() -> Refusal:
    return refuse("Pages don’t roll dice. Take the roll tag out, and roll it in a post.")


def _root(source: str) -> tuple[Section, list[int]]:
    found = stored_outline(source, Roster((), {}), Phrasebook(Speakable, {}))
    return found.root, found.hidden


def spans(source: str) -> list[Span]:
    """Numbered as `Part.secret` is. The source is as `parse` gave it back."""
    found: list[Span] = []
    opened: list[int] = []
    for position in _root(source)[1]:
        match = _TAG.match(source, position)
        if not match or (tag := Tag.read(match)).name in tags.ROLLS:
            raise no_rolls()
        if tag.closing:
            span = found[index := opened.pop()]
            found[index] = replace(span, end=match.end(), body=source[span.end : position])
        else:
            found.append(Span(position, match.end(), tag, "", opened[-1] if opened else None))
            opened.append(len(found) - 1)
    for inner in found:
        outer = None if inner.outer is None or inner.spoken else found[inner.outer]
        # The parser turns these two inside out, which would number them otherwise.
        if outer and outer.spoken and outer.body.strip() == source[inner.start : inner.end]:
            raise refuse(
                "A language here holds nothing but a secret. Put the secret’s tags outside it: "
                "[private=Name][language=Name]…[/language][/private]."
            )
    return found


def _pieces(section: Section, *, secret: bool = False) -> Iterator[tuple[str | Code, bool]]:
    for piece in section.pieces:
        if isinstance(piece, Section):
            yield from _pieces(piece, secret=secret or piece.secret)
        elif isinstance(piece, str | Code):
            yield piece, secret


def check_self_contained(source: str) -> None:
    """Code left open in a secret could be closed by someone who cannot see it, and so expose it."""
    for piece, secret in _pieces(_root(source)[0]):
        if secret and isinstance(piece, str) and _OPENS_CODE.search(piece):
            raise refuse("Code that starts in a secret must end in it. Look for a stray ```.")


def unbroken(source: str) -> list[tuple[int, int]]:
    """The stretches that nothing can be put into without changing who reads it."""
    found, done = [(span.start, span.end) for span in spans(source)], 0
    for piece, _ in _pieces(_root(source)[0]):
        if isinstance(piece, Code) and (start := source.find(piece.typed, done)) >= 0:
            found.append((start, done := start + len(piece.typed)))
    return found
