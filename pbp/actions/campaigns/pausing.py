"""Pausing, resuming and ending a campaign, and the anonymous signal to pause the scene."""

from __future__ import annotations

from games.refusal import Refusal
from pbp import audience, ledger
from pbp.actions.dice import log
from pbp.actions.notices.giving import tell
from pbp.actions.post_polls import closing
from pbp.actions.posts import posting
from pbp.actions.turns import deadlines
from pbp.campaigns.models import Campaign
from pbp.campaigns.verbs import Verb
from pbp.ledger import Act, Submission
from pbp.play.models import Wait
from pbp.queries.scene import main_thread
from pbp.rolls.models import Entry

SIGNAL = "Someone has asked to pause the scene. Deadlines are stopped until the GM lifts the pause."
_NOTICES: dict[str, str] = {
    Campaign.Status.ACTIVE: "Play resumes, and every deadline starts afresh.",
    Campaign.Status.PAUSED: "The GM has paused the campaign. Deadlines are stopped.",
    Campaign.Status.ENDED: "The campaign has ended. Rolls that the game sealed are now open.",
}


def signal(campaign: Campaign) -> None:
    """Takes no seat and no form token, so nothing that is stored can name who sent it."""
    pause_scene(Submission(campaign))


@ledger.records(Verb.PAUSE_SCENE)
def pause_scene(act: Act) -> None:
    if act.campaign.status == Campaign.Status.ENDED or act.campaign.signalled:
        raise Refusal("Play has already stopped.")
    act.set(act.campaign, status=Campaign.Status.PAUSED, signalled=True)
    posting.announce(act, main_thread(act.campaign), SIGNAL)
    tell(act, act.campaign.seats.all(), "Someone has asked to pause the scene.", act.campaign.url)
    act.done("Someone asked to pause the scene")


@ledger.records(Verb.SET_STATUS, gm=True, anytime=True)
def set_status(act: Act, status: str) -> None:
    if status == act.campaign.status:
        raise Refusal(f"The campaign is already {status}.")
    if Campaign.Status.ENDED in (status, act.campaign.status) and act.seat.role != "gm":
        raise Refusal("Only the GM can end the campaign, or open it again.")
    act.set(act.campaign, status=status, signalled=False)
    if status == Campaign.Status.ACTIVE:
        deadlines.restart(act)
    elif status == Campaign.Status.ENDED:
        _end(act)
    posting.announce(act, main_thread(act.campaign), _NOTICES[status])
    act.done(_NOTICES[status])


def _end(act: Act) -> None:
    act.set(act.campaign, recruiting=False)
    closing.finish_all(act)
    Wait.objects.filter(campaign=act.campaign).delete()
    sealed = Entry.objects.filter(campaign=act.campaign, audience=audience.NOBODY)
    log.unseal(act, sealed.values_list("n", flat=True))
