"""Moving a campaign's deadlines after the site was down, or its clock was changed."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from games.dice.roll import plural
from games.refusal import Refusal
from pbp import audience, ledger
from pbp.campaigns.models import Campaign
from pbp.campaigns.verbs import Verb
from pbp.jobs import for_each
from pbp.ledger import Act, Submission
from pbp.notices.models import Notice
from pbp.play.models import Procedure, Wait
from pbp.polls.models import PostPoll

SLACK = timedelta(minutes=7)  # a restart, or two clocks' difference; no usual step of cron's
SPANS = [timedelta(hours=hours) for hours in Campaign.Pace.values]  # an ask's choices too
LONGEST = max(SPANS)
NONE = timedelta()


@dataclass(frozen=True)
class Gap:
    """What has happened since the last heartbeat."""

    began: datetime
    lost: timedelta  # below zero if the clock went back
    last_event: int  # later ones came after that heartbeat


def running_since(moment: datetime) -> QuerySet[Campaign]:
    """The campaigns in play that have a deadline after that. A pause ends with fresh deadlines."""
    steps = Procedure.objects.filter(open=True, deadline__gt=moment).values("campaign")
    asks = Wait.objects.filter(deadline__gt=moment).values("campaign")
    polls = PostPoll.objects.filter(deadline__gt=moment).values("campaign")
    timed = Q(pk__in=steps) | Q(pk__in=asks) | Q(pk__in=polls)
    return Campaign.objects.filter(timed, status=Campaign.Status.ACTIVE)


@ledger.records(Verb.SHIFT_DEADLINES)
def shift_deadlines(act: Act, gap: Gap) -> None:
    """Leave each deadline the time that it had. No `Change` is recorded, so undo sees nothing."""
    later = act.campaign.events.filter(pk__gt=gap.last_event).exclude(pk=act.event.pk)
    events = list(later.values_list("at", "verb"))
    # A deadline is always an event's time and a span, which tells those set since the heartbeat.
    set_at = {at + span: at for at, _ in events for span in SPANS}
    arrived = next((at for at, verb in events if verb == Verb.ARRIVE), None)

    def shifted(deadline: datetime) -> datetime:
        if (since := set_at.get(deadline, arrived)) is None:
            return deadline + gap.lost
        age = act.now - since
        if abs(age) <= SLACK:
            return deadline
        return deadline + (age if age < NONE else min(age, max(gap.lost, NONE)))

    moves = {old: shifted(old) for old in _deadlines(act, after=min(gap.began, act.now))}
    _move(act, moves)
    if gap.lost > NONE:
        act.done(
            f"The site was down, or its clock jumped ahead, for {_in_words(gap.lost)}. "
            "Deadlines were put off to give that time back"
        )
    else:
        act.done(_WENT_BACK)


_WENT_BACK = "The site’s clock was put back, so deadlines were brought back with it"


def pull_in_deadlines(now: datetime) -> None:
    """For those that a wrong clock set where no heartbeat saw it, as on another site."""
    now = max(now, timezone.now())  # by a stale time, sound deadlines would seem too far off
    for_each(
        running_since(now + LONGEST + SLACK),
        lambda campaign: pull_in(Submission(campaign, at=now)),
    )


@ledger.records(Verb.PULL_IN_DEADLINES)
def pull_in(act: Act) -> None:
    fresh = act.now + timedelta(hours=act.campaign.pace)
    _move(act, dict.fromkeys(_deadlines(act, after=act.now + LONGEST + SLACK), fresh))
    act.done(_WENT_BACK)


def _deadlines(act: Act, after: datetime) -> set[datetime]:
    steps = Procedure.objects.filter(campaign=act.campaign, open=True, deadline__gt=after)
    waits = Wait.objects.filter(campaign=act.campaign, deadline__gt=after)
    polls = PostPoll.objects.filter(campaign=act.campaign, deadline__gt=after)
    found = steps.values_list("deadline").union(
        waits.values_list("deadline"), polls.values_list("deadline")
    )
    return {deadline for (deadline,) in found if deadline}


def _move(act: Act, moves: dict[datetime, datetime]) -> None:
    """Waits keep their rows, so that nobody is told of one again."""
    moves = {old: new for old, new in moves.items() if new != old}
    if not moves or act.campaign.status != Campaign.Status.ACTIVE:
        raise Refusal("No deadline has to move.")
    steps = Procedure.objects.filter(campaign=act.campaign, open=True, deadline__in=moves)
    waits = Wait.objects.filter(campaign=act.campaign, deadline__in=moves)
    rows: list[Any] = list(steps.values_list("pk", "deadline", "overdue", "thread__audience"))
    columns = ("pk", "deadline", "procedure__overdue", "thread__audience", "audience")
    waiting = list(waits.values_list(*columns))

    def moved(old: datetime, overdue: bool | None) -> datetime:
        return min(moves[old], old, act.now) if overdue else moves[old]

    for pk, old, overdue, readers in rows:
        new = moved(old, overdue)
        shifted = F("shifted") + (new - old) // timedelta(microseconds=1)
        Procedure.objects.filter(pk=pk).update(deadline=new, shifted=shifted)
        act.noticed_by(readers)
    polls = PostPoll.objects.filter(campaign=act.campaign, deadline__in=moves)
    timed: list[Any] = list(
        polls.values_list("pk", "deadline", "post__thread__audience", "audience")
    )
    for pk, old, readers, within in timed:
        PostPoll.objects.filter(pk=pk).update(deadline=moves[old])
        act.noticed_by(audience.both(readers, within))
    for pk, old, overdue, readers, within in waiting:
        wait, new = Wait.objects.filter(pk=pk), moved(old, overdue)
        wait.update(deadline=new)
        act.noticed_by(audience.both(readers, within))
        if new > old:
            # A reminder is timed from this notice.
            told = Notice.objects.filter(wait=pk, kind=Notice.Kind.MOVE)
            told.filter(created__lte=act.now - (new - old)).update(
                created=F("created") + (new - old)
            )
            if old <= act.now:  # any reminder named a time that has passed
                wait.filter(answered=audience.NOBODY).update(reminded=False)


def _in_words(span: timedelta) -> str:
    minutes = round(span / timedelta(minutes=1))
    if minutes < 120:
        return plural(minutes, "minute", "minutes")
    days, hours = divmod(round(minutes / 60), 24)
    parts = [(days, "day", "days"), (hours, "hour", "hours")]
    return " and ".join(plural(*part) for part in parts if part[0])
