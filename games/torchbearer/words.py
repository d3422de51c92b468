"""Small turns of phrase."""

from collections.abc import Iterable


def count(number: int, one: str, many: str = "") -> str:
    return f"{number} {one if number == 1 else many or one + 's'}"


def successes(number: int) -> str:
    return count(number, "success", "successes")


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−")


def listed(names: Iterable[str]) -> str:
    *rest, last = list(names) or [""]
    return f"{', '.join(rest)} and {last}" if rest else last
