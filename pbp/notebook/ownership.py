"""Who wrote each of a page's secrets and who reads it, which last through other people's saves."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from games.fields import fold
from pbp import audience
from pbp.markup import Person
from pbp.markup.languages import Phrasebook
from pbp.markup.people import Roster
from pbp.markup.secret_spans import Span

_ALIKE = 0.6  # the share of their words that two wordings of one secret have in common
_MOST_COMPARED = 100


@dataclass(frozen=True)
class Secret:
    writer: int  # a seat's number
    seats: list[int]  # whom its tag's names meant when they were typed
    characters: list[int]

    @classmethod
    def stored(cls, record: Mapping[str, Any]) -> Secret:
        return cls(record["writer"], record["seats"], record["characters"])


def audiences(found: Sequence[Span], secrets: Sequence[Secret]) -> list[str]:
    """Each is for those it names, its writer and the GMs, if they can see what it stands in."""
    known: list[str] = []
    for span, secret in zip(found, secrets, strict=True):
        outer = audience.EVERYONE if span.outer is None else known[span.outer]
        known.append(audience.both(outer, audience.of([*secret.seats, secret.writer])))
    return known


def _likeness(first: set[str], second: set[str]) -> float:
    return len(first & second) / max(len(first), len(second), 1)


def _words(span: Span) -> set[str]:
    return {word.strip(".,;:!?") for word in fold(span.body).split()}


def _matched(old: Sequence[Span], new: Sequence[Span]) -> dict[int, int]:
    """Which old secret each new one is: the same words, or else mostly the same."""
    pairs: dict[int, int] = {}
    for wording in (lambda s: (s.tag.typed, s.body), lambda s: s.body):
        waiting, taken = defaultdict(list), set(pairs.values())
        for index, span in enumerate(old):
            if index not in taken:
                waiting[wording(span)].append(index)
        for index, span in enumerate(new):
            if index not in pairs and (same := waiting[wording(span)]):
                pairs[index] = same.pop(0)
    taken = set(pairs.values())
    left = (index for index in range(len(old)) if index not in taken)
    words = {index: _words(old[index]) for index in islice(left, _MOST_COMPARED)}
    for index in islice([n for n in range(len(new)) if n not in pairs], _MOST_COMPARED):
        own = _words(new[index])
        best = max(((_likeness(own, each), was) for was, each in words.items()), default=(0, 0))
        if best[0] >= _ALIKE:
            pairs[index] = best[1]
            del words[best[1]]
    return pairs


def assign(
    typed: Sequence[Span],
    earlier: Sequence[tuple[Span, Secret]],
    roster: Roster,
    editor: int,
    languages: Phrasebook,
) -> list[Secret]:
    """A secret that was there before keeps its writer, and its readers unless its tag changed."""
    pairs = _matched([span for span, _ in earlier], typed)
    found = []
    for index, span in enumerate(typed):
        was, secret = earlier[pairs[index]] if index in pairs else (None, None)
        if was and secret and (was.tag.value, was.spoken) == (span.tag.value, span.spoken):
            found.append(secret)
            continue
        named: Sequence[Person]
        if span.spoken:
            named = languages.find(span.tag.argument, span.tag.typed).knowers
        else:
            named = roster.recipients(span.tag.value or "", span.tag.typed)
        seats = sorted({each.seat for each in named if each.seat is not None})
        characters = sorted({each.character for each in named if each.character is not None})
        found.append(Secret(secret.writer if secret else editor, seats, characters))
    return found
