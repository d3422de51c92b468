"""The GM's log, and undo."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from games.refusal import Refusal
from pbp import access, links
from pbp.access import Viewer
from pbp.actions.play import undoing
from pbp.campaigns.models import Event
from pbp.queries import gm_log, undo_plan
from pbp.web import guards, responses
from pbp.web.gm.forms import LogFilter
from pbp.web.submissions import submission


def _event(viewer: Viewer, key: str) -> Event:
    if not key.isalnum():
        raise Http404
    return get_object_or_404(access.logged_events(viewer), key=key)


@guards.for_gms
@require_safe
def log(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """Pages run back from an event and count nothing, so an old one is as quick as the first."""
    if answer := responses.unchanged(request, viewer):
        return answer
    form, events = LogFilter(request.GET, viewer), []
    if form.is_valid():
        found = gm_log.matching(viewer, **form.cleaned_data)
        if before := request.GET.get("before"):
            found = found.filter(id__lt=_event(viewer, before).pk)
        events = list(found[: gm_log.PAGE + 1])
    rows = gm_log.rows(viewer, events[: gm_log.PAGE])
    older = rows[-1].event.key if len(events) > len(rows) else ""
    context = {"form": form, "rows": rows, "older": older}
    return responses.show(
        request, "gm/log.jinja", context, partial="gm/_log.jinja", refused=bool(form.errors)
    )


@guards.for_gms
def undo(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    event = _event(viewer, key)
    context: dict[str, Any] = {"event": event, "refusal": ""}
    try:
        if request.method == "POST":
            undone = undoing.undo(submission(request, viewer), event)
            if not responses.is_htmx(request):
                told = ", and the thread says so" if undone.posts.exists() else ""
                messages.success(request, f"It is undone{told}.")
            return responses.done(request, links.to("log", viewer.campaign.slug))
        steps = undo_plan.plan(viewer.campaign, event)
        context["changes"] = gm_log.foreseen(viewer, steps)
        context["unannounced"] = gm_log.unannounced(viewer, steps)
        context["clock_goes"] = gm_log.takes_a_clock_away(viewer, steps)
    except Refusal as refusal:
        context["refusal"] = refusal.message
    return responses.show(
        request,
        "gm/undo.jinja",
        context,
        partial="gm/_undo.jinja",
        refused=request.method == "POST",
    )
