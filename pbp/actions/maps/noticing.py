"""Refreshing the open pages of those, and only those, who see a change to a map."""

from collections.abc import Iterator
from contextlib import contextmanager

from pbp import audience
from pbp.access import Viewer
from pbp.access.maps import Board
from pbp.campaigns.models import Seat
from pbp.ledger import Act
from pbp.maps.models import Map


def _sight(board: Board, viewer: Viewer) -> object:
    """Not a place's page, which the viewer may be unable to read."""
    map, threads = board.map, board.threads(viewer)
    if not (map.is_open and threads):
        return None
    markers = [(m.key, m.label, m.x, m.y, m.hidden) for m in board.markers(viewer)]
    return map.name, map.image_id, map.covers, threads, markers


def _sights(viewers: list[Viewer], ids: list[int]) -> list[object]:
    boards = [Board(each) for each in Map.objects.filter(pk__in=ids).order_by("pk")]
    return [[seen for board in boards if (seen := _sight(board, each))] for each in viewers]


@contextmanager
def noticing(act: Act, *maps: Map) -> Iterator[None]:
    seats = act.campaign.seats.filter(status=Seat.Status.ACTIVE).exclude(role__in=Seat.GM_ROLES)
    viewers = [Viewer(act.campaign, seat) for seat in (None, *seats)]
    ids = [each.pk for each in maps]
    before = _sights(viewers, ids)
    yield
    compared = zip(viewers, before, _sights(viewers, ids), strict=True)
    told = [viewer for viewer, was, now in compared if was != now]
    some = audience.of(viewer.seat.number for viewer in told if viewer.seat)
    act.noticed_by(audience.EVERYONE if len(told) == len(viewers) else some)
