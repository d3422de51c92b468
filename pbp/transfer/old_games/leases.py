"""One process's turn at a job. If the process dies, the lease runs out and another goes on."""

from __future__ import annotations

import gc
import time
from datetime import datetime, timedelta

from django.db.models import F, Q
from django.utils import timezone

from pbp.actions.imports import jobs
from pbp.actions.imports.storing import Turn
from pbp.campaigns.models import Campaign
from pbp.imports.models import Job
from pbp.jobs import REST_SECONDS
from pbp.keys import long_key
from pbp.ledger import Submission
from pbp.transfer.progress import Say, silence

LEASE = timedelta(minutes=2)  # longer than a picture may take to decode
RENEW_SECONDS = 1
HELD_SECONDS = 0.2  # of holding the database's lock, before others get a turn at it


def due(now: datetime) -> Q:
    """A time further off than a job ever waits came from a wrong clock."""
    latest = max(now, timezone.now())
    never = Q(due__gt=latest + 2 * jobs.KEPT) | Q(due__gt=latest + 2 * LEASE) & ~Q(worker="")
    return Q(due__lte=latest) | never


class Lease:
    def __init__(self, job: Job, say: Say = silence) -> None:
        self.job, self.by, self._say = job, Submission(job.campaign), say
        self._renewed = self._rested = time.monotonic()
        self._said = ("", 0)

    @classmethod
    def claim(cls, campaign: Campaign, now: datetime, say: Say = silence) -> Lease | None:
        worker = long_key()
        own = Job.objects.filter(campaign=campaign)
        free = own.filter(due(now), trouble="").exclude(state__in=Job.WAITING)
        free.update(worker=worker, due=timezone.now() + LEASE, attempts=F("attempts") + 1)
        job = own.filter(worker=worker).select_related("campaign").first()
        return cls(job, say) if job else None

    @property
    def turn(self) -> Turn:
        if self.job.target is None:
            raise RuntimeError(f"{self.job} has no import")
        return Turn(self.job, self.job.target)

    def report(self, doing: str, done: int, total: int) -> None:
        """Call it often. It raises `Taken` once the job is no longer this process's."""
        time.sleep(0)  # or a request's thread waits 5 ms for the interpreter after every query
        if time.monotonic() - self._renewed < RENEW_SECONDS:
            return
        gc.collect()  # the server seldom does, and an import leaves much behind
        self._renewed, percent = time.monotonic(), min(100, 100 * done // max(total, 1))
        mine = Job.objects.filter(pk=self.job.pk, worker=self.job.worker)
        if not mine.update(due=timezone.now() + LEASE, doing=doing, percent=percent):
            raise jobs.Taken
        if self._said != (doing, percent // 10):
            self._said = (doing, percent // 10)
            self._say(f"{doing}: {percent}%")

    def rest(self, *, already: bool = False) -> None:
        """Between batches. See `pbp/jobs.py`."""
        if already:
            self._rested = time.monotonic()
        if time.monotonic() - self._rested > HELD_SECONDS:
            time.sleep(REST_SECONDS)
            self._rested = time.monotonic()

    def stop(self, trouble: str) -> None:
        """Until a GM says to try again."""
        with jobs.locked(self.job.campaign) as job:
            if job and job.worker == self.job.worker:
                jobs.hand_on(job, job.state, trouble)
