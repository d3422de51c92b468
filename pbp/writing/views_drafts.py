"""Drafts, and what the reply box asks while someone writes."""

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from games.refusal import Refusal
from pbp import access, web
from pbp.access import Viewer
from pbp.writing import drafts, examples, preview
from pbp.writing.forms import DiscardForm, PlaceForm, SaveForm
from pbp.writing.models import Draft


@web.for_players
def draft(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    if viewer.seat is None or viewer.borrowed:
        raise Http404
    form = SaveForm(request.POST) if request.method == "POST" else PlaceForm(request.GET)
    if not form.is_valid():
        return JsonResponse({"errors": form.errors}, status=400)
    place = form.cleaned_data.pop("place")
    if request.method != "POST":
        found = Draft.objects.filter(seat=viewer.seat, place=place).first() or Draft()
        return JsonResponse({"version": found.version, "body": found.body})
    new = drafts.Save(**form.cleaned_data)
    try:
        found, saved = drafts.save(viewer.seat, place, new)
    except Refusal as refusal:
        return JsonResponse({"errors": {"body": [refusal.message]}}, status=400)
    if saved:
        return JsonResponse({"version": found.version})
    state = {"version": found.version, "body": found.body, "sent": drafts.was_sent(found, new.body)}
    return JsonResponse(state, status=409)


@web.for_seats
def unsent(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """A draft can outlive its form: its thread may be locked, or its post edited by another."""
    if viewer.seat is None or viewer.borrowed:
        raise Http404
    form = DiscardForm(web.posted(request))
    if form.is_valid():
        drafts.discard(viewer.seat, **form.cleaned_data)
        return redirect(request.path)
    threads = {f"t/{thread.number}": thread for thread in access.threads(viewer)}
    found = Draft.objects.filter(seat=viewer.seat).exclude(body="").order_by("-saved")
    placed = [(each, threads.get("/".join(each.place.split("/")[:2]))) for each in found]
    return web.show(request, "writing/drafts.html", {"drafts": placed})


@web.for_players
@require_safe
def formatting(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return web.show(request, "writing/formatting.html", {"topics": examples.by_topic()})


@web.for_players
@require_safe
def roll_words(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    context: dict[str, object]
    try:
        context = {"roll": preview.with_odds(request.GET.get("notation", ""))}
    except Refusal as refusal:
        context = {"problem": refusal.message}
    return web.show(request, "writing/_roll_words.html", context)
