"""Calling other machines so that a slow one keeps no other call waiting for long.

Calls go one after another while they are quick. Only the caller's thread uses the database.
"""

from __future__ import annotations

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from typing import Any, Generic, TypeVar

from pbp.jobs import for_each

T = TypeVar("T")
SLOW_SECONDS = 2.0  # a call that has taken this long is not waited for
_GLANCE_SECONDS = 0.1


@dataclass(eq=False, repr=False)
class Errand(Generic[T]):
    call: Callable[[], T]  # on a thread of its own
    record: Callable[[T], object]


def run(
    find: Callable[[], Iterable[T]],
    prepare: Callable[[T], Errand[Any] | None],
    *,
    most_at_once: int,
    more: threading.Event | None = None,
) -> None:
    """Ends when all have ended. If `more` is set meanwhile, it looks for work again."""
    waiting = deque(find())
    began: dict[Errand[Any], float] = {}
    ended: SimpleQueue[tuple[Errand[Any], Future[Any]]] = SimpleQueue()

    def call(errand: Errand[Any]) -> None:
        answer: Future[Any] = Future()
        try:
            answer.set_result(errand.call())
        except BaseException as error:
            answer.set_exception(error)
        ended.put((errand, answer))

    def start_next() -> None:
        if errand := prepare(waiting.popleft()):
            # Not a pool, whose threads would keep a server from stopping.
            threading.Thread(target=call, args=[errand], name="errand", daemon=True).start()
            began[errand] = time.monotonic()

    def record_next() -> None:
        try:
            errand, answer = ended.get(timeout=_GLANCE_SECONDS)
        except Empty:
            if more and more.is_set() and not waiting:
                more.clear()
                waiting.extend(find())
            return
        del began[errand]
        errand.record(answer.result())

    def steps() -> Iterator[Callable[[], None]]:
        while waiting or began:
            slow = any(time.monotonic() - at >= SLOW_SECONDS for at in began.values())
            room = not began or (slow and len(began) < most_at_once and ended.empty())
            yield start_next if waiting and room else record_next

    for_each(steps(), lambda step: step())
