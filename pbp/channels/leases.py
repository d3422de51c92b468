"""Leasing a mailbox, a queued mail, a webhook or a device to one sweep at a time, with back-off."""

from datetime import datetime, timedelta
from typing import Any

from django.core.exceptions import ObjectDoesNotExist
from django.db.models import Q, QuerySet
from django.utils import timezone

from pbp.notices.models import Outlet

LEASE = timedelta(minutes=10)  # a sweep that dies holds its outlet no longer than this
LONGEST_PAUSE = timedelta(hours=1)


def latest(now: datetime) -> datetime:
    """The sweep's time, or the clock's if the sweep has been running a while."""
    return max(now, timezone.now())


def due(now: datetime) -> Q:
    """Nothing waits longer than LONGEST_PAUSE, so a time well past that came from a wrong clock."""
    return Q(not_before__lte=now) | Q(not_before__gt=latest(now) + 2 * LONGEST_PAUSE)


def row(outlet: Outlet) -> QuerySet[Any]:
    return type(outlet)._default_manager.filter(pk=outlet.pk)


def claim(outlet: Outlet, now: datetime) -> bool:
    """Whether this sweep may send. If so, the outlet is as the last sweep left it."""
    if not row(outlet).filter(due(now)).update(not_before=latest(now) + LEASE):
        return False
    try:
        outlet.refresh_from_db()
    except ObjectDoesNotExist:
        return False
    return True


def release(outlet: Outlet, not_before: datetime, **more: object) -> None:
    row(outlet).update(not_before=not_before, failures=0, **more)


def pause(outlet: Outlet, until: datetime) -> None:
    """For a failure that is not the outlet's own, and so is not counted."""
    row(outlet).update(not_before=until)


def back_off(
    outlet: Outlet, now: datetime, longest: timedelta = LONGEST_PAUSE, **more: object
) -> None:
    wait = min(timedelta(minutes=2 ** min(outlet.failures, 16)), longest)
    row(outlet).update(not_before=latest(now) + wait, failures=outlet.failures + 1, **more)
