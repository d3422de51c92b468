"""Adding an exported campaign to this site. Nothing in the file is trusted."""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from io import BytesIO

import PIL.Image
from django.apps import apps
from django.db import DataError, IntegrityError, transaction

from games import packages
from games.dice.log import public_key
from games.refusal import Refusal
from pbp.actions.campaigns.configuring import save_under_free_slug
from pbp.actions.campaigns.transfers import arrive
from pbp.actions.posts import pictures
from pbp.campaigns import erased_seats
from pbp.campaigns.models import Campaign
from pbp.faces import appearances
from pbp.keys import long_key
from pbp.ledger import Submission
from pbp.play import tallies
from pbp.rolls.models import Log
from pbp.transfer import archive, contents, loading, soundness, uploads, values
from pbp.transfer.progress import Say, counted, silence
from pbp.writing import pdfs
from pbp.writing.models import Image

LARGEST_IMAGE = 4 * pictures.MAX_BYTES  # re-encoding can make an upload larger


def read(source: archive.Reader, say: Say = silence) -> Campaign:
    loading.check_columns(source.manifest.tables)
    loader = loading.Loader(source)
    campaign = loader.campaign()
    if campaign.game_missing:
        lacks = f"The campaign is of a game that this site lacks: {campaign.game!r}."
        if packages.NAME.fullmatch(campaign.game_package):
            lacks += f" The file says that it came from the package {campaign.game_package}."
        raise Refusal(lacks)
    campaign.game_package = packages.name_of(campaign.game)
    if twin := Campaign.objects.filter(log_id=campaign.log_id).first():
        raise Refusal(f"This site already has that campaign, at {twin.url}")
    length, head = soundness.check_log(source, campaign.log_id, say)
    try:
        _reserve_id(campaign)
        with uploads.storing() as store:
            measures = _store_images(source, campaign, store, say)
            with transaction.atomic():
                _load(loader, campaign, say)
                soundness.check_game(campaign)
                if "erased" not in source.manifest.tables["campaigns.seat"].columns:
                    erased_seats.mend(apps, campaign.pk)
                tallies.fill(apps, campaign.pk)
                if "faces.appearance" not in source.manifest.tables:
                    appearances.fill(apps, campaign.pk)
                for key, measured in measures.items():
                    campaign.images.filter(key=key).update(**measured)
                arrive(Submission(campaign), length, head)
    except (IntegrityError, DataError) as error:
        raise archive.damaged(f"its rows do not fit together ({error})".splitlines()[0]) from error
    return campaign


def _load(loader: loading.Loader, campaign: Campaign, say: Say) -> None:
    old_url = campaign.url
    taken = Campaign.objects.filter(slug=campaign.slug).exists()
    save_under_free_slug(campaign, campaign.slug[:50] if taken else campaign.slug)
    loader.moved(campaign, old_url)
    for exported in contents.TRAVELS[1:]:
        doing = f"Importing {exported.model._meta.verbose_name_plural}"
        loader.insert(exported, counted(loader.instances(exported), say, doing))
    loader.close_posts()
    loader.close_pages()


def _reserve_id(campaign: Campaign) -> None:
    """Its images are filed under its id. Neither database gives an id out twice."""
    with transaction.atomic():
        stand_in = copy(campaign)
        stand_in.slug = long_key()
        stand_in.save()
        campaign.pk = stand_in.pk
        stand_in.delete()


def _store_images(
    source: archive.Reader, campaign: Campaign, store: Callable[[str, bytes], None], say: Say
) -> dict[str, dict[str, int]]:
    """Before the database is locked, since a bucket may be slow. Gives each one's measures."""
    measures = {}
    for row in counted(source.rows(Image._meta.label_lower), say, "Importing images", every=200):
        try:
            key = values.checked(Image._meta.get_field("key"), row.get("key"))
            name = values.checked(Image._meta.get_field("pdf_name"), row.get("pdf_name", ""))
        except ValueError:
            break  # the loader says what is wrong with it
        if key not in source.uploads:
            kind = "PDF" if name else "image"
            say(f"The {kind} {key} was already missing when the file was made.")
            continue
        with source.upload(key) as file:
            content = file.read(LARGEST_IMAGE + 1)
        if name:
            _check_pdf(key, content)
            store(Image(campaign=campaign, key=key, pdf_name=name).path, content)
            measures[key] = {"width": 0, "height": 0, "size": len(content)}
            continue
        width, height = _size(content) if len(content) <= LARGEST_IMAGE else (0, 0)
        if not 0 < width * height <= pictures.MAX_PIXELS:
            raise archive.damaged(f"the image {key} is not one that this site could store")
        store(Image(campaign=campaign, key=key).path, content)
        measures[key] = {"width": width, "height": height, "size": len(content)}
    return measures


def _check_pdf(key: str, content: bytes) -> None:
    try:
        pdfs.check(content)
    except Refusal as refusal:
        raise archive.damaged(f"the PDF {key} is not one that this site could store") from refusal


def _size(content: bytes) -> tuple[int, int]:
    """From its header: nothing is decoded."""
    try:
        with PIL.Image.open(BytesIO(content), formats=["WEBP"]) as picture:
            return picture.size
    except (OSError, ValueError, PIL.Image.DecompressionBombError):
        return 0, 0


def key_of(campaign: Campaign) -> str:
    """The public half of the key that signs its log."""
    return public_key(bytes.fromhex(Log.objects.get(campaign=campaign).private_key))
