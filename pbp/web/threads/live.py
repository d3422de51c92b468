"""The parts of a thread's page that follow the game: the side, and the reply box's tabs."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from pbp.access import Viewer
from pbp.web import guards, responses
from pbp.web.threads.side import Side
from pbp.web.threads.views import display_for


@guards.for_readers
@require_safe
def side(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    """As a page of its own, for a browser with no script to draw it up."""
    context = _context(viewer, number)
    if still := Side(context["display"], "").still.get(request.GET.get("side", "")):
        return redirect(still.address)
    return responses.show(request, "threads/side.jinja", context)


@guards.for_players
@require_safe
def tabs(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    return responses.show(request, "threads/_parts.jinja", _context(viewer, number))


def _context(viewer: Viewer, number: int) -> dict[str, Any]:
    display = display_for(viewer, number)
    return {"thread": display.scene.thread, "display": display, "revision": viewer.revision}
