"""Doing the work of imports: as a job of the sweep, and for `pbp import-posts`."""

from __future__ import annotations

import logging
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from django.db import InterfaceError, OperationalError
from django.db.models import Value
from django.utils import timezone

from games.refusal import Refusal
from pbp import files
from pbp.actions.imports import jobs, ties
from pbp.campaigns.models import Campaign, Seat
from pbp.imports.models import Import, ImportedName, Job
from pbp.jobs import REST_SECONDS, for_each
from pbp.keys import long_key
from pbp.ledger import Submission
from pbp.other_sites import reading
from pbp.transfer.old_games import leases, preview, staging, storing, tidying, unpacking
from pbp.transfer.old_games.leases import Lease
from pbp.transfer.old_games.preview import Preview
from pbp.transfer.old_games.staging import Report, Staged
from pbp.transfer.progress import Say, silence

MOST_ATTEMPTS = 3  # so that files which kill the process do not do so for ever
FAILED = "Something failed on the server. If trying again does not help, tell the site’s host."
NO_ROOM = "The site could not unpack the files, and its disk may be full. Tell its host."
_JOB, _NAMES = 0, 1

logger = logging.getLogger(__name__)


def work_on_imports(now: datetime) -> None:
    """A job of the sweep, which costs one query when there is nothing to do."""
    unpacking.clear_old_scratch()
    waiting = Job.objects.filter(leases.due(now)).values_list("campaign", Value(_JOB))
    names = ImportedName.objects.filter(applied=False)
    both = waiting.union(names.values_list("part_of__campaign", Value(_NAMES)))
    for_each(sorted(both), lambda row: _attend(row[0], row[1], now))


def _attend(campaign_id: int, kind: int, now: datetime) -> None:
    if (campaign := Campaign.objects.filter(pk=campaign_id).first()) is None:
        return
    if kind == _NAMES:
        while ties.apply_some(Submission(campaign)).result:
            time.sleep(REST_SECONDS)
        return
    with jobs.locked(campaign) as job:
        if job and job.waits_for_gm and Job.objects.filter(leases.due(now), pk=job.pk).exists():
            jobs.give_up(job)
    go_on(campaign, now)


def go_on(campaign: Campaign, now: datetime, say: Say = silence) -> None:
    """Until the campaign's job ends, or waits for a GM, or is another process's."""
    while lease := Lease.claim(campaign, now, say):
        with _stopping_on_failure(lease):
            if lease.job.attempts > MOST_ATTEMPTS:
                raise Refusal(FAILED)
            _STEPS[lease.job.state](lease)


@contextmanager
def _stopping_on_failure(lease: Lease) -> Iterator[None]:
    try:
        yield
    except jobs.Taken:
        pass
    except (files.Unavailable, OperationalError, InterfaceError) as passing:
        # It is tried again when the lease runs out.
        raise RuntimeError(f"An import could not go on: {passing}") from passing
    except Refusal as refusal:
        lease.stop(refusal.message)
    except Exception as error:
        logger.exception("An import into %s failed", lease.job.campaign.slug)
        lease.stop(NO_ROOM if isinstance(error, (OSError, sqlite3.OperationalError)) else FAILED)


@contextmanager
def _staged(
    campaign: Campaign,
    given: Sequence[tuple[str, Path]],
    zone: str,
    scratch: Path,
    report: Report,
    *,
    keep_pictures: bool,
) -> Iterator[Staged]:
    (scratch / "read").mkdir()
    records = reading.read(given, ZoneInfo(zone), scratch / "read")
    with staging.staged(campaign, records, scratch, report, keep_pictures=keep_pictures) as staged:
        yield staged


@contextmanager
def _upload(lease: Lease, *, keep_pictures: bool) -> Iterator[Staged]:
    """Read afresh for each step, since the last may have run on another machine."""
    job, report = lease.job, lease.report
    with unpacking.scratch(job.key) as scratch:
        with files.patiently():
            given = unpacking.unpack(job, scratch, report)
        with _staged(
            job.campaign, given, job.zone, scratch, report, keep_pictures=keep_pictures
        ) as staged:
            yield staged


def _read(lease: Lease) -> None:
    with _upload(lease, keep_pictures=False) as staged:
        found = preview.of(lease.job.campaign, staged)
    with jobs.locked(lease.job.campaign) as job:
        if job and job.worker == lease.job.worker:
            job.preview = found.stored()
            jobs.hand_on(job, Job.State.READY)


def _store(lease: Lease) -> None:
    with _upload(lease, keep_pictures=True) as staged:
        storing.store(lease, staged)


_STEPS: dict[str, Callable[[Lease], None]] = {
    Job.State.READING: _read,
    Job.State.STORING: _store,
    Job.State.ORDERING: tidying.put_in_order,
    Job.State.REMOVING: tidying.remove,
}


def from_disk(
    gm: Seat,
    given: Sequence[tuple[str, Path]],
    zone: str,
    show: Callable[[Preview], None],
    say: Say,
    *,
    dry_run: bool,
) -> Import | None:
    """For the command, which has the files. Gives what it imported, if anything."""
    campaign, key = gm.campaign, long_key()
    with (
        unpacking.scratch(key) as scratch,
        _staged(campaign, given, zone, scratch, _saying(say), keep_pictures=not dry_run) as staged,
    ):
        found = preview.of(campaign, staged)
        show(found)
        if dry_run or not found.new:
            return None
        now = timezone.now()
        columns = {"key": key, "worker": key, "due": now + leases.LEASE, "preview": found.stored()}
        jobs.confirm_for_command(Submission(campaign, gm, at=now), columns)
        lease = Lease(Job.objects.get(campaign=campaign), say)
        try:
            storing.store(lease, staged)
        except jobs.Taken:
            raise Refusal("A GM stopped the import. What was added so far stays.") from None
        finally:  # even after Ctrl-C, what was added is put in order
            with suppress(OperationalError, InterfaceError):  # or else the sweep does it
                jobs.discard(campaign, key, stored=True)
                go_on(campaign, timezone.now(), say)
    return Import.objects.filter(pk=lease.job.target_id or 0).first()


def _saying(say: Say) -> Report:
    last = time.monotonic()

    def report(doing: str, done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last > 5:
            last = time.monotonic()
            say(f"{doing}: {100 * done // max(total, 1)}%")

    return report
