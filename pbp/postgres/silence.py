"""Time limits on a server that says nothing. psycopg has one only for connecting."""

import math
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import psycopg

DOUBT = 2  # seconds without an answer before the server is suspected
_TICK = 0.2


@dataclass(eq=False)
class _Wait:
    connection: psycopg.Connection[Any]
    ends: float
    doubted: float
    alive: Callable[[], bool] | None
    cut: bool = False


class _Watchdog:
    def __init__(self) -> None:
        self._waits: set[_Wait] = set()
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None

    @contextmanager
    def limit(
        self,
        connection: psycopg.Connection[Any],
        seconds: float,
        alive: Callable[[], bool] | None = None,
    ) -> Iterator[None]:
        """Cut the connection after `seconds`, or as soon as `alive` says that the server is not."""
        now = time.monotonic()
        wait = _Wait(connection, now + seconds, now + DOUBT, alive)
        with self._lock:
            self._waits.add(wait)
            if not (self._thread and self._thread.is_alive()):  # a fork leaves threads behind
                self._thread = threading.Thread(target=self._watch, name="database", daemon=True)
                self._thread.start()
        try:
            yield
        except Exception as error:
            if wait.cut:
                raise psycopg.OperationalError("the server did not answer in time") from error
            raise
        finally:
            with self._lock:
                self._waits.discard(wait)

    def _watch(self) -> None:
        while True:
            time.sleep(_TICK)
            with self._lock:
                waits = list(self._waits)
            for wait in waits:
                if time.monotonic() >= wait.ends:
                    self._cut(wait)
                elif wait.alive and time.monotonic() >= wait.doubted:
                    wait.doubted = math.inf
                    threading.Thread(target=self._ask, args=[wait], daemon=True).start()

    def _ask(self, wait: _Wait) -> None:
        if wait.alive and wait.alive():
            wait.doubted = time.monotonic() + DOUBT
        else:
            self._cut(wait)

    def _cut(self, wait: _Wait) -> None:
        """Closing would pull the socket from under the waiting thread. A shutdown wakes it."""
        with self._lock, suppress(OSError, psycopg.Error):
            if wait in self._waits:
                wait.cut = True
                borrowed = socket.socket(fileno=wait.connection.fileno())
                try:
                    borrowed.shutdown(socket.SHUT_RDWR)
                finally:
                    borrowed.detach()


class _Outage:
    """While the server is silent, one thread at a time waits for it, and the others fail fast."""

    def __init__(self) -> None:
        self.silent = False
        self._next_try = 0.0
        self._turn = threading.Lock()

    @contextmanager
    def connecting(self) -> Iterator[None]:
        if not self.silent:
            with self._noting():
                yield
        elif time.monotonic() >= self._next_try and self._turn.acquire(timeout=0.1):
            try:
                with self._noting():
                    yield
            finally:
                self._turn.release()
        else:
            raise psycopg.OperationalError("the server did not answer a moment ago")

    @contextmanager
    def _noting(self) -> Iterator[None]:
        began = time.monotonic()
        try:
            yield
        except psycopg.Error:
            # A quick refusal holds no thread, so each request may find out for itself.
            self._next_try = time.monotonic() + 1
            self.silent = time.monotonic() - began > DOUBT / 2
            raise
        self.silent = False


limit = _Watchdog().limit
outage = _Outage()
