"""Small turns of phrase for the lines that moves post."""

from collections.abc import Iterable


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


def because(sentence: str, reason: str) -> str:
    """A sentence with someone's own words after it, if they gave any."""
    return f"{sentence}: {reason}" if reason else f"{sentence}."
