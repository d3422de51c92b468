"""Removing an account's own pictures and drafts, even from campaigns that it has left."""

from collections import defaultdict
from collections.abc import Collection
from contextlib import nullcontext

from django.db import transaction
from django.db.models import F

from pbp import audience, ledger
from pbp.actions.maps.noticing import noticing
from pbp.campaigns.models import Campaign, Seat
from pbp.campaigns.verbs import Verb
from pbp.characters.models import Character
from pbp.ledger import Act, Submission
from pbp.maps.models import Map
from pbp.writing.models import Draft, Image, SheetDraft


def remove_pictures(user_id: int, names: Collection[str]) -> int:
    """Each name is `slug/key`. Says how many there were."""
    keys = [name.partition("/")[2] for name in names]
    own = Image.objects.filter(seat__user=user_id, key__in=keys).select_related("campaign")
    chosen: dict[Campaign, list[str]] = defaultdict(list)
    for image in own:
        if f"{image.campaign.slug}/{image.key}" in names:
            chosen[image.campaign].append(image.key)
    for campaign, theirs in chosen.items():
        _remove_images(Submission(campaign), theirs)
    return sum(map(len, chosen.values()))


@ledger.records(Verb.REMOVE_IMAGES)
def _remove_images(act: Act, keys: list[str]) -> None:
    """It is not in the GM's log, since no undo could bring a file back."""
    for character in Character.objects.filter(campaign=act.campaign, portrait__in=keys):
        act.set(character, portrait="")
        act.noticed_by(audience.GMS if character.npc else audience.EVERYONE)
    if act.campaign.picture in keys:
        act.set(act.campaign, picture="")
    maps = list(Map.objects.filter(campaign=act.campaign, image__key__in=keys))
    with noticing(act, *maps) if maps else nullcontext():
        Image.objects.filter(campaign=act.campaign, key__in=keys).delete()


@transaction.atomic
def discard_drafts(seat: Seat) -> None:
    drafts = Draft.objects.filter(seat=seat).exclude(body="")
    drafts.update(body="", writer="", version=F("version") + 1)
    SheetDraft.objects.filter(seat=seat).delete()
