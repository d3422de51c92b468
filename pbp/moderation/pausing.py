"""Pausing, resuming and ending a campaign, and the anonymous signal to pause the scene."""

from __future__ import annotations

from games.refusal import Refusal
from pbp import audience, ledger
from pbp.campaigns.models import Campaign
from pbp.ledger import Act, Submission
from pbp.notices.telling import tell
from pbp.play.models import Wait
from pbp.play.scene import main_thread
from pbp.rolls import log
from pbp.rolls.models import Entry
from pbp.threads import posting
from pbp.turns import deadlines

SIGNAL = "Someone has asked to pause the scene. Deadlines are stopped until the GM lifts the pause."
_NOTICES: dict[str, str] = {
    Campaign.Status.ACTIVE: "Play resumes, and every deadline starts afresh.",
    Campaign.Status.PAUSED: "The GM has paused the campaign. Deadlines are stopped.",
    Campaign.Status.ENDED: "The campaign has ended. Rolls that the game sealed are now open.",
}


def signal(campaign: Campaign) -> None:
    """Takes no seat and no form token, so nothing that is stored can name who sent it."""
    pause_scene(Submission(campaign))


@ledger.action
def pause_scene(act: Act) -> None:
    if act.campaign.status == Campaign.Status.ENDED or act.campaign.signalled:
        raise Refusal("Play has already stopped.")
    act.set(act.campaign, status=Campaign.Status.PAUSED, signalled=True)
    posting.announce(act, main_thread(act.campaign), SIGNAL)
    tell(act, act.campaign.seats.all(), "Someone has asked to pause the scene.", "")
    act.done("Someone asked to pause the scene")


@ledger.upkeep
def set_status(act: Act, status: str) -> None:
    if status == act.campaign.status:
        raise Refusal(f"The campaign is already {status}.")
    if Campaign.Status.ENDED in (status, act.campaign.status) and act.seat.role != "gm":
        raise Refusal("Only the GM can end the campaign, or open it again.")
    act.set(act.campaign, status=status, signalled=False)
    if status == Campaign.Status.ACTIVE:
        deadlines.restart(act)
    elif status == Campaign.Status.ENDED:
        _wind_up(act)
    posting.announce(act, main_thread(act.campaign), _NOTICES[status])
    act.done(_NOTICES[status])


def _wind_up(act: Act) -> None:
    act.set(act.campaign, recruiting=False)
    Wait.objects.filter(campaign=act.campaign).delete()
    sealed = Entry.objects.filter(campaign=act.campaign, audience=audience.NOBODY)
    log.unseal(act, sealed.values_list("n", flat=True))
