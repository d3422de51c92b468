"""Waking this process's mail sender before its next turn."""

import threading

MAIL = threading.Event()


def wake_mail() -> None:
    """Call it once the mail is committed. With no sweep in this process, it does nothing."""
    MAIL.set()
