"""Noticing that the site was down or that its clock was changed, and making up for it once."""

from __future__ import annotations

import logging
from contextlib import suppress
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from games.refusal import Refusal
from pbp.actions.turns import shifting, stored_times
from pbp.actions.turns.shifting import NONE, SLACK, Gap
from pbp.campaigns.models import Event
from pbp.ledger import Submission
from pbp.upkeep.models import Heartbeat

EVERY = timedelta(minutes=1)  # each is a write to the disk
STEADY = timedelta(minutes=30)  # of frequent ticks, after which rare ones are no longer expected

logger = logging.getLogger(__name__)


def beat(*, ticking: bool = False) -> datetime:
    """Gives the time by which to sweep: a later one might lie beyond a sleep or a jump.

    `ticking` is for `pbp tick`, whose usual wait between runs is not downtime.
    """
    now = timezone.now()
    if Heartbeat.objects.filter(at__range=(now - EVERY, now)).exists():
        return now
    # One transaction, so that neither a crash nor a second process gives the time back twice.
    with transaction.atomic():
        heart, first = Heartbeat.objects.select_for_update().get_or_create(
            pk=1, defaults={"at": now}
        )
        now = timezone.now()
        newest = Event.objects.aggregate(last=Max("pk"))["last"] or 0
        lost = _lost(heart, now, ticking=ticking)
        ahead = Event.objects.filter(pk__gt=heart.last_event, at__gt=now + SLACK)
        if lost or (not first and ahead.exists()):
            _make_up(Gap(heart.at, lost, heart.last_event), now)
        heart.at, heart.last_event = now, newest
        heart.save()
    return now


def _lost(heart: Heartbeat, now: datetime, *, ticking: bool) -> timedelta:
    """Two long waits in a row show how often cron runs, and only what exceeds that is lost."""
    gap = now - heart.at
    if not ticking or gap < -SLACK or (heart.gap_ended and heart.at - heart.gap_ended > STEADY):
        heart.gaps, heart.gap_ended = [], None
    if gap > SLACK and ticking:
        usual = timedelta(seconds=min(heart.gaps)) if len(heart.gaps) == 2 else NONE
        heart.gaps, heart.gap_ended = [*heart.gaps[-1:], gap.total_seconds()], now
        gap = max(gap - usual, NONE)
    return gap if abs(gap) > SLACK else NONE


def _make_up(gap: Gap, now: datetime) -> None:
    for campaign in shifting.running_since(min(gap.began, now)).order_by("pk"):
        with suppress(Refusal):
            shifting.shift_deadlines(Submission(campaign, at=now), gap)
    if gap.lost > NONE:
        stored_times.after_gap(gap)
        logger.warning("No sweep had run since %s. Deadlines got that time back", _utc(gap.began))
    else:
        stored_times.after_going_back(gap, now)
        logger.warning("The clock went back to %s. Deadlines went back with it", _utc(now))


def _utc(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M} UTC"
