"""Acting on deadlines that have passed, and restarting them after a pause, a lock or a claim."""

from __future__ import annotations

from datetime import datetime, timedelta

from django.db.models import Q

from pbp import audience
from pbp.actions.play import moves, record
from pbp.actions.turns import asking
from pbp.campaigns.models import Seat, running_campaign
from pbp.jobs import for_each
from pbp.ledger import Act, Submission
from pbp.play.models import Procedure, Wait
from pbp.polls.models import PostPoll
from pbp.threads.models import Post, Thread


def lapse_steps(now: datetime) -> None:
    due = Procedure.objects.filter(running_campaign(), open=True, overdue=False, deadline__lte=now)
    for_each(
        due.select_related("campaign").order_by("deadline", "number"),
        lambda row: moves.lapse(Submission(row.campaign, at=now), row),
    )


def end_asks(now: datetime) -> None:
    asks = Wait.objects.filter(vote=False)
    due = asks.filter(running_campaign(), deadline__lte=now)
    # An ask stays open for a player who is still to claim their seat.
    held = asks.filter(post__isnull=False, seat__isnull=False, seat__user=None)
    posts = Post.objects.filter(pk__in=due.values("post")).exclude(pk__in=held.values("post"))
    for_each(
        posts.select_related("thread__campaign"),
        lambda post: asking.end_ask(Submission(post.thread.campaign, at=now), post),
    )


def restart_in(act: Act, thread: Thread) -> None:
    """When a thread is unlocked, its players get their full time again."""
    fresh = act.now + timedelta(hours=act.campaign.pace)
    thread.procedures.filter(open=True).update(deadline=fresh, overdue=False)


def restart_for(act: Act, seat: Seat, *, first_gm: bool = False) -> None:
    """Whoever claims a seat gets their full time, and a notice, for all that awaits it."""
    fresh = act.now + timedelta(hours=act.campaign.pace)
    waits = Wait.objects.filter(campaign=act.campaign)
    theirs = waits.filter(Q(seat=seat) | Q(seat=None) if first_gm else Q(seat=seat))
    steps = Procedure.objects.filter(pk__in=theirs.values("procedure"))
    steps.update(deadline=fresh, overdue=False)
    waits.filter(post__in=theirs.values("post"), deadline__lt=fresh).update(deadline=fresh)
    polls = PostPoll.objects.filter(post__in=theirs.values("post"), deadline__lt=fresh)
    polls.update(deadline=fresh)
    theirs.filter(answered=audience.NOBODY).update(announced=False, reminded=False)


def restart(act: Act) -> None:
    """When a campaign resumes, everyone who is awaited gets their full time again."""
    fresh = act.now + timedelta(hours=act.campaign.pace)
    Procedure.objects.filter(campaign=act.campaign, open=True).update(deadline=fresh, overdue=False)
    asks = Wait.objects.filter(campaign=act.campaign, post__isnull=False, deadline__lt=fresh)
    asks.filter(answered=audience.NOBODY).update(reminded=False)
    asks.update(deadline=fresh)
    PostPoll.objects.filter(campaign=act.campaign, deadline__lt=fresh).update(deadline=fresh)
    record.refresh(act)
    act.noticed_by()
