"""A GM's library of NPCs. It belongs to an account, so no campaign's log records a change to it."""

from __future__ import annotations

import hashlib
import json
from base64 import b64decode, b64encode
from collections.abc import Iterator
from contextlib import contextmanager

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction

from games.fields import fold
from games.refusal import Refusal
from pbp import access, files, state
from pbp.access import Viewer
from pbp.accounts.models import User
from pbp.actions.characters import npcs
from pbp.campaigns.models import Event
from pbp.characters.models import Character, KeptNpc
from pbp.ledger import Submission
from pbp.limits import quota
from pbp.queries import squads
from pbp.queries.ledger_rows import locked_campaign
from pbp.writing.models import Image

MOST_KEPT = 200  # by one account, in all games together


@contextmanager
def _locked(user_id: int) -> Iterator[None]:
    with transaction.atomic():
        User.objects.select_for_update(no_key=True).get(pk=user_id)
        yield


def namesake(user_id: int, game: str, name: str) -> KeptNpc | None:
    entries = access.library(user_id, game).only("key", "name")
    return next((entry for entry in entries if fold(entry.name) == fold(name)), None)


def _check_still_kept(entry: KeptNpc) -> None:
    if not KeptNpc.objects.filter(pk=entry.pk).exists():
        raise Refusal(f"{entry.name} is no longer in your library.")


def _portrait_of(character: Character) -> str:
    image = Image.objects.filter(campaign=character.campaign_id, key=character.portrait).first()
    return b64encode(files.read(image.path)).decode() if image else ""


def _size(sheet: object, portrait: object) -> int:
    return len(json.dumps([sheet, portrait]))


def keep(
    viewer: Viewer, character: Character, name: str, replacing: KeptNpc | None = None
) -> KeptNpc:
    """As a copy would be: unhurt, and with no record of play."""
    user_id = viewer.seat.user_id if viewer.seat else None
    if not (user_id and viewer.gm and character.npc):
        raise Refusal("A library holds only NPCs, kept by their GM.")
    game = viewer.campaign.rulebook
    content = {
        "sheet": state.stored(game.for_library(npcs.fresh_sheet(game, character))),
        "orders": character.orders,
        "head_count": len(squads.entry_of(character).members),
        "portrait": _portrait_of(character),
    }
    with _locked(user_id):
        if (twin := namesake(user_id, game.key, name)) and twin != replacing:
            twin = KeptNpc.objects.get(pk=twin.pk)
            if not replacing and all(getattr(twin, each) == content[each] for each in content):
                return twin  # as when the button is pressed twice
            raise Refusal(
                f"Your library already has {twin.name}. Replace that, or choose another name.",
                "name",
            )
        freed = _size(replacing.sheet, replacing.portrait) if replacing else 0
        quota.check_room(user_id, _size(content["sheet"], content["portrait"]) - freed)
        if replacing:
            _check_still_kept(replacing)
            KeptNpc.objects.filter(pk=replacing.pk).update(name=name, **content)
            return KeptNpc.objects.get(pk=replacing.pk)
        if access.library(user_id).count() >= MOST_KEPT:
            raise Refusal(f"A library can hold {MOST_KEPT} NPCs. Replace or remove one.")
        return KeptNpc.objects.create(user_id=user_id, game=game.key, name=name, **content)


def rename(entry: KeptNpc, name: str) -> None:
    with _locked(entry.user_id):
        _check_still_kept(entry)
        if (twin := namesake(entry.user_id, entry.game, name)) and twin != entry:
            raise Refusal(f"Your library already has {twin.name}.", "name")
        KeptNpc.objects.filter(pk=entry.pk).update(name=name)


def remove(entry: KeptNpc) -> None:
    entry.delete()


@contextmanager
def _stored(image: Image, picture: bytes) -> Iterator[None]:
    """Before the campaign is locked, and taken out again if nothing comes to name it."""
    new = bool(picture) and not default_storage.exists(image.path)
    if new and (name := default_storage.save(image.path, ContentFile(picture))) != image.path:
        files.discard(name)  # another request stored it first
    try:
        yield
    except Refusal:
        if new and not Image.objects.filter(campaign=image.campaign, key=image.key).exists():
            files.discard(image.path)
        raise


def use(by: Submission, entry: KeptNpc, count: int, *, squad: bool) -> Event:
    """The campaign gets copies, and its log does not say where they came from."""
    game = by.campaign.rulebook
    if by.seat is None or (entry.user_id, entry.game) != (by.seat.user_id, game.key):
        raise Refusal(f"That is not in your library for {game.name}.")
    picture = b64decode(entry.portrait)
    # Named by its content, so that a campaign stores it once however often it is used.
    key = hashlib.sha256(picture).hexdigest()[:32] if picture else ""
    sheet = game.new_sheet(game.sheet_type.model_validate(entry.sheet))
    with _stored(Image(campaign=by.campaign, key=key), picture), transaction.atomic():
        locked_campaign(by.campaign)
        event = npcs.add_npcs(
            by, entry.name, sheet, count, squad=squad, orders=entry.orders, portrait=key
        )
        if picture:
            Image.objects.get_or_create(
                campaign=by.campaign, key=key, defaults={"seat": by.seat, "size": len(picture)}
            )
    return event
