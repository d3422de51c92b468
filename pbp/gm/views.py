from __future__ import annotations

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from games.refusal import Refusal
from pbp import web
from pbp.access import Viewer
from pbp.gm.panels import Panels
from pbp.play import actions
from pbp.play.forms import answers_in
from pbp.threads import posting


@web.for_gms
@require_safe
def panels(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    if answer := web.unchanged(request, viewer):
        return answer
    page = Panels(viewer)
    parties = page.parties()
    context = {"tests": page.open_tests(), "parties": parties, "npcs": page.npcs(parties[0].desk)}
    return web.show(request, "gm/panels.html", context, partial="gm/_panels.html")


@web.for_gms
def close_session(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    refusal = None
    session = request.POST.get("session", str(viewer.campaign.session))
    if request.method == "POST" and "preview" not in request.POST:
        try:
            actions.close_session(
                web.submission(request, viewer),
                int(session) if session.isdecimal() and len(session) < 10 else 0,
                answers_in(request.POST),
                posting.read_prose(viewer, request.POST.get("body", "")),
            )
            return web.done(request, reverse("gm", args=[viewer.campaign.slug]))
        except Refusal as refused:
            refusal, viewer = refused, web.afresh(request)
    page = Panels(viewer)
    # The form keeps the session that it was for, so sending it again cannot close the next one.
    context = {
        "form": page.closing_form(request, refusal),
        "tests": page.open_tests(),
        "session": session,
    }
    return web.show(
        request, "gm/close.html", context, partial="gm/_close.html", refused=bool(refusal)
    )


@web.for_gms
@require_POST
def preview_close(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return web.show(request, "play/_preview.html", {"form": Panels(viewer).closing_form(request)})
