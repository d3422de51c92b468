"""What a square-bracket tag looks like, and which names mean what."""

import re
from dataclasses import dataclass

from games.fields import fold, tidy

SECRETS = frozenset({"private", "note", "whisper", "secret", "gm"})
LANGUAGE = "language"  # a secret too, except in what the first release stored
ROLLS = frozenset({"roll", "dice"})
ALIGNMENTS = frozenset({"left", "center", "right"})
SPOILERS = frozenset({"spoiler", "ispoiler"})
CONTAINERS = ALIGNMENTS | SPOILERS | {"quote", "ooc", "list", "ul", "ol", "table", "align"}
TABLE_PARTS = frozenset({"tr", "th", "td"})
STYLES = frozenset({"b", "i", "u", "s", "sub", "sup", "color", "size", "font", "url", "email"})
KNOWN = SECRETS | ROLLS | CONTAINERS | STYLES | TABLE_PARTS | {"code", "img", "hr", "*", "li"}
WITH_VALUE = KNOWN - ALIGNMENTS - {"b", "i", "u", "s", "sub", "sup", "ooc", "hr", "*"}
WITH_VALUE -= {"ispoiler", "ul", "li"}
# The tags that the first release showed as typed.
ADDED = TABLE_PARTS | {"ispoiler", "ul", "ol", "li", "table", "email"}

_ALIASES = {"colour": "color", "centre": "center", "strike": "s"}
_EASILY_MISSPELT = ("private", "whisper", "secret")
_SECRET_LAST = re.compile(r"(?:^|(?<=[\"'”’])\s++)secret$", re.I)
_QUOTES = "\"'“”‘’„«»"

# No part of a tag can hold "[", so a search for tags reads each character once.
PATTERN = (
    r"[\[［]\s*+(?P<closing>[/\\])?\s*+(?P<name>[^\W_]++|\*)"
    r"(?P<rest>[^\[\]［］\n\ufffc]*+)[\]］]"
)
TAG = re.compile(PATTERN)
# A title or a label may hold brackets of its own, in pairs.
TITLED = re.compile(
    r"\[\s*+(?P<closing>)(?P<name>quote|spoiler|roll|dice)"
    r"(?P<rest>(?: ++secret)?\s*+=(?>[^\[\]\n]|\[[^\[\]=/\n]*+\])*+)\]",
    re.I,
)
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
        words, equals, value = match["rest"].removesuffix("\\").partition("=")
        return cls(
            match[0],
            proper_name(match["name"]),
            bool(match["closing"]),
            words.strip(),
            value.strip() if equals else None,
        )

    @property
    def known(self) -> bool:
        """One of ours, in a form that it takes: `[i think]` is only words in brackets."""
        if self.value is None:
            return self.name in KNOWN and not self.words
        takes_attributes = self.name in TABLE_PARTS or self.name in ("quote", "table")
        return self.name in WITH_VALUE and (not self.words or takes_attributes)

    @property
    def argument(self) -> str:
        return unquoted(self.value or "")

    @property
    def is_sealed(self) -> bool:
        """`[roll secret]`, `[roll secret=Label]`, `[roll="Label" secret]` or `[roll=secret]`."""
        return bool(self.words or _SECRET_LAST.search(self.value or ""))

    @property
    def label(self) -> str:
        """A roll's."""
        return tidy(unquoted(_SECRET_LAST.sub("", self.value or "")))


def proper_name(typed: str) -> str:
    return _ALIASES.get(typed.casefold(), typed.casefold())


def mended(text: str) -> str:
    """A tag typed in full-width letters, or with a direction mark in it, is still that tag."""

    def plain(head: re.Match[str]) -> str:
        if head[0].isascii():
            return head[0]
        folded = fold(head[0])
        name = folded.strip("[/ =]")
        return folded if name in KNOWN or name == LANGUAGE or misspelt_secret(name) else head[0]

    return _HEAD.sub(plain, text)


def unquoted(text: str) -> str:
    text = text.strip()
    if len(text) > 1 and text[0] in _QUOTES and text[-1] in _QUOTES:
        return text[1:-1].strip()
    return text


def misspelt_secret(name: str) -> str | None:
    """The secret tag that `name` is one edit from; swapping two letters is one edit."""
    return next((word for word in _EASILY_MISSPELT if one_edit(name, word)), None)


def one_edit(typed: str, word: str) -> bool:
    if abs(len(typed) - len(word)) > 1:
        return False
    while typed and word and typed[0] == word[0]:
        typed, word = typed[1:], word[1:]
    swapped = typed[1::-1] + typed[2:]
    return typed[1:] in (word, word[1:]) or word[1:] == typed or swapped == word
