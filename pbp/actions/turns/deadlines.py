"""Acting on deadlines that have passed, and restarting them after a pause or a lock."""

from __future__ import annotations

from datetime import datetime, timedelta

from pbp import audience
from pbp.actions.play import moves, record
from pbp.actions.turns import asking
from pbp.campaigns.models import Campaign
from pbp.jobs import for_each
from pbp.ledger import Act, Submission
from pbp.play.models import Procedure, Wait
from pbp.threads.models import Post, Thread


def lapse_steps(now: datetime) -> None:
    due = Procedure.objects.filter(
        open=True, overdue=False, deadline__lte=now, campaign__status=Campaign.Status.ACTIVE
    )
    for_each(
        due.select_related("campaign").order_by("deadline", "number"),
        lambda row: moves.lapse(Submission(row.campaign, at=now), row),
    )


def end_asks(now: datetime) -> None:
    due = Wait.objects.filter(deadline__lte=now, campaign__status=Campaign.Status.ACTIVE)
    for_each(
        Post.objects.filter(pk__in=due.values("post")).select_related("thread__campaign"),
        lambda post: asking.end_ask(Submission(post.thread.campaign, at=now), post),
    )


def restart_in(act: Act, thread: Thread) -> None:
    """When a thread is unlocked, its players get their full time again."""
    fresh = act.now + timedelta(hours=act.campaign.pace)
    thread.procedures.filter(open=True).update(deadline=fresh, overdue=False)


def restart(act: Act) -> None:
    """When a campaign resumes, everyone who is awaited gets their full time again."""
    fresh = act.now + timedelta(hours=act.campaign.pace)
    Procedure.objects.filter(campaign=act.campaign, open=True).update(deadline=fresh, overdue=False)
    asks = Wait.objects.filter(campaign=act.campaign, post__isnull=False, deadline__lt=fresh)
    asks.filter(answered=audience.NOBODY).update(reminded=False)
    asks.update(deadline=fresh)
    record.refresh(act)
    act.noticed_by()
