"""The list of sessions, and the way from a session to its recap."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from pbp.access import Viewer, notebook
from pbp.queries import recaps
from pbp.web import guards, responses

ON_A_PAGE = 25


def on_front_page(viewer: Viewer) -> dict[str, Any]:
    sessions = recaps.sessions(viewer)
    return {
        "recaps": recaps.of_sessions(viewer, sessions[: recaps.ON_FRONT_PAGE]),
        "writes_recaps": viewer.gm and notebook.may_write(viewer),
    }


@guards.for_readers
@require_safe
def index(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """`?session=N` leads to that one's recap, for a link that cannot know whether it has one."""
    asked = request.GET.get("session", "")
    session = int(asked) if asked.isascii() and asked.isdigit() and len(asked) < 10 else None
    if session and (recap := recaps.readable(viewer).filter(session=session).first()):
        return redirect("page", viewer.campaign.slug, recap.key)
    page = Paginator(recaps.sessions(viewer), ON_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "page": page,
        "recaps": recaps.of_sessions(viewer, list(page)),
        "writes_recaps": viewer.gm and notebook.may_write(viewer),
        "lacking": session if session and session <= viewer.campaign.session else None,
    }
    return responses.show(request, "memory/recaps.jinja", context)
