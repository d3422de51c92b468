"""Leasing a mailbox or a webhook to one sweep at a time, with back-off after a failure."""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from pbp.notices.models import Outlet

LEASE = timedelta(minutes=10)  # a sweep that dies holds its outlet no longer than this
LONGEST_PAUSE = timedelta(hours=1)


def row(outlet: Outlet) -> QuerySet[Any]:
    return type(outlet)._default_manager.filter(pk=outlet.pk)


def claim(outlet: Outlet, now: datetime) -> bool:
    """Whether this sweep may send. If so, the outlet is as the last sweep left it."""
    until = max(now, timezone.now()) + LEASE
    if not row(outlet).filter(not_before__lte=now).update(not_before=until):
        return False
    outlet.refresh_from_db()
    return True


def release(outlet: Outlet, not_before: datetime, **more: object) -> None:
    row(outlet).update(not_before=not_before, failures=0, **more)


def back_off(
    outlet: Outlet, now: datetime, longest: timedelta = LONGEST_PAUSE, **more: object
) -> None:
    pause = min(timedelta(minutes=2 ** min(outlet.failures, 16)), longest)
    row(outlet).update(not_before=now + pause, failures=outlet.failures + 1, **more)
