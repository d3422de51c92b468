"""How much waits for the GM: reports, requests to join and new characters."""

from __future__ import annotations

from typing import Any

from django.db.models import QuerySet

from pbp import access
from pbp.access import Viewer
from pbp.prepared import prepared


@prepared
def _queue(viewer: Viewer) -> QuerySet[Any, int]:
    waiting = (access.reports, access.join_requests, access.pending_characters)
    first, *rest = (each(viewer).order_by().values_list("pk", flat=True) for each in waiting)
    return first.union(*rest, all=True)


def queued(viewer: Viewer) -> int:
    """How many things wait in the GM's queue."""
    return len(_queue(viewer))
