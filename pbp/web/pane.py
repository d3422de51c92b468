"""Requests that come from the notebook's pane in a scene's side. See static/js/pane.js."""

from django.http import HttpRequest

from pbp.access import Viewer
from pbp.queries.threads import numbered
from pbp.threads.models import Thread


def scene_of(request: HttpRequest, viewer: Viewer) -> Thread | None:
    """The scene beside which the answer will be shown, if the viewer may read it."""
    asked = request.headers.get("Pbp-Scene", "")
    if not (asked.isascii() and asked.isdigit() and len(asked) < 10):
        return None
    return next(iter(numbered(viewer, int(asked))), None)
