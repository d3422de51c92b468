"""Reporting a map. Only a GM makes one or writes on it, so the report goes to the host."""

from pbp.access import Viewer
from pbp.access.maps import Board
from pbp.actions.posts import reports
from pbp.ledger import Submission
from pbp.limits import rates
from pbp.maps.models import Map


def text_of(viewer: Viewer, map: Map) -> str:
    labels = [marker.label for marker in Board(map).markers(viewer) if marker.label]
    return f"{map.name}: {', '.join(labels)}" if labels else map.name


def send(by: Submission, map: Map, reason: str) -> None:
    rates.spend(by.seat.user_id if by.seat else None, rates.REPORTS)
    viewer = Viewer(by.campaign, by.seat)
    reports.file(viewer, map, reason, text_of(viewer, map), for_host=True, writer=map.seat)
