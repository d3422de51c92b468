"""Time-driven work. Every job reads its state from the database and is safe to run twice."""

import logging
import threading
import time
from collections.abc import Callable
from datetime import datetime

from django.db import close_old_connections
from django.utils import timezone

from pbp.turns import deadlines

EVERY_SECONDS = 15
JOBS: list[Callable[[datetime], None]] = [
    deadlines.lapse_steps,
]

logger = logging.getLogger(__name__)


def once(now: datetime | None = None) -> list[str]:
    """Run every job, whatever the others do. Gives the names of those that failed."""
    failed = []
    for job in JOBS:
        try:
            job(now or timezone.now())
        except Exception:
            logger.exception("The sweep's job %s failed", job.__name__)
            failed.append(job.__name__)
    return failed


def start() -> None:
    def forever() -> None:
        while True:
            once()
            close_old_connections()
            time.sleep(EVERY_SECONDS)

    threading.Thread(target=forever, name="sweep", daemon=True).start()
