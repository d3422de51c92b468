"""A limit on a whole exchange. A socket's own timeout starts again with each byte that drips in."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress


@contextmanager
def time_limit(connection: socket.socket, seconds: float) -> Iterator[None]:
    """Raises TimeoutError, in place of whatever was made of a half-read answer."""
    expired = threading.Event()

    def hang_up() -> None:
        expired.set()
        with suppress(OSError):
            connection.shutdown(socket.SHUT_RDWR)

    timer = threading.Timer(seconds, hang_up)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        if expired.is_set():
            raise TimeoutError(f"no whole answer in {seconds:g} seconds")
