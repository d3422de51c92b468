"""Giving pictures their width and height, so that a page does not jump as they load.

Stored HTML has no sizes. Adding them here serves old posts, imports and restored backups alike.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress

import PIL.Image
from django.core.files.storage import default_storage
from django.db import OperationalError
from django.utils.safestring import SafeString

from pbp.campaigns.models import Campaign
from pbp.writing.models import Image

PICTURE = re.compile(r'<img src="[^"]*/i/([a-z0-9]+)/"')


def sized(campaign: Campaign, texts: Sequence[SafeString]) -> Sequence[SafeString]:
    """The same HTML with its pictures' sizes, for one query, or none if it shows no picture."""
    keys = {key for html in texts for key in PICTURE.findall(html)}
    if not keys:
        return texts
    images = Image.objects.filter(campaign=campaign, key__in=keys)
    known = {image.key: image for image in images if image.width or measure(image)}

    def with_size(tag: re.Match[str]) -> str:
        image = known.get(tag[1])
        return f'{tag[0]} width="{image.width}" height="{image.height}"' if image else tag[0]

    return [SafeString(PICTURE.sub(with_size, html)) for html in texts]


def measure(image: Image) -> bool:
    """Read its size from its file and keep that, unless the file cannot be had."""
    try:
        with default_storage.open(image.path) as file, PIL.Image.open(file) as picture:
            image.width, image.height = picture.size
    except Exception:  # each storage has errors of its own, and none should cost the page
        return False
    with suppress(OperationalError):  # a full disk must not stop people reading
        Image.objects.filter(pk=image.pk).update(width=image.width, height=image.height)
    return True
