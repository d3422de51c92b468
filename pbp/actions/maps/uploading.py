"""Adding a map, and giving one a new picture."""

from collections.abc import Callable

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from games.refusal import Refusal
from pbp import audience, files, ledger
from pbp.actions.maps.noticing import noticing
from pbp.actions.maps.showing import repin
from pbp.actions.posts import pictures
from pbp.campaigns.models import Campaign, Event
from pbp.campaigns.verbs import Verb
from pbp.keys import long_key
from pbp.ledger import Act, Submission
from pbp.limits import quota, rates
from pbp.maps.models import MOST_MAPS, Map
from pbp.threads.models import Thread
from pbp.writing import sizes
from pbp.writing.models import Image


def upload(by: Submission, thread: Thread, name: str, data: bytes) -> Event:
    """The event's result is the map's key. Only the GMs see it until one of them shows it."""
    _check_count(by.campaign)
    return _store(by, data, lambda key, content: _add_map(by, thread, name, key, content))


def replace_picture(by: Submission, map: Map, data: bytes) -> Event:
    return _store(by, data, lambda key, content: _replace_map(by, map, key, content))


def _check_count(campaign: Campaign) -> None:
    if Map.objects.filter(campaign=campaign).count() >= MOST_MAPS:
        raise Refusal(f"A campaign can have {MOST_MAPS} maps. Delete one first.")


def _store(by: Submission, data: bytes, record: Callable[[str, bytes], Event]) -> Event:
    """The slow work is done before the campaign is locked."""
    user_id = by.seat.user_id if by.seat and by.at is None else None
    quota.check_room(user_id, 1)
    with pictures.place_in_line():
        rates.spend(user_id, rates.POSTS)
        content = pictures.encode(data, lossless=True)
    quota.check_room(user_id, len(content))
    unsaved = Image(campaign=by.campaign, key=long_key())
    try:
        default_storage.save(unsaved.path, ContentFile(content))
        return record(unsaved.key, content)
    finally:
        if not by.campaign.images.filter(key=unsaved.key).exists():  # refused, or sent twice
            files.discard(unsaved.path)


def _original(act: Act, key: str, content: bytes) -> Image:
    image = Image.objects.create(campaign=act.campaign, key=key, seat=act.seat, size=len(content))
    sizes.measure(image, content)
    return image


@ledger.records(Verb.ADD_MAP, gm=True)
def _add_map(act: Act, thread: Thread, name: str, key: str, content: bytes) -> None:
    _check_count(act.campaign)
    image = _original(act, key, content)
    map = Map.objects.create(campaign=act.campaign, name=name, seat=act.seat, image=image)
    repin(act, thread, map)
    act.noticed_by(audience.GMS)
    act.done(f"Pinned a new map, “{name}”, to “{thread.title}”", map.key)


@ledger.records(Verb.REPLACE_MAP, gm=True)
def _replace_map(act: Act, map: Map, key: str, content: bytes) -> None:
    """Its covers and markers stay. They may not fit the new picture, so it is hidden again."""
    old = map.image
    with noticing(act, map):
        map.image, map.seat, map.shown = _original(act, key, content), act.seat, False
        map.save(update_fields=["image", "seat", "shown"])
    if old:
        old.delete()
    act.done(f"Replaced the picture of the map “{map.name}”", map.key)
