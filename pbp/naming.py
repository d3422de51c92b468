"""Sentences that know where they name an account, so that erasing one changes no other word."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

NO_SEAT = 0

Spans = list[list[int]]  # for each name: where it starts, where it ends, and its seat's number


@runtime_checkable
class Member(Protocol):
    """A seat. A character has a name and a number too, but is not a person."""

    name: str
    number: int
    role: str


@dataclass(frozen=True)
class Stranger:
    """An account with no seat at the table."""

    name: str


class Sentence(str):
    """Joining or slicing one gives a plain string, which names nobody: use `naming`."""

    spans: Spans


def spans_of(text: str) -> Spans:
    return text.spans if isinstance(text, Sentence) else []


def _joined(pieces: Iterable[object]) -> Sentence:
    text, spans = "", []
    for piece in pieces:
        start = len(text)
        if isinstance(piece, Member | Stranger):
            text += piece.name
            spans.append([start, len(text), piece.number if isinstance(piece, Member) else NO_SEAT])
        else:
            text += str(piece)
            inner = piece.spans if isinstance(piece, Sentence) else []
            spans += [[start + first, start + last, seat] for first, last, seat in inner]
    sentence = Sentence(text)
    sentence.spans = spans
    return sentence


def naming(template: str, *values: object) -> Sentence:
    """Fill each `{}` with a seat, a Stranger, another sentence or plain text."""
    first, *rest = template.split("{}")
    return _joined([first, *(each for pair in zip(values, rest, strict=True) for each in pair)])


def listing(values: Sequence[object], last: str = ", ") -> Sentence:
    """With commas between them, and `last` before the last."""
    gaps = [*[", "] * (len(values) - 2), last][: len(values) - 1]
    return naming("{}".join(["", *gaps, ""]), *values) if values else naming("")


def renamed(text: str, spans: Spans, chosen: Spans, name: str) -> Sentence:
    """With a new name in the chosen ones of its spans."""
    words, moved, done = "", [], 0
    for start, end, number in spans:
        words += text[done:start]
        shown = name if [start, end, number] in chosen else text[start:end]
        moved.append([len(words), len(words) + len(shown), number])
        words, done = words + shown, end
    sentence = Sentence(words + text[done:])
    sentence.spans = moved
    return sentence
