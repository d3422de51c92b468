"""Checking that an imported campaign's maps are ones that this site could have made."""

from django.db.models import Q
from pydantic import TypeAdapter, ValidationError

from pbp.campaigns.models import Campaign
from pbp.maps.geometry import SPAN, is_box
from pbp.maps.models import MOST_COVERS, MOST_UNDONE, Map, Marker
from pbp.transfer import archive

_BOXES = TypeAdapter(list[list[int]])


def _are_covers(value: object) -> bool:
    try:
        boxes = _BOXES.validate_python(value, strict=True)
    except ValidationError:
        return False
    return len(boxes) <= MOST_COVERS and all(map(is_box, boxes))


def _are_steps(value: object) -> bool:
    return isinstance(value, list) and len(value) <= MOST_UNDONE and all(map(_are_covers, value))


def check(campaign: Campaign) -> None:
    maps = Map.objects.filter(campaign=campaign)
    for covers, earlier in maps.values_list("covers", "earlier_covers"):
        if not (_are_covers(covers) and (earlier is None or _are_steps(earlier))):
            raise archive.damaged("a map has covers that are not rectangles on it")
    markers = Marker.objects.filter(map__campaign=campaign)
    # The campaign's picture is shown to all, and a PDF is no picture.
    misused = Q(image__key=campaign.picture) | Q(image__pdf_name__gt="")
    for rows, flaw in (
        (markers.filter(Q(x__gt=SPAN) | Q(y__gt=SPAN)), "a marker is off its map"),
        (markers.filter(character=None, label=""), "a place on a map has no name"),
        (maps.filter(name=""), "a map has no name"),
        (maps.filter(misused), "a map’s picture is an upload of another kind"),
    ):
        if rows.exists():
            raise archive.damaged(flaw)
