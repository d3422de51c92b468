"""Storing uploads that came in a file."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from pbp import files


@contextmanager
def storing() -> Iterator[Callable[[str, bytes], None]]:
    """Gives a way to store files, which are taken out again if the work fails."""
    stored: list[str] = []

    def store(name: str, content: bytes) -> None:
        # Names are random, so one that is taken is the same file, in a bucket that was kept.
        if not default_storage.exists(name):
            stored.append(name)
            default_storage.save(name, ContentFile(content))

    with files.patiently():
        try:
            yield store
        except BaseException:
            with suppress(files.Unavailable):  # the first fault is the one to tell
                for name in stored:
                    default_storage.delete(name)
            raise
