"""What differs between writing systems. The constants are for use inside a regex's brackets."""

import re
import unicodedata

# Written without spaces between words: Thai, Lao, Burmese, Khmer, kana, Han and Hangul.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u30ff\u3400-\u9fff"
    "\uac00-\ud7af\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff"
)
FROM_THE_RIGHT = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff"
DIRECTION_MARKS = "\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"
# Their stops, commas and brackets, which no space need follow.
PUNCTUATION = (
    "\u060c\u061b\u061f\u06d4\u0964\u0965\u3001\u3002\u3008-\u3011\u3014-\u301f"
    "\uff01\uff08\uff09\uff0c\uff0e\uff1a\uff1b\uff1f\uff61-\uff64"
)
SPACED_LETTER = rf"[^\W{UNSPACED}]"

_LETTER = re.compile(r"[^\W\d_]")
_RIGHT_TO_LEFT = re.compile(f"[{FROM_THE_RIGHT}]")


def has_right_to_left(text: str) -> bool:
    return not text.isascii() and bool(_RIGHT_TO_LEFT.search(text))


def direction(text: str) -> str:
    """That of the first letter, as `dir` spells it. Empty if there is none."""
    if not (letter := _LETTER.search(text)):
        return ""
    return "rtl" if unicodedata.bidirectional(letter[0]) in ("R", "AL") else "ltr"
