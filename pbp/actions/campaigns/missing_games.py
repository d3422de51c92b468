"""Noting that a campaign's game is no longer installed, and going on when it is back."""

from __future__ import annotations

from datetime import datetime

from django.db.models import Q

from games import packages
from games.refusal import Refusal
from games.registry import GAMES
from pbp import ledger
from pbp.actions.play import record
from pbp.actions.turns import deadlines
from pbp.campaigns.models import Campaign
from pbp.campaigns.verbs import Verb
from pbp.jobs import for_each
from pbp.ledger import Act, Submission


def note_games(now: datetime) -> None:
    here = Q(game__in=list(GAMES))
    changed = (here & Q(stalled=True)) | (~here & Q(stalled=False))
    for package in packages.installed():
        if package.key in GAMES:  # a campaign may be older than its game's package
            changed |= Q(game=package.key) & ~Q(game_package=package.name)
    for_each(
        Campaign.objects.filter(changed).order_by("pk"),
        lambda campaign: note_game(Submission(campaign, at=now)),
    )


@ledger.records(Verb.NOTE_GAME)
def note_game(act: Act) -> None:
    """Not through `act.set`: these are facts about this site, and no part of the history."""
    campaign, missing = act.campaign, act.campaign.game_missing
    package = packages.name_of(campaign.game) or campaign.game_package
    if (campaign.stalled, campaign.game_package) == (missing, package):
        raise Refusal("Nothing has changed.")
    was, campaign.stalled, campaign.game_package = campaign.stalled, missing, package
    campaign.save(update_fields=["stalled", "game_package"])
    if was == missing:
        return
    act.noticed_by()
    name = campaign.rulebook.name
    if missing:
        act.done(f"{name} is no longer installed on this site")
    elif campaign.running:
        deadlines.restart(act)
        act.done(f"{name} is installed again, and every deadline starts afresh")
    else:
        record.refresh(act)
        act.done(f"{name} is installed again")
