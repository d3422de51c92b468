"""How often one account may do each kind of thing. `PBP_RATE_LIMITS=off` lifts them all."""

from __future__ import annotations

from dataclasses import dataclass
from math import ceil

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from games.refusal import Refusal
from games.words import count
from pbp.limits.models import Window

MINUTE, HOUR, DAY = 60, 3600, 24 * 3600
_SKEW = 2  # seconds by which two servers' clocks may differ


@dataclass(frozen=True)
class Rate:
    key: str  # stored
    most: int
    seconds: int
    words: str  # what follows “The limit is 60”


POSTS = Rate("posts", 60, MINUTE, "posts a minute, counting edits and uploads")
CHANGES = Rate("changes", 300, MINUTE, "changes a minute")
WHEN_FULL = Rate("when full", 200, HOUR, "changes an hour while your storage quota is used up")
CAMPAIGNS = Rate("campaigns", 20, DAY, "new campaigns a day")
JOINING = Rate("joining", 100, DAY, "requests to join, or invitations accepted, a day")
REPORTS = Rate("reports", 100, DAY, "reports a day")


def spend(user_id: int | None, rate: Rate) -> None:
    """Count one more, or refuse it. It is taken back if the caller's transaction fails."""
    if not (user_id and settings.RATE_LIMITS):
        return
    with transaction.atomic(savepoint=False):
        window, _ = Window.objects.select_for_update().get_or_create(user_id=user_id, rate=rate.key)
        now = timezone.now().timestamp()
        # Not those from the future, which a clock that jumped forward and back leaves behind.
        recent = [at for at in window.times if now - rate.seconds < at <= now + _SKEW]
        if len(recent) < rate.most:
            Window.objects.filter(pk=window.pk).update(times=[*recent, now])
            return
    wait = _at_least(sorted(recent)[-rate.most] + rate.seconds - now)
    raise Refusal(f"The limit is {rate.most} {rate.words}. Wait {wait}, then send again.")


def _at_least(seconds: float) -> str:
    for unit, name in ((HOUR, "hour"), (MINUTE, "minute")):
        if seconds > 2 * unit:
            return count(ceil(seconds / unit), name)
    return count(ceil(seconds), "second")
