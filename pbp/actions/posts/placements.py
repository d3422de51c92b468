"""Recording which images each part of a post shows."""

from collections.abc import Iterable

from pbp.campaigns.models import Campaign
from pbp.threads.models import Part
from pbp.writing.models import Image, Placement
from pbp.writing.sizes import upload_keys


def place(campaign: Campaign, parts: Iterable[Part]) -> None:
    """Call this with every prose part that is saved, or its readers cannot fetch its images."""
    shown = [(part, key) for part in parts for key in upload_keys(part.html)]
    if shown:
        found = Image.objects.filter(campaign=campaign, key__in={key for _, key in shown})
        images = {image.key: image for image in found}
        Placement.objects.bulk_create(
            Placement(image=images[key], part=part) for part, key in shown if key in images
        )
