"""Making messy text work like clean. `fields` gives these names too."""

import re
import unicodedata
from typing import Literal

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\ufeff\ud800-\udfff]")
# Soft hyphens, joiners and direction marks, which keyboards and word processors slip in.
INVISIBLE = re.compile("[\u00ad\u061c\u200b-\u200f\u202a-\u202e\u2060-\u2069]")
_LOOK_ALIKES = str.maketrans("‘’ʼ`´“”−–—‐‑", "'''''\"\"-----")
_PILE_OF_MARKS = re.compile(r"((?:[^\w\x00-\x7f]|[\uff9e\uff9f]){64})")


def normalized(form: Literal["NFC", "NFKC", "NFKD"], text: str) -> str:
    """In pieces, since Python takes quadratic time over a long pile of accents on one letter."""
    if text.isascii():
        return text
    return "".join(unicodedata.normalize(form, piece) for piece in _PILE_OF_MARKS.split(text))


def tidy(text: str, *, lines: bool = False) -> str:
    """Typed text as it is stored: composed, without control characters or stray spacing."""
    text = _UNPRINTABLE.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))
    text = normalized("NFC", text)
    return text.strip() if lines else " ".join(text.split())


def fold(name: str) -> str:
    """A name reduced so that case, spacing and the kind of quote or dash do not matter."""
    plain = tidy(INVISIBLE.sub("", name)).translate(_LOOK_ALIKES)
    return normalized("NFKC", plain).casefold()
