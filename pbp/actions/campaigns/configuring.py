"""Starting a campaign, and changing its settings."""

from collections.abc import Mapping
from datetime import datetime
from itertools import count
from typing import Any

from django.db import IntegrityError, transaction
from django.utils.text import slugify

from games import packages
from games.registry import GAMES
from pbp import access, ledger
from pbp.accounts.models import User
from pbp.actions.dice import log
from pbp.actions.seats.invitations import take_seat
from pbp.campaigns import colours
from pbp.campaigns.models import Campaign, Party, Seat
from pbp.campaigns.verbs import Verb
from pbp.ledger import Act, Submission
from pbp.naming import naming
from pbp.threads.models import Thread


def start(
    user: User, *, name: str, game: str, slug: str = "", at: datetime | None = None, **details: Any
) -> Campaign:
    stem = slug or slugify(name)[:50].strip("-") or "campaign"
    rulebook = GAMES[game]
    with transaction.atomic():
        campaign = Campaign(
            name=name,
            game=game,
            game_package=packages.name_of(game),
            rules=rulebook.settings_type().model_dump(mode="json"),
            shared=rulebook.shared_type().model_dump(mode="json"),
            **details,
        )
        campaign.colour = campaign.colour or _fresh_colour(user)
        campaign.created = at or campaign.created
        save_under_free_slug(campaign, stem)
        _set_up(Submission(campaign, at=at), user)
    return campaign


def _fresh_colour(user: User) -> str:
    """Unlike those of the other games that this person is in."""
    theirs = access.seats_of(user.pk).values_list("campaign__colour", "campaign_id")
    return colours.least_used((colours.shown(*each) for each in theirs), Campaign.objects.count())


def save_under_free_slug(campaign: Campaign, stem: str) -> None:
    for attempt in count(1):
        campaign.slug = stem if attempt == 1 else f"{stem}-{attempt}"
        try:
            with transaction.atomic():
                campaign.save()
            return
        except IntegrityError:
            if not Campaign.objects.filter(slug=campaign.slug).exists():
                raise


@ledger.records(Verb.START)
def _set_up(act: Act, user: User) -> None:
    campaign = act.campaign
    log.start(act)
    seat = take_seat(act, user, Seat.Role.GM)
    state = campaign.rulebook.party_type().model_dump(mode="json")
    party = Party.objects.create(campaign=campaign, number=1, name="The party", state=state)
    opening = [("The story", Thread.Kind.SCENE), ("Table talk", Thread.Kind.TALK)]
    for number, (title, kind) in enumerate(opening, 1):
        Thread.objects.create(
            campaign=campaign, number=number, title=title, kind=kind, party=party, active_at=act.now
        )
    act.done(naming("{} started the campaign", seat))


@ledger.records(Verb.CONFIGURE, gm=True, anytime=True)
def configure(act: Act, details: Mapping[str, object]) -> None:
    if act.set(act.campaign, **details):
        act.noticed_by()
        act.done("Changed the campaign’s settings")
