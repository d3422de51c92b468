"""In-game languages: whom a `[language]` tag is for, and the mark that all others get."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property

from games.fields import fold, normalized
from games.refusal import Refusal
from pbp.markup.limits import refuse, shown
from pbp.markup.people import Person

MARK = '<span class="unknown-language">(something in a language that you do not know)</span>'
SPEECH = 'class="secret language"'
_MARK_OF_SPEECH = re.compile(rf"{re.escape(MARK)}(?=(?:<[^<>]*+>|\s)*?<\w++ {SPEECH})")
_IGNORED = re.compile("[\\s\"'„«»\u0300-\u036f-]")
_PIN = "[language]"  # no name in a secret tag holds a bracket


@dataclass(frozen=True, slots=True)
class Language:
    name: str
    knowers: tuple[Person, ...] = ()  # players' characters: an NPC's languages are secret


@dataclass(frozen=True, slots=True)
class Speakable:
    """The languages that one writer may use. No refusal can tell of any other."""

    languages: Sequence[Language] = ()
    gm: bool = False


def key_of(name: str) -> str:
    """A name reduced so that case, spacing, quotes, hyphens and accents do not matter."""
    return normalized("NFC", _IGNORED.sub("", normalized("NFKD", fold(name))))


def has_languages(pinned: Mapping[str, object]) -> bool:
    """Whether a stored text's language tags are secrets. The first release showed them as typed."""
    return any(key.startswith(_PIN) for key in pinned)


def understood(html: str) -> str:
    """One reader's joined parts, without the mark before each speech that they can read.

    The mark is no secret, so it is stored with the text round it, and needs no audience of its own.
    """
    return _MARK_OF_SPEECH.sub("", html) if SPEECH in html else html


class Phrasebook:
    """Finds a tag's language. Its knowers are pinned beside a text's names, and so never change."""

    def __init__(self, speakable: Callable[[], Speakable], pinned: Mapping[str, Person]) -> None:
        self._load = speakable
        self._pinned = pinned
        self._found: dict[str, Language] = {}

    @cached_property
    def _speakable(self) -> Speakable:
        return self._load()

    @cached_property
    def _known(self) -> dict[str, Language]:
        return {key_of(language.name): language for language in self._speakable.languages}

    def has(self, typed: str) -> bool:
        return key_of(typed) in self._known

    def find(self, name: str, tag: str) -> Language:
        if not (key := key_of(name)):
            raise refuse(f"{shown(tag)} names no language. Write [language=Name]…[/language].")
        if key not in self._found:
            if not (language := self._as_pinned(key) or self._known.get(key)):
                raise self._unknown(name, tag)
            self._found[key] = language
        return self._found[key]

    def _as_pinned(self, key: str) -> Language | None:
        if (entry := self._pinned.get(_PIN + key)) is None:
            return None
        knowers = (who for pin, who in self._pinned.items() if pin.startswith(f"{_PIN}{key}["))
        return Language(entry.name, tuple(sorted(knowers, key=lambda who: who.character or 0)))

    def pins(self) -> dict[str, Person]:
        pins = {}
        for key, language in self._found.items():
            pins[_PIN + key] = Person(language.name, None)
            pins |= {f"{_PIN}{key}[{who.character}]": who for who in language.knowers}
        return pins

    def _unknown(self, name: str, tag: str) -> Refusal:
        close = get_close_matches(key_of(shown(name)), self._known, 1)
        guess = f"Did you mean {self._known[close[0]].name}? " if close else ""
        cause, remedy = "No character of yours knows a language", "The GM sets what they know."
        if self._speakable.gm:
            cause, remedy = "This campaign has no language", "Add it under GM, Members, Languages."
        return refuse(
            f"{cause} called “{shown(name)}”, in {shown(tag)}. {guess}{remedy} "
            "To show a tag as text, put it between `backticks`."
        )
