"""What a campaign records when it is exported or imported."""

from __future__ import annotations

from datetime import timedelta

from pbp import ledger
from pbp.actions.dice import log
from pbp.actions.post_polls import voting
from pbp.actions.posts import posting
from pbp.actions.scheduling import planning
from pbp.campaigns.verbs import Verb
from pbp.ledger import Act
from pbp.naming import naming
from pbp.play.models import Procedure, Wait
from pbp.polls.models import PostPoll
from pbp.queries.scene import main_thread


@ledger.records(Verb.ARRIVE)
def arrive(act: Act, length: int, head: str) -> None:
    log.start(act, length=length, head=head, reason="import")
    act.campaign.seats.update(away=False)  # their away dates stayed with their accounts
    # People need time to take their seats before a step lapses.
    fresh = act.now + timedelta(hours=act.campaign.pace)
    steps = Procedure.objects.filter(campaign=act.campaign, open=True, overdue=False)
    steps.filter(deadline__lt=fresh).update(deadline=fresh)
    PostPoll.objects.filter(campaign=act.campaign, deadline__lt=fresh).update(deadline=fresh)
    voting.take_in(act)
    waits = Wait.objects.filter(campaign=act.campaign)
    waits.filter(deadline__lt=fresh).exclude(procedure__overdue=True).update(deadline=fresh)
    waits.update(announced=True)
    planning.hold_overdue(act)
    act.done("The host imported the campaign from another site")


@ledger.records(Verb.TAKE_EXPORT, gm=True, anytime=True)
def take_export(act: Act) -> None:
    """The table is told, since an ended campaign can resume after its GM has read every secret."""
    notice = naming("{} downloaded the whole campaign, with all its secrets.", act.seat)
    posting.announce(act, main_thread(act.campaign), notice)
    act.done(notice)
