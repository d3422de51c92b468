"""The copies of a map that browsers get, each made when it is first asked for.

A copy is found by the covers that are painted on it, so one that is out of date is never sent.
"""

import threading
from collections.abc import Sequence
from contextlib import suppress

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import DatabaseError, transaction

from pbp import files
from pbp.actions.posts import pictures
from pbp.maps.geometry import SPAN, Box
from pbp.maps.models import Map, Rendering
from pbp.writing.models import Image

_turn = threading.Lock()  # a whole table asks at once, and the first can answer for all


def picture(map: Map, covers: Sequence[Box]) -> bytes:
    """Empty if the original is missing. A Refusal if it cannot be made just now."""
    if map.image is None:
        return b""
    edition = map.edition(covers)
    if content := _kept(map.image, edition):
        return content
    with pictures.place_in_line(), _turn:
        if content := _kept(map.image, edition):
            return content
        if original := files.read(map.image.path):
            content = pictures.covered(original, covers, SPAN)
            _keep(map, map.image, edition, content)
    return content


def _kept(image: Image, edition: str) -> bytes:
    found = Rendering.objects.filter(image=image, edition=edition).first()
    return files.read(found.path) if found else b""


def _keep(map: Map, image: Image, edition: str, content: bytes) -> None:
    """In place of those that are out of date. A full disk must not stop people reading."""
    fresh = Rendering(image=image, edition=edition, seat_id=image.seat_id, size=len(content))
    wanted = {map.edition([]), map.edition(map.covers)} - {edition}
    try:
        default_storage.save(fresh.path, ContentFile(content))
        with transaction.atomic():
            Rendering.objects.filter(image=image).exclude(edition__in=wanted).delete()
            fresh.save()
    except (OSError, DatabaseError, files.Unavailable):  # or another server was first
        with suppress(OSError):
            files.discard(fresh.path)
