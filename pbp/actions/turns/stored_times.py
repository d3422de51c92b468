"""Putting right what a wrong clock stamped, other than deadlines and invitations.

Posts, events and rolls keep their times: they are the record, and are ordered by id.
"""

from __future__ import annotations

from datetime import datetime, timedelta

from django.core.cache import cache
from django.db.models import F, OuterRef, Subquery

from pbp import audience
from pbp.accounts.models import User
from pbp.actions.turns.shifting import SLACK, Gap
from pbp.notices.models import Notice
from pbp.threads.models import Post, Thread
from pbp.writing.models import Draft, SheetDraft

LONG_GAP = timedelta(days=30)  # after which the sweep would clear notices that nobody could read
_INSTANT = timedelta(microseconds=1)


def after_gap(gap: Gap) -> None:
    if gap.lost >= LONG_GAP:
        unread = Notice.objects.filter(wait=None, seen=False, created__lte=gap.began + SLACK)
        unread.update(created=F("created") + gap.lost)
    # If it was the clock's going back that was wrong, threads were given too early a time.
    public = Post.objects.filter(thread=OuterRef("pk"), audience=audience.EVERYONE)
    newest = Subquery(public.order_by("-id").values("created")[:1])
    skipped = (gap.began, gap.began + gap.lost)
    Thread.objects.alias(newest=newest).filter(
        newest__range=skipped, active_at__lte=gap.began + SLACK
    ).update(active_at=newest)


def after_going_back(gap: Gap, now: datetime) -> None:
    Notice.objects.filter(created__gt=now, created__lte=gap.began).update(
        created=F("created") + gap.lost
    )
    Notice.objects.filter(created__gt=now).update(created=now)
    User.objects.filter(last_login__gt=now).update(last_login=now)
    for model, column in ((Thread, "active_at"), (Draft, "saved"), (SheetDraft, "saved")):
        rows = model.objects.filter(**{f"{column}__gt": now})
        for place, pk in enumerate(rows.order_by(f"-{column}", "-pk").values_list("pk", flat=True)):
            rows.filter(pk=pk).update(**{column: now - place * _INSTANT})  # in the same order
    cache.clear()  # its counts of failed sign-ins would lock people out until their time came
