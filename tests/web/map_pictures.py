"""Maps to upload, with a colour planted in their north-east quarter."""

from io import BytesIO

from PIL import Image

from pbp.actions.maps import covers, showing, uploading
from pbp.maps.models import Map

PLANTED = (255, 0, 255)
NORTH_EAST = (5000, 0, 10_000, 5000)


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
    key = uploading.upload(by, table.thread(thread), name, data or dungeon()).result
    found = Map.objects.get(key=key)
    covers.paint(by, found, NORTH_EAST, cover=True)
    showing.show_map(by, found, shown)
    return found
