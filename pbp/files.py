"""Stored uploads. They may be in a bucket, so never touch one while holding a database lock."""

import atexit
import logging
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import sleep

from django.core.files.storage import default_storage

from games.refusal import Refusal

MOST_WAITING = 10  # requests, on a bucket; `pbp serve` has more threads
_log = logging.getLogger(__name__)
_RETRY_SECONDS = 30
_LAST_CHANCE_SECONDS = 5

patient = ContextVar("patient", default=False)


class Unavailable(Refusal):
    """The bucket failed. Its `cause` is for the host, and no visitor is shown it."""

    def __init__(self, cause: str) -> None:
        self.cause = f"The bucket for uploads could not be used: {cause.rstrip('.')}."
        visitors = "The site cannot reach its store of pictures and PDFs. Try again in a minute."
        super().__init__(self.cause if patient.get() else visitors)


class Forbidden(Unavailable):
    """What S3 also says of a file that is missing, to a key that may not list the bucket."""


@contextmanager
def patiently() -> Iterator[None]:
    """For a host's command, which can wait longer than a request, and is told a fault's cause."""
    token = patient.set(True)
    try:
        yield
    finally:
        patient.reset(token)


def in_bucket() -> bool:
    return hasattr(default_storage, "bucket_name")


def exists(name: str) -> bool:
    """Also shows that a bucket answers, before work that could not be refused half way."""
    return default_storage.exists(name)


def read(name: str) -> bytes:
    """For showing it: empty if it is missing."""
    try:
        with default_storage.open(name) as file:
            return bytes(file.read())
    except (FileNotFoundError, Forbidden):
        return b""


class _Unwanted:
    """Deletes from the bucket in the background, and keeps trying while the process lives."""

    def __init__(self) -> None:
        self._names: deque[str] = deque()
        self._changed = threading.Condition()
        self._thread = threading.Thread(target=self._work, name="unwanted", daemon=True)

    def add(self, name: str) -> None:
        with self._changed:
            self._names.append(name)
            self._changed.notify_all()
            if self._thread.ident is None:
                self._thread.start()
                atexit.register(self._finish)

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._names)
            try:
                with patiently():
                    default_storage.delete(self._names[0])
            except Unavailable as fault:
                _log.warning("%s is not deleted yet. %s", self._names[0], fault.cause)
                self._names.rotate(-1)
                sleep(_RETRY_SECONDS)
            else:
                with self._changed:
                    self._names.popleft()
                    self._changed.notify_all()

    def _finish(self) -> None:
        with self._changed:
            if not self._changed.wait_for(lambda: not self._names, _LAST_CHANCE_SECONDS):
                _log.warning("Left in the bucket, and no longer used: %s", " ".join(self._names))


_unwanted = _Unwanted()


def discard(name: str) -> None:
    """Deletes a file that no row names. A campaign may have thousands, so no bucket is awaited."""
    if in_bucket():
        _unwanted.add(name)
    else:
        default_storage.delete(name)
