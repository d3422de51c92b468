"""The GM's log, and undo."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.http import require_safe

from games.refusal import Refusal
from pbp import access, web
from pbp.access import Viewer
from pbp.campaigns.models import Event
from pbp.moderation import history, undoing
from pbp.moderation.forms import LogFilter


def _event(viewer: Viewer, key: str) -> Event:
    if not key.isalnum():
        raise Http404
    return get_object_or_404(access.logged_events(viewer), key=key)


@web.for_gms
@require_safe
def log(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """Pages run back from an event and count nothing, so an old one is as quick as the first."""
    if answer := web.unchanged(request, viewer):
        return answer
    form, events = LogFilter(request.GET, viewer), []
    if form.is_valid():
        found = history.matching(viewer, **form.cleaned_data)
        if before := request.GET.get("before"):
            found = found.filter(id__lt=_event(viewer, before).pk)
        events = list(found[: history.PAGE + 1])
    context = {
        "form": form,
        "rows": history.rows(viewer, events[: history.PAGE]),
        "older": events[history.PAGE - 1].key if len(events) > history.PAGE else "",
    }
    return web.show(
        request,
        "moderation/log.html",
        context,
        partial="moderation/_log.html",
        refused=bool(form.errors),
    )


@web.for_gms
def undo(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    event = _event(viewer, key)
    context: dict[str, Any] = {"event": event}
    try:
        if request.method == "POST":
            undoing.undo(web.submission(request, viewer), event)
            if not web.is_htmx(request):
                messages.success(request, "It is undone, and the thread says so.")
            return web.done(request, reverse("log", args=[viewer.campaign.slug]))
        context["changes"] = history.foreseen(viewer, undoing.plan(viewer.campaign, event))
    except Refusal as refusal:
        context["refusal"] = refusal.message
    return web.show(
        request,
        "moderation/undo.html",
        context,
        partial="moderation/_undo.html",
        refused=request.method == "POST",
    )
