"""Showing a list that may be too large for a page a portion at a time, by `?portion=N`."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from html import escape
from typing import Generic, TypeVar

from django.http import HttpRequest

from pbp.queries.sizes import PAGE_BYTES, batches

T = TypeVar("T")
TESTS_BYTES = 250_000  # of open tests, which share a page with the story or the panels


@dataclass(frozen=True)
class Cut(Generic[T]):
    """The macro `cut_links` draws the way to the other portions."""

    items: list[T]
    number: int = 1
    more: bool = False


def cut(
    request: HttpRequest, items: Iterable[T], size: Callable[[T], int], most: int = PAGE_BYTES
) -> Cut[T]:
    """The portion that was asked for, or the last if the list has since shrunk."""
    asked = request.GET.get("portion", "")
    wanted = max(1, int(asked)) if asked.isascii() and asked.isdigit() and len(asked) < 10 else 1
    found: Cut[T] = Cut([])
    for number, batch in enumerate(batches(items, size, most), 1):
        if number > wanted:
            return Cut(found.items, found.number, more=True)
        found = Cut(batch, number)
    return found


def cut_tests(
    request: HttpRequest, tests: Iterable[T], draw: Callable[[T], str]
) -> Cut[tuple[T, str]]:
    """Each with its HTML. Only drawing tells its size, since its game chooses what its card has."""
    drawn = ((test, draw(test)) for test in tests)
    return cut(request, drawn, lambda each: len(each[1].encode()), TESTS_BYTES)


def as_html(*texts: str) -> int:
    """How many bytes these take on a page."""
    return sum(len(escape(text).encode()) for text in texts)
