"""Text as plain words. Posts and queries are both reduced here, so every database agrees."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass

from games.fields import INVISIBLE, normalized

LONGEST_WORD = 100
SHORTEST_STEM = 4

# Scripts written without spaces: Thai, Lao, Burmese, Khmer, kana, Han and Hangul.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
    "\U00020000-\U0003ffff"
)
WORD = re.compile(rf"[^\W_{_UNSPACED}]+|[^\W_]")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_UNDECOMPOSED = {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "ʼ": "'"}
_TYPED_TERM = re.compile(r'["“”„«»]([^"“”„«»]*)["“”„«»]?|([^\s"“”„«»,;()/、，。]+)')


def _unaccented(match: re.Match[str]) -> str:
    letter = match[0]
    unseen = unicodedata.category(letter)[0] == "M" or INVISIBLE.match(letter)
    return "" if unseen else _UNDECOMPOSED.get(letter, letter)


def words_of(text: str) -> list[str]:
    """Without case, accents or punctuation. In a script with no spaces each sign is a word."""
    plain = _NOT_ASCII.sub(_unaccented, normalized("NFKD", text).casefold())
    return [word[:LONGEST_WORD] for word in WORD.findall(normalized("NFC", plain))]


@dataclass(frozen=True)
class Term:
    """Words that must stand together."""

    words: tuple[str, ...]
    stem: bool  # the last may go on: "goblin" finds "goblins"

    def ends_with(self, word: str) -> bool:
        return word.startswith(self.words[-1]) if self.stem else word == self.words[-1]


def terms_of(query: str) -> list[Term]:
    """The longest first, since those are likely to be the rarest."""
    terms = []
    for quoted, bare in _TYPED_TERM.findall(query):
        if words := words_of(quoted or bare):
            terms.append(Term(tuple(words), bool(bare) and len(words[-1]) >= SHORTEST_STEM))
    return sorted(dict.fromkeys(terms), key=lambda term: -sum(map(len, term.words)))
