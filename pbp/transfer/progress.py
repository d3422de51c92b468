"""Reporting the progress of long work."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")
Say = Callable[[str], None]

EVERY = 10_000


def silence(message: str) -> None:
    pass


def counted(items: Iterable[T], say: Say, doing: str, every: int = EVERY) -> Iterator[T]:
    for count, item in enumerate(items, 1):
        yield item
        if count % every == 0:
            say(f"{doing}: {count:,}")
