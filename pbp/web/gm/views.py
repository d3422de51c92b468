"""The GM's panels, and closing a session."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST, require_safe

from games.refusal import Refusal
from pbp import links, markup
from pbp.access import Viewer
from pbp.actions.memory import recapping
from pbp.actions.play import moves
from pbp.actions.posts import drafts, posting
from pbp.queries import recaps
from pbp.web import guards, responses
from pbp.web.gm.panels import Panels
from pbp.web.play.forms import answers_in
from pbp.web.submissions import sent_draft, submission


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
    number = int(session) if session.isdecimal() and len(session) < 10 else 0
    recap = markup.normalise(request.POST.get("recap", ""))
    draft_place = f"p/closing/{number}"
    if request.method == "POST" and "preview" not in request.POST:
        by = submission(request, viewer)
        try:
            if "recap_alone" in request.POST:
                recapping.add(by, number, recap)
            else:
                prose = posting.read_prose(viewer, request.POST.get("body", ""))
                close = partial(moves.close_session, by, number, answers_in(request.POST), prose)
                recapping.close_with(by, number, recap, close)
            if "recap" in request.POST and by.seat:
                drafts.clear_sent(by.seat, draft_place, replace(sent_draft(request), body=recap))
            return responses.done(request, links.to("gm", viewer.campaign.slug))
        except Refusal as refused:
            refusal, viewer = refused, guards.reload_viewer(request)
    page = Panels(viewer)
    # The form keeps the session that it was for, so sending it again cannot close the next one.
    context = {
        "form": page.closing_form(request, refusal),
        "tests": page.open_tests(),
        "session": session,
        "closed": 0 < number < viewer.campaign.session,
        "recap": recap,
        "draft_place": draft_place,
        "written": recaps.of_sessions(viewer, [number])[0],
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
