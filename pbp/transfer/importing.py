"""Adding an exported campaign to this site. Nothing in the file is trusted."""

from __future__ import annotations

from collections.abc import Callable
from io import BytesIO

import PIL.Image
from django.apps import apps
from django.db import DataError, IntegrityError, transaction

from games.dice.log import public_key
from games.refusal import Refusal
from games.registry import GAMES
from pbp.actions.campaigns.configuring import save_under_free_slug
from pbp.actions.campaigns.transfers import arrive
from pbp.actions.posts import pictures
from pbp.campaigns import erased_seats
from pbp.campaigns.models import Campaign
from pbp.ledger import Submission
from pbp.play import tallies
from pbp.rolls.models import Log
from pbp.transfer import archive, contents, loading, soundness, uploads
from pbp.transfer.progress import Say, counted, silence
from pbp.writing.models import Image

LARGEST_IMAGE = 4 * pictures.MAX_BYTES  # re-encoding can make an upload larger


def read(source: archive.Reader, say: Say = silence) -> Campaign:
    loading.check_columns(source.manifest.tables)
    loader = loading.Loader(source)
    campaign = loader.campaign()
    if campaign.game not in GAMES:
        raise Refusal(f"The campaign is of a game that this site lacks: {campaign.game!r}.")
    if twin := Campaign.objects.filter(log_id=campaign.log_id).first():
        raise Refusal(f"This site already has that campaign, at {twin.url}")
    length, head = soundness.check_log(source, campaign.log_id, say)
    try:
        with uploads.storing() as store, transaction.atomic():
            _load(loader, campaign, say)
            soundness.check_game(campaign)
            if "erased" not in source.manifest.tables["campaigns.seat"].columns:
                erased_seats.mend(apps, campaign.pk)
            tallies.fill(apps, campaign.pk)
            _store_images(source, campaign, store, say)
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


def _store_images(
    source: archive.Reader, campaign: Campaign, store: Callable[[str, bytes], None], say: Say
) -> None:
    images = Image.objects.filter(campaign=campaign)
    for image in counted(list(images), say, "Importing images", every=200):
        if image.key not in source.uploads:
            say(f"The image {image.key} was already missing when the file was made.")
            continue
        with source.upload(image.key) as file:
            content = file.read(LARGEST_IMAGE + 1)
        if len(content) > LARGEST_IMAGE or not _is_picture(content):
            raise archive.damaged(f"the image {image.key} is not one that this site could store")
        store(image.path, content)


def _is_picture(content: bytes) -> bool:
    try:
        with PIL.Image.open(BytesIO(content), formats=["WEBP"]) as picture:
            return picture.width * picture.height <= pictures.MAX_PIXELS
    except (OSError, ValueError, PIL.Image.DecompressionBombError):
        return False


def key_of(campaign: Campaign) -> str:
    """The public half of the key that signs its log."""
    return public_key(bytes.fromhex(Log.objects.get(campaign=campaign).private_key))
