"""Starting, confirming and giving up an import. `transfer/old_games/` does the work."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from games.refusal import Refusal
from pbp import audience, ledger
from pbp.campaigns.models import Campaign
from pbp.campaigns.verbs import Verb
from pbp.imports.models import Import, Job, discard_pieces
from pbp.ledger import Act
from pbp.limits import quota
from pbp.queries.imports import posts_in_words
from pbp.queries.ledger_rows import locked_campaign

KEPT = timedelta(days=1)  # a job that waits for a GM
BUSY = "This campaign has another import under way. Let it finish, or discard it."
GONE = "That import is no longer waiting. This page shows how things stand now."
WAKE = threading.Event()  # this process's sweep, before its next turn


class Taken(Exception):
    """A worker's job was given up, or its lease has passed to another."""


@contextmanager
def locked(campaign: Campaign) -> Iterator[Job | None]:
    """The campaign's job, for a change that is nothing to the game and so makes no event."""
    with transaction.atomic():
        list(locked_campaign(campaign))
        yield Job.objects.filter(campaign=campaign).first()


def hold(job: Job) -> None:
    """Under the campaign's lock, before each of a worker's changes."""
    if not Job.objects.filter(pk=job.pk, worker=job.worker).update(attempts=0):
        raise Taken


def hand_on(job: Job, state: str, trouble: str = "") -> None:
    """End any lease, and leave it to a GM or to the next sweep."""
    job.state, job.trouble, job.worker, job.attempts = state, trouble, "", 0
    job.doing, job.percent = "", 0
    job.due = timezone.now() + (KEPT if job.waits_for_gm else timedelta())
    job.save()
    if not job.waits_for_gm:
        transaction.on_commit(WAKE.set)


def _named(act: Act, key: str) -> Job:
    if job := Job.objects.filter(campaign=act.campaign, key=key).first():
        return job
    raise Refusal(GONE)


@ledger.records(Verb.IMPORT_POSTS, gm=True)
def confirm(act: Act, key: str, *, checked: bool = False) -> None:
    job = _named(act, key)
    if job.state != Job.State.READY:
        raise Refusal(GONE)
    job.checked = checked
    _begin(act, job)
    hand_on(job, Job.State.STORING)


@ledger.records(Verb.IMPORT_BY_COMMAND, gm=True)
def confirm_for_command(act: Act, prepared: dict[str, object]) -> None:
    """The command has the files, so it keeps the lease. `prepared` holds the job's columns."""
    if earlier := Job.objects.filter(campaign=act.campaign).first():
        # An earlier command that was killed, and can only be run again.
        if earlier.files or earlier.state != Job.State.STORING or _leased(earlier, act):
            raise Refusal(BUSY)
        earlier.delete()
    job = Job(campaign=act.campaign, state=Job.State.STORING, **prepared)
    _begin(act, job)
    job.save()


def _leased(job: Job, act: Act) -> bool:
    return bool(job.worker) and job.due > act.now


def _begin(act: Act, job: Job) -> None:
    preview = job.preview
    if not preview["new"]:
        raise Refusal("Every post in those files is here already.")
    uploaded = job.size if job.seat_id == act.seat.pk else 0  # which makes way for its posts
    quota.check_room(act.seat.user_id, preview["text_bytes"] - uploaded)
    job.seat, job.preview = act.seat, {}
    job.target = Import.objects.create(
        campaign=act.campaign, seat=act.seat, created=act.now, sites=preview["sites"]
    )
    act.noticed_by(audience.GMS)
    act.done(f"Began to import {posts_in_words(preview['new'])} from {preview['sites']}", job.key)


def try_again(campaign: Campaign, key: str) -> None:
    with locked(campaign) as job:
        if job and job.key == key and job.trouble:
            hand_on(job, job.state)


def discard(campaign: Campaign, key: str, *, stored: bool) -> None:
    """`stored` is whether the page that asks knew that it had been confirmed."""
    with locked(campaign) as job:
        if job and job.key == key:
            if stored != (job.target_id is not None):
                raise Refusal(GONE)
            give_up(job)


def give_up(job: Job) -> None:
    """What was stored stays, and is put in order. A removal is never left half done."""
    if job.target_id is None:
        job.delete()
    elif job.state == Job.State.STORING:
        stop_storing(job)
    elif job.trouble:
        hand_on(job, job.state)


def stop_storing(job: Job) -> None:
    discard_pieces(job)
    job.files, job.pieces, job.size = [], [], 0
    hand_on(job, Job.State.ORDERING)


@ledger.records(Verb.FINISH_IMPORT)
def finish(act: Act, job: Job, worker: str) -> None:
    if job.worker != worker or job.target is None:
        raise Taken
    target = job.target
    job.delete()
    added = f"{posts_in_words(target.length)} from {target.sites}"
    if not (target.length or target.pictures.exists()):
        target.delete()
    act.noticed_by(audience.GMS)
    act.done(f"Imported {added}" if target.whole else f"An import was stopped after {added}")
