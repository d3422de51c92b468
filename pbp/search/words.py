"""Text as plain words. Posts and queries are both reduced here, so every database agrees.

A change to what `words_of` gives needs a migration that calls `index.rebuild`.
"""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass
from functools import cache

from games.fields import INVISIBLE, normalized
from pbp.markup.scripts import UNSPACED

LONGEST_WORD = 100
SHORTEST_STEM = 4

# Marks that people may leave out: accents, the vowel points of Hebrew, Arabic and Syriac, Arabic's
# stretching, and variation selectors. Any other, such as a Hindi vowel, is part of its letter.
_OPTIONAL = re.compile(
    "(?!(?<=[иу])\u0306)[\u0300-\u036f\u0483-\u0489\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5"
    "\u05c7\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06ed\u0730-\u074a\u180b-\u180f"
    "\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\ufe00-\ufe0f\ufe20-\ufe2f\U000e0100-\U000e01ef]"
    f"|{INVISIBLE.pattern}"
)
_UNDECOMPOSED = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "ʼ": "'"}
)
_ASCII_WORD = re.compile("[0-9A-Za-z]+")
_TYPED_TERM = re.compile(r'["“”„«»「『]([^"“”„«»」』]*)["“”„«»」』]?|([^\s"“”„«»「『,;()/、，。]+)')


@cache
def _any_word() -> re.Pattern[str]:
    signs = map(chr, range(0x300, 0x1F000))
    mark = f"[{''.join(sign for sign in signs if unicodedata.category(sign)[0] == 'M')}]"
    letter, marks = rf"[^\W_{UNSPACED}]", rf"(?>(?![\x00-\u02ff]){mark})"
    return re.compile(rf"(?>{letter}++{marks}*+)++|[^\W_]{marks}*+")


def word_in(text: str) -> re.Pattern[str]:
    """In a script with no spaces, each sign with its marks is a word."""
    return _ASCII_WORD if text.isascii() else _any_word()


def words_of(text: str) -> list[str]:
    """Without case, accents or punctuation."""
    plain = normalized("NFKD", text).casefold()
    if not plain.isascii():
        plain = normalized("NFC", _OPTIONAL.sub("", plain).translate(_UNDECOMPOSED))
    return [word[:LONGEST_WORD] for word in word_in(plain).findall(plain)]


@dataclass(frozen=True)
class Term:
    """Words that must stand together."""

    words: tuple[str, ...]
    stem: bool  # the last may go on: "goblin" finds "goblins"

    def ends_with(self, word: str) -> bool:
        return word.startswith(self.words[-1]) if self.stem else word == self.words[-1]

    @property
    def spaced(self) -> str:
        """As it stands among words that each have a space on both sides."""
        return f" {' '.join(self.words)}{'' if self.stem else ' '}"


def terms_of(query: str) -> list[Term]:
    """The longest first, since those are likely to be the rarest."""
    terms = []
    for quoted, bare in _TYPED_TERM.findall(query):
        if words := words_of(quoted or bare):
            terms.append(Term(tuple(words), bool(bare) and len(words[-1]) >= SHORTEST_STEM))
    return sorted(dict.fromkeys(terms), key=lambda term: -sum(map(len, term.words)))
