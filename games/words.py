"""Small turns of phrase for the lines that moves post."""

import re
from collections.abc import Iterable
from functools import lru_cache

_DIGITS = re.compile("[0-9]+")


def count(number: int, one: str, many: str = "") -> str:
    return f"{number} {one if number == 1 else many or one + 's'}"


def successes(number: int) -> str:
    return count(number, "success", "successes")


def possibilities(number: int) -> str:
    return count(number, "possibility", "possibilities")


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−") if number else "0"


def listed(items: Iterable[str]) -> str:
    *most, last = list(items) or ["nothing"]
    return f"{', '.join(most)} and {last}" if most else last


@lru_cache(4096)
def name_order(name: str) -> str:
    """A key for sorting, by which “Cultist 2” comes before “Cultist 10”."""
    return _DIGITS.sub(lambda digits: digits[0].zfill(12), name.casefold())


def because(sentence: str, reason: str) -> str:
    """A sentence with someone's own words after it, if they gave any."""
    return f"{sentence}: {reason}" if reason else f"{sentence}."


class Items(str):
    """A list in words, which keeps its items so that two such lists can be compared."""

    items: tuple[str, ...] = ()

    @classmethod
    def of(cls, items: Iterable[str]) -> "Items":
        kept = tuple(items)
        words = cls(", ".join(kept))
        words.items = kept
        return words


class Entry(str):
    """The details, if any, of one thing in a list. A history says that it was added or removed."""
