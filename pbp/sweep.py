"""Time-driven work. Every job reads its state from the database and is safe to run twice."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import partial

from django.conf import settings
from django.db import close_old_connections, connection
from django.utils import timezone

from pbp.actions.campaigns import missing_games
from pbp.actions.imports import jobs as imports
from pbp.actions.post_polls import closing
from pbp.actions.scheduling import sending
from pbp.actions.seats import expiry
from pbp.actions.turns import absences, deadlines, heartbeat, shifting
from pbp.channels import on_site
from pbp.channels.protocol import sender
from pbp.channels.registry import CHANNELS
from pbp.transfer import nightly
from pbp.transfer.old_games.working import work_on_imports
from pbp.writing import file_sizes

EVERY_SECONDS = 15
Job = Callable[[datetime], None]
JOBS: list[Job] = [
    missing_games.note_games,
    shifting.pull_in_deadlines,
    expiry.shorten_invitations,
    absences.note_absences,
    deadlines.lapse_steps,
    deadlines.end_asks,
    closing.end_post_polls,
    sending.send_scheduled_posts,
    on_site.update_notices,
]
# These wait on other machines or take minutes, so each gets a thread, and perhaps a way to wake it.
_WAKES: dict[Job, threading.Event | None] = {
    **{sender(channel): channel.wake for channel in CHANNELS},
    file_sizes.measure_uploads: None,
    work_on_imports: imports.WAKE,
}
SENDERS: list[Job] = list(_WAKES)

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


def tick(*, side_by_side: bool = False) -> list[str]:
    """One whole sweep. `pbp tick` runs the senders side by side, so that none waits for another."""
    failed = once(heartbeat.beat(ticking=True), JOBS)
    if not side_by_side:
        return failed + once(jobs=SENDERS)

    def send(job: Job) -> None:
        try:
            failed.extend(once(jobs=[job]))
        finally:
            connection.close()

    # Not a pool, whose threads would outlast a Ctrl+C.
    threads = [threading.Thread(target=send, args=[job], daemon=True) for job in SENDERS]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    return failed


def _in_step_with_the_clock() -> None:
    """Nothing lapses unless the heartbeat was stored, and so any lost time was given back."""
    once(heartbeat.beat(), JOBS)


def keep_doing(
    work: Callable[[], object], wake: threading.Event | None = None, *, wait: bool = False
) -> None:
    """On a thread of its own, which no failure ends."""
    alarm = wake or threading.Event()

    def forever() -> None:
        if wait:
            alarm.wait(EVERY_SECONDS)
        while True:
            alarm.clear()
            for step in (close_old_connections, work):
                try:
                    step()
                except BaseException:  # even a library's `sys.exit`
                    with suppress(Exception):  # out of memory, logging may fail too
                        logger.exception("The sweep failed, and will be tried again")
            alarm.wait(EVERY_SECONDS)

    threading.Thread(target=forever, name="sweep", daemon=True).start()


def start() -> None:
    try:
        heartbeat.beat()  # before any page shows a deadline that is about to move
    except Exception:  # on a full disk, people can still read
        logger.exception("The heartbeat could not be stored")
    keep_doing(_in_step_with_the_clock)
    for job in SENDERS:
        keep_doing(partial(once, jobs=[job]), _WAKES.get(job))
    if settings.NIGHTLY_BACKUPS:
        keep_doing(nightly.back_up_if_due, wait=True)  # a start is busy enough
