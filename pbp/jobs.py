"""Running one of the sweep's jobs over many rows."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TypeVar

from games.refusal import Refusal

T = TypeVar("T")


def for_each(items: Iterable[T], work: Callable[[T], object]) -> None:
    """One failure stops none of the others. A refusal means that another sweep came first."""
    failures = []
    for item in items:
        try:
            work(item)
        except Refusal:
            continue
        except Exception as failure:
            failure.add_note(f"While sweeping {item!r}")
            failures.append(failure)
    if failures:
        raise ExceptionGroup("Some of the sweep's work failed", failures)
