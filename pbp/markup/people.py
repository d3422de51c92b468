"""The names known at a table, and whom a secret or a mention means by one."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from itertools import islice

from games.fields import fold
from pbp.markup.limits import refuse, shown
from pbp.markup.scripts import UNSPACED
from pbp.markup.tags import unquoted

_THE_GM = {"gm", "gms", "the gm", "dm"}
_WORD = re.compile(r"\w+|\+")
_SIGN = re.compile(rf"[^\W{UNSPACED}]+|\w")  # with no spaces, a name may end after any letter
_COMMA = re.compile("[,;，；、،]")
_LONGEST_MENTION = 80


@dataclass(frozen=True, slots=True)
class Person:
    """An account, or a character with its player's seat (None for an NPC)."""

    name: str
    seat: int | None
    character: int | None = None
    gm: bool = False  # the GM's own account, which every secret's label has as “the GM”


@dataclass(frozen=True, slots=True)
class Audience:
    """Who may read one secret, besides its author and the GMs."""

    index: int
    seats: frozenset[int]
    characters: frozenset[int]
    names: tuple[str, ...]
    within: tuple[int, ...]
    language: str = ""  # if it is for those who know one

    @classmethod
    def of(
        cls, index: int, people: Sequence[Person], outer: "Audience | None", language: str = ""
    ) -> "Audience":
        seats = frozenset(person.seat for person in people if person.seat is not None)
        characters = frozenset(p.character for p in people if p.character is not None)
        within: tuple[int, ...] = ()
        if outer:
            seats &= outer.seats
            characters &= outer.characters
            within = (*outer.within, outer.index)
        named = (p for p in people if not p.gm and (p.seat is None or p.seat in seats))
        names = dict.fromkeys(p.name for p in named)
        return cls(index, seats, characters, tuple(names), within, language)


class Roster:
    def __init__(self, people: Sequence[Person], pinned: Mapping[str, Person]) -> None:
        self._people = people
        self._pinned = pinned
        self._mentions: dict[str, Person | None] = {}
        self.resolved: dict[str, Person] = {}

    @cached_property
    def _known(self) -> dict[str, list[Person]]:
        """A whole name wins over a first name, and a character over its player's account."""
        whole, first = defaultdict(list), defaultdict(list)
        for person in sorted(self._people, key=lambda person: person.character is None):
            name = fold(person.name)
            whole[name].append(person)
            if person.character is not None:
                first[name.partition(" ")[0].rstrip(",;")].append(person)
        return {**first, **whole}

    def _keys(self, typed: str) -> list[str]:
        """The folded names in a tag. A name may itself hold a comma, or end in an apostrophe."""
        if (whole := self._key(typed)) in self._pinned or whole in self._known:
            return [whole]
        return [key for name in dict.fromkeys(_COMMA.split(typed)) if (key := self._key(name))]

    def _key(self, typed: str) -> str:
        key = fold(typed)
        if key in self._pinned or key in self._known:
            return key
        return unquoted(key).strip("\"' ").removeprefix("@")

    def names_anyone(self, typed: str) -> bool:
        return any(
            key in self._pinned or key in self._known or key in _THE_GM for key in self._keys(typed)
        )

    def recipients(self, typed: str, tag: str) -> list[Person]:
        people = []
        for key in self._keys(typed):
            matches = [self._pinned[key]] if key in self._pinned else self._known.get(key, [])
            if not matches and key in _THE_GM:
                continue
            if not matches:
                raise refuse(
                    f"Nobody at this table is called “{shown(key)}”, in {shown(tag)}. "
                    f"{self._guess(key)}Name accounts or characters, with commas between them."
                )
            if len({person.seat for person in matches}) > 1:
                raise refuse(
                    f"“{shown(key)}”, in {shown(tag)}, is ambiguous: it fits more than one person "
                    "here. Use a full name, or the name of the player’s account."
                )
            self.resolved[key] = matches[0]
            people.append(matches[0])
        return people

    def _guess(self, key: str) -> str:
        """Only ever a suggestion: a secret is not sent on a guess."""
        close = get_close_matches(key[:_LONGEST_MENTION], self._known, 1)
        return f"Did you mean {self._known[close[0]][0].name}? " if close else ""

    def mention(self, text: str, start: int) -> tuple[Person, int] | None:
        """The longest name that stands at `start`, and where it ends."""
        stop = text.find("@", start, start + _LONGEST_MENTION)
        stop = stop if stop >= 0 else start + _LONGEST_MENTION
        ends = {
            word.end()
            for pattern in (_WORD, _SIGN)
            for word in islice(pattern.finditer(text, start, stop), 8)
        }
        for end in sorted(ends, reverse=True):
            while end < len(text) and unicodedata.category(text[end])[0] == "M":
                end += 1  # accents and vowel signs belong to the word
            if person := self._mentioned(text[start:end]):
                return person, end
        return None

    def _mentioned(self, typed: str) -> Person | None:
        if typed not in self._mentions:
            matches = self._known.get(fold(typed), [])
            self._mentions[typed] = matches[0] if len({p.seat for p in matches}) == 1 else None
        return self._mentions[typed]
