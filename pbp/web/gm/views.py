"""The GM's panels, and closing a session."""

from __future__ import annotations

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST, require_safe

from games.refusal import Refusal
from pbp import links
from pbp.access import Viewer
from pbp.actions.play import moves
from pbp.actions.posts import posting
from pbp.web import guards, responses
from pbp.web.gm.panels import Panels
from pbp.web.play.forms import answers_in
from pbp.web.submissions import submission


@guards.for_gms
@require_safe
def panels(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    if answer := responses.unchanged(request, viewer):
        return answer
    page = Panels(viewer)
    parties = page.parties()
    context = {
        "tests": page.open_tests(),
        "parties": parties,
        "other_parties": page.other_parties(),
        "npcs": page.npcs(parties[0].display),
    }
    return responses.show(request, "gm/panels.jinja", context, partial="gm/_panels.jinja")


@guards.for_gms
def close_session(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    refusal = None
    session = request.POST.get("session", str(viewer.campaign.session))
    if request.method == "POST" and "preview" not in request.POST:
        try:
            moves.close_session(
                submission(request, viewer),
                int(session) if session.isdecimal() and len(session) < 10 else 0,
                answers_in(request.POST),
                posting.read_prose(viewer, request.POST.get("body", "")),
            )
            return responses.done(request, links.to("gm", viewer.campaign.slug))
        except Refusal as refused:
            refusal, viewer = refused, guards.reload_viewer(request)
    page = Panels(viewer)
    # The form keeps the session that it was for, so sending it again cannot close the next one.
    context = {
        "form": page.closing_form(request, refusal),
        "tests": page.open_tests(),
        "session": session,
    }
    return responses.show(
        request, "gm/close.jinja", context, partial="gm/_close.jinja", refused=bool(refusal)
    )


@guards.for_gms
@require_POST
def preview_close(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return responses.show(
        request, "play/_preview.jinja", {"form": Panels(viewer).closing_form(request)}
    )
