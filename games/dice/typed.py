"""What the readers of every kind of notation share: its limits, and tidying what was typed."""

from games.dice.roll import MAX_DICE
from games.refusal import Refusal

MAX_NUMBER = 9999
EXAMPLES = "2d6+1, 5D Ob3 or torg 14 dn18"

# Not NFKC, which would also read 2d6² as 2d62.
_TIDY = str.maketrans(
    {chr(code + 0xFEE0): chr(code) for code in range(ord("!"), ord("~") + 1)}
    | dict.fromkeys("\u2212\u2010\u2011\u2012\u2013\u2014", "-")
    | dict.fromkeys("\u200b\u2060\ufeff", " ")
    | {"×": "*", "≥": ">=", "≤": "<=", "≧": ">=", "≦": "<=", "。": "."}
)


def tidy(text: str) -> str:
    return " ".join(text.translate(_TIDY).lower().split()).removesuffix(".").rstrip()


def check_dice(count: int) -> None:
    if count > MAX_DICE:
        raise Refusal(f"A roll may have at most {MAX_DICE} dice, and this has {count}.")


def number(digits: str) -> int:
    if int(digits) > MAX_NUMBER:
        raise Refusal(f"Numbers go up to {MAX_NUMBER}, so {digits} is too large.")
    return int(digits)


def unreadable(rest: str, advice: str) -> Refusal:
    return Refusal(f"Cannot read “{rest.strip()}”. {advice}")
