"""What a square-bracket tag looks like, and which names mean what."""

import re
from dataclasses import dataclass

from games.fields import fold

SECRETS = frozenset({"private", "note", "whisper", "secret", "gm"})
ROLLS = frozenset({"roll", "dice"})
ALIGNMENTS = frozenset({"left", "center", "right"})
CONTAINERS = ALIGNMENTS | {"quote", "spoiler", "ooc", "list", "align"}
STYLES = frozenset({"b", "i", "u", "s", "sub", "sup", "color", "size", "font", "url"})
KNOWN = SECRETS | ROLLS | CONTAINERS | STYLES | {"code", "img", "hr", "*"}
WITH_VALUE = KNOWN - ALIGNMENTS - {"b", "i", "u", "s", "sub", "sup", "ooc", "hr", "*"}

_ALIASES = {"colour": "color", "centre": "center", "strike": "s"}
_EASILY_MISSPELT = ("private", "whisper", "secret")
_QUOTES = "\"'“”‘’„«»"

# No part of a tag can hold "[", so a search for tags reads each character once.
PATTERN = (
    r"[\[［]\s*+(?P<closing>[/\\])?\s*+(?P<name>[^\W_]++|\*)"
    r"(?P<rest>[^\[\]［］\n\ufffc]*+)[\]］]"
)
TAG = re.compile(PATTERN)
_HEAD = re.compile(r"[\[［][^\[\]［］\n=＝]{1,40}+[\]］=＝]")


@dataclass(frozen=True, slots=True)
class Tag:
    typed: str
    name: str
    closing: bool
    words: str  # between the name and any "="
    value: str | None  # after the "="

    @classmethod
    def read(cls, match: re.Match[str]) -> "Tag":
        name = match["name"].casefold()
        words, equals, value = match["rest"].removesuffix("\\").partition("=")
        return cls(
            match[0],
            _ALIASES.get(name, name),
            bool(match["closing"]),
            words.strip(),
            value.strip() if equals else None,
        )

    @property
    def known(self) -> bool:
        """One of ours, in a form that it takes: `[i think]` is only words in brackets."""
        if self.value is None:
            return self.name in KNOWN and not self.words
        return self.name in WITH_VALUE and (not self.words or self.name == "quote")

    @property
    def argument(self) -> str:
        return unquoted(self.value or "")


def mended(text: str) -> str:
    """A tag typed in full-width letters, or with a direction mark in it, is still that tag."""

    def plain(head: re.Match[str]) -> str:
        if head[0].isascii():
            return head[0]
        folded = fold(head[0])
        name = folded.strip("[/ =]")
        return folded if name in KNOWN or misspelt_secret(name) else head[0]

    return _HEAD.sub(plain, text)


def unquoted(text: str) -> str:
    text = text.strip()
    if len(text) > 1 and text[0] in _QUOTES and text[-1] in _QUOTES:
        return text[1:-1].strip()
    return text


def misspelt_secret(name: str) -> str | None:
    """The secret tag that `name` is one edit from; swapping two letters is one edit."""
    return next((word for word in _EASILY_MISSPELT if _one_edit(name, word)), None)


def _one_edit(typed: str, word: str) -> bool:
    if abs(len(typed) - len(word)) > 1:
        return False
    while typed and word and typed[0] == word[0]:
        typed, word = typed[1:], word[1:]
    swapped = typed[1::-1] + typed[2:]
    return typed[1:] in (word, word[1:]) or word[1:] == typed or swapped == word
