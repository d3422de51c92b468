"""Refreshing the open pages of those, and only those, who see a change to a map."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from pbp import audience
from pbp.access import Viewer
from pbp.access.maps import Board
from pbp.campaigns.models import Seat
from pbp.characters.models import Character
from pbp.ledger import Act
from pbp.maps.models import Map, Marker
from pbp.queries import named


def _sight(board: Board, viewer: Viewer, pages: bool) -> object:
    map, threads = board.map, board.threads(viewer)
    if not (map.is_open and threads):
        return None
    markers = [(m.key, m.label, m.x, m.y, m.hidden) for m in board.markers(viewer)]
    return map.name, map.image_id, map.covers, threads, markers, pages and _links(board, viewer)


def _links(board: Board, viewer: Viewer) -> object:
    """Only those that the viewer may follow."""
    linked = [marker for marker in board.markers(viewer) if marker.page]
    found = named.meanings(viewer, {marker.page for marker in linked}) if linked else {}
    return [(m.key, each.address) for m in linked for each in found.get(m.page, ())]


def _sights(viewers: list[Viewer], ids: list[int], pages: bool) -> list[object]:
    boards = [Board(each) for each in Map.objects.filter(pk__in=ids).order_by("pk")]
    return [[seen for board in boards if (seen := _sight(board, each, pages))] for each in viewers]


def marking(characters: Iterable[Character]) -> Iterable[Map]:
    """The maps that have a marker for any of them."""
    return Map.objects.filter(pk__in=Marker.objects.filter(character__in=characters).values("map"))


@contextmanager
def noticing(act: Act, *maps: Map, pages: bool = False) -> Iterator[None]:
    """`pages` compares where the markers lead too, which costs queries for each seat."""
    if not maps:
        yield
        return
    seats = act.campaign.seats.filter(status=Seat.Status.ACTIVE).exclude(role__in=Seat.GM_ROLES)
    viewers = [Viewer(act.campaign, seat) for seat in (None, *seats)]
    ids = [each.pk for each in maps]
    before = _sights(viewers, ids, pages)
    yield
    compared = zip(viewers, before, _sights(viewers, ids, pages), strict=True)
    told = [viewer for viewer, was, now in compared if was != now]
    some = audience.of(viewer.seat.number for viewer in told if viewer.seat)
    act.noticed_by(audience.EVERYONE if len(told) == len(viewers) else some)
