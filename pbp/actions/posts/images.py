"""Uploading images, PDFs, portraits and a campaign's picture."""

from collections.abc import Callable

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from games.refusal import Refusal
from pbp import audience, files, ledger
from pbp.actions.posts import pictures
from pbp.campaigns.models import Event
from pbp.campaigns.verbs import Verb
from pbp.characters.models import Character
from pbp.ledger import Act, Submission
from pbp.limits import quota, rates
from pbp.queries import squads
from pbp.writing import pdfs, sizes
from pbp.writing.models import Image


def upload(by: Submission, data: bytes, *, portrait_of: Character | None = None) -> Image:
    return _store(by, data, portrait_of is not None, lambda key: add_image(by, key, portrait_of))


def upload_campaign_picture(by: Submission, data: bytes) -> Image:
    return _store(by, data, True, lambda key: set_picture(by, key))


def upload_pdf(by: Submission, data: bytes, name: str) -> Image:
    user_id = by.seat.user_id if by.seat and by.at is None else None
    rates.spend(user_id, rates.POSTS)
    pdfs.check(data)
    quota.check_room(user_id, len(data))
    name = pdfs.safe_name(name)
    unsaved = Image(campaign=by.campaign, pdf_name=name)
    return _keep(unsaved, data, lambda key: _add_pdf(by, key, name))


def _store(by: Submission, data: bytes, square: bool, record: Callable[[str], Event]) -> Image:
    """The slow work is done before the campaign is locked."""
    user_id = by.seat.user_id if by.seat and by.at is None else None
    quota.check_room(user_id, 1)
    with pictures.place_in_line():
        rates.spend(user_id, rates.POSTS)  # even on a file that proves bad: decoding is the cost
        encoded = pictures.encode(data, portrait=square)
    quota.check_room(user_id, len(encoded))
    image = _keep(Image(campaign=by.campaign), encoded, record)
    sizes.measure(image, encoded)
    return image


def _keep(unsaved: Image, content: bytes, record: Callable[[str], Event]) -> Image:
    try:
        default_storage.save(unsaved.path, ContentFile(content))
        key = record(unsaved.key).result
    except Refusal:
        files.discard(unsaved.path)  # a bucket that did not answer may have kept it
        raise
    image = Image.objects.get(campaign=unsaved.campaign, key=key)
    image.size = len(content)
    image.save(update_fields=["size"])
    return image


@ledger.records(Verb.ADD_PDF)
def _add_pdf(act: Act, key: str, name: str) -> None:
    Image.objects.create(campaign=act.campaign, key=key, seat=act.seat, pdf_name=name)
    act.done("", key)


@ledger.records(Verb.ADD_IMAGE)
def add_image(act: Act, key: str, portrait_of: Character | None) -> None:
    Image.objects.create(campaign=act.campaign, key=key, seat=act.seat)
    act.done(_change_portrait(act, portrait_of, key) if portrait_of else "", key)


@ledger.records(Verb.SET_PICTURE, gm=True, anytime=True)
def set_picture(act: Act, key: str) -> None:
    Image.objects.create(campaign=act.campaign, key=key, seat=act.seat)
    act.set(act.campaign, picture=key)
    act.done("Changed the campaign’s picture", key)


@ledger.records(Verb.REMOVE_PORTRAIT)
def remove_portrait(act: Act, character: Character) -> None:
    act.done(_change_portrait(act, character, ""))


def _change_portrait(act: Act, character: Character, key: str) -> str:
    if not act.viewer.may_edit(character):
        raise Refusal("That character is not yours to change.")
    for who in squads.rows_of(character):
        act.set(who, portrait=key)
    act.noticed_by(audience.GMS if character.npc else audience.EVERYONE)
    return f"Changed the portrait of {character.squad or character.name}"
