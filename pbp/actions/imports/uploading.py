"""Receiving an import's files, a piece at a time, into the storage that all processes share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from games.refusal import Refusal
from pbp import files
from pbp.actions.imports import jobs
from pbp.campaigns.models import Campaign, Seat
from pbp.imports.models import PIECES, Job
from pbp.keys import long_key
from pbp.limits import quota, rates

PIECE_BYTES = 4 * 1024**2  # a bucket must take one within a request's few seconds
MOST_BYTES = 1024**3
MOST_FILES = 20_000
LONGEST_PATH = 400


class Listed(NamedTuple):
    path: str  # with a `/` after each folder
    size: int
    changed: int = 0  # when, in milliseconds since 1970


def _check(listed: Sequence[Listed]) -> None:
    size = sum(each.size for each in listed)
    if not size:
        raise Refusal("That is empty." if listed else "Choose the files to import.")
    if size > MOST_BYTES:
        raise Refusal(f"An import can be 1 GB, and this is {quota.in_mb(size)}. Bring it in parts.")
    if len(listed) > MOST_FILES:
        raise Refusal(f"The limit is {MOST_FILES:,} files. Make a ZIP of them, and choose that.")
    if any(len(each.path) > LONGEST_PATH for each in listed):
        raise Refusal(f"A file’s name, with its folders, can be {LONGEST_PATH} characters.")


def begin(seat: Seat, listed: Sequence[Listed], zone: str) -> Job:
    """The same files again find their job as it stands, and so go on where they were cut off."""
    _check(listed)
    if seat.campaign.status == Campaign.Status.ENDED:
        raise Refusal("This campaign has ended.")
    rates.spend(seat.user_id, rates.POSTS)
    stored = [list(each) for each in listed]
    with jobs.locked(seat.campaign) as job:
        if job and job.seat_id == seat.pk and job.files == stored:
            if job.state == Job.State.SENDING:
                job.zone = zone
                jobs.hand_on(job, job.state)
            return job
        if job:
            unread = job.state == Job.State.READING and job.trouble
            if not (unread or (job.state == Job.State.SENDING and job.seat_id == seat.pk)):
                raise Refusal(jobs.BUSY)
            job.delete()
        size = sum(each.size for each in listed)
        quota.check_room(seat.user_id, size)
        job = Job(campaign=seat.campaign, seat=seat, zone=zone, files=stored, size=size)
        jobs.hand_on(job, Job.State.SENDING)
        return job


def received(job: Job) -> int:
    """In bytes."""
    return min(len(job.pieces) * PIECE_BYTES, job.size)


def add_piece(seat: Seat, key: str, start: int, content: bytes) -> Job:
    """One that is not the next is ignored: the job says which is."""
    job = _own(Job.objects.filter(campaign=seat.campaign).first(), seat, key)
    if not _wants(job, start):
        return job
    if len(content) != min(PIECE_BYTES, job.size - start):
        raise Refusal("A piece of the upload was the wrong size. Choose the files again.")
    name, kept = f"{PIECES}{long_key()}", False
    try:
        default_storage.save(name, ContentFile(content))
        with jobs.locked(seat.campaign) as found:
            job = _own(found, seat, key)
            if wanted := _wants(job, start):  # or a repeat of it came first
                job.pieces.append(name)
                whole = received(job) == job.size
                jobs.hand_on(job, Job.State.READING if whole else Job.State.SENDING)
        kept = wanted
    finally:
        if not kept:
            files.discard(name)
    return job


def _own(job: Job | None, seat: Seat, key: str) -> Job:
    if job is None or job.key != key or job.seat_id != seat.pk:
        raise Refusal("That upload has been discarded. Choose the files again.")
    return job


def _wants(job: Job, start: int) -> bool:
    return job.state == Job.State.SENDING and start == received(job)
