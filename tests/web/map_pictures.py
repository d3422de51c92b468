"""Maps to upload, with a colour planted in their north-east quarter."""

from functools import cache
from io import BytesIO
from unittest.mock import patch

from PIL import Image

from pbp.actions.maps import covers, showing, uploading
from pbp.actions.posts import pictures
from pbp.maps.models import Map

PLANTED = (255, 0, 255)
PLANTED_WORD = "zcoveredpixels"  # what the hunt for secrets reads in a picture that shows it
NORTH_EAST = (5000, 0, 10_000, 5000)
_encode_once = cache(pictures.encode)  # each call starts a process


def dungeon(secret=PLANTED, size=(200, 100), kind="PNG"):
    picture = Image.linear_gradient("L").resize(size).convert("RGB")
    picture.paste(secret, (size[0] // 2, 0, size[0], size[1] // 2))
    data = BytesIO()
    picture.save(data, kind)
    return data.getvalue()


def has_planted_colour(data):
    with Image.open(BytesIO(data)) as picture:
        colours = picture.convert("RGB").getcolors(picture.width * picture.height)
    return any(min(red, blue) - green > 40 for _, (red, green, blue) in colours)


def pinned(table, name="The barrow", *, thread=1, shown=True, data=None, person=None):
    """With the planted colour covered."""
    by = (person or table.gm).by
    with patch.object(pictures, "encode", _encode_once):
        key = uploading.upload(by, table.thread(thread), name, data or dungeon()).result
    found = Map.objects.get(key=key)
    covers.paint(by, found, NORTH_EAST, cover=True)
    showing.show_map(by, found, shown)
    return found
