"""Time-driven work. Every job reads its state from the database and is safe to run twice."""

import logging
import threading
import time
from collections.abc import Callable
from datetime import datetime

from django.db import close_old_connections
from django.utils import timezone

from pbp.actions.turns import absences, deadlines
from pbp.channels import discord, mail, on_site

EVERY_SECONDS = 15
Job = Callable[[datetime], None]
JOBS: list[Job] = [
    absences.note_absences,
    deadlines.lapse_steps,
    deadlines.end_asks,
    on_site.update_notices,
]
# These wait on other machines, so each gets a thread of its own.
SENDERS: list[Job] = [mail.send_mail, discord.send_to_discord]

logger = logging.getLogger(__name__)


def once(now: datetime | None = None, jobs: list[Job] | None = None) -> list[str]:
    """Run every job, whatever the others do. Gives the names of those that failed."""
    failed = []
    for job in jobs or JOBS + SENDERS:
        try:
            job(now or timezone.now())
        except Exception:
            logger.exception("The sweep's job %s failed", job.__name__)
            failed.append(job.__name__)
    return failed


def start() -> None:
    def forever(jobs: list[Job]) -> None:
        while True:
            once(jobs=jobs)
            close_old_connections()
            time.sleep(EVERY_SECONDS)

    for jobs in (JOBS, *([sender] for sender in SENDERS)):
        threading.Thread(target=forever, args=[jobs], name="sweep", daemon=True).start()
