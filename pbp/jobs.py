"""Running one of the sweep's jobs over many rows."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable
from typing import TypeVar

from games.refusal import Refusal

T = TypeVar("T")
# SQLite has no queue for its lock: a writer who waits tries again every 0.1 s. Without a longer
# rest than that, one row after another would keep every post out.
WORK_SECONDS, REST_SECONDS = 0.5, 0.15


def for_each(items: Iterable[T], work: Callable[[T], object]) -> None:
    """One failure stops none of the others. A refusal means that another sweep came first."""
    failures, rested = [], time.monotonic()
    for item in items:
        if time.monotonic() - rested > WORK_SECONDS:
            time.sleep(REST_SECONDS)
            rested = time.monotonic()
        try:
            work(item)
        except Refusal:
            continue
        except Exception as failure:
            failure.add_note(f"While sweeping {item!r}")
            failures.append(failure)
    if failures:
        raise ExceptionGroup("Some of the sweep's work failed", failures)
