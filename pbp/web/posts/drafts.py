"""Drafts, and what the reply box asks while someone writes."""

from typing import Any
from urllib.parse import urlencode

from django.db.models import F, QuerySet
from django.db.models.functions import Left, Length
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from games.refusal import Refusal
from pbp import access, links
from pbp.access import Viewer
from pbp.actions.posts import drafts
from pbp.actions.posts.drafts import Outcome
from pbp.private_notes.models import DRAFT_PLACE
from pbp.queries import page_drafts
from pbp.web import cutting, guards, responses
from pbp.web.posts import examples
from pbp.web.posts.forms import DiscardForm, KeyForm, PlaceForm, SaveForm
from pbp.web.submissions import posted
from pbp.writing.models import Draft

DRAFT_FORM = 2000  # bytes round each one on the drafts page
BEGINNING = 2000  # characters of each that the list shows


def _state(found: Draft) -> dict[str, object]:
    return {"version": found.version, "body": found.body, "key": drafts.key_of(found)}


@guards.for_seats
def draft(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """A reader writes nothing but private notes."""
    private = (posted(request) or request.GET).get("place", "").startswith(DRAFT_PLACE)
    if viewer.seat is None or viewer.borrowed or not (viewer.plays or private):
        raise Http404
    form = SaveForm(request.POST) if request.method == "POST" else KeyForm(request.GET)
    if not form.is_valid():
        return JsonResponse({"errors": form.errors}, status=400)
    place = form.cleaned_data.pop("place")
    if request.method != "POST":
        found = Draft.objects.filter(seat=viewer.seat, place=place).first() or Draft()
        sent = drafts.sending_of(viewer.seat, form.cleaned_data["key"]) is not None
        return JsonResponse({**_state(found), "sent": sent})
    new = drafts.Save(**form.cleaned_data)
    try:
        found, outcome = drafts.save(viewer.seat, place, new)
    except Refusal as refusal:
        return JsonResponse({"errors": {"body": [refusal.message]}}, status=400)
    if outcome == Outcome.SAVED:
        return JsonResponse({"version": found.version, "key": drafts.key_of(found)})
    state = {**_state(found), "sent": outcome == Outcome.SENT, "late": outcome == Outcome.LATE}
    # A save that its own post overtook is no error. A script from before keys takes 200 as saved.
    harmless = new.key and outcome != Outcome.CONFLICT
    return JsonResponse(state, status=200 if harmless else 409)


@guards.for_seats
def unsent(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """A draft can outlive its form: its thread may be locked, or its post edited by another."""
    if viewer.seat is None or viewer.borrowed:
        raise Http404
    form = DiscardForm(posted(request))
    if form.is_valid():
        drafts.discard(viewer.seat, **form.cleaned_data)
        portion = urlencode({"portion": request.GET.get("portion", "")})
        return redirect(f"{request.path}?{portion}" if "portion" in request.GET else request.path)
    threads = {
        f"t/{thread.number}": thread for thread in access.threads(viewer).only("number", "title")
    }
    found = Draft.objects.filter(seat=viewer.seat).exclude(body="").order_by("-saved", "pk")
    asked = PlaceForm(request.GET)
    alone = asked.is_valid() and (one := found.filter(**asked.cleaned_data)).exists()
    rows = one.annotate(text=F("body")) if alone else found.annotate(text=Left("body", BEGINNING))
    listed: QuerySet[Any] = rows.defer("body").annotate(length=Length("body"))
    cut = cutting.cut(request, listed, lambda each: cutting.as_html(each.text) + DRAFT_FORM)
    placed = [(each, threads.get("/".join(each.place.split("/")[:2]))) for each in cut.items]
    titles = page_drafts.titles(viewer, (each.place for each in cut.items))
    context = {"drafts": placed, "cut": cut, "alone": alone, "page_titles": titles}
    return responses.show(request, "posts/drafts.jinja", context)


@guards.for_players
@require_safe
def formatting(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    topics = examples.by_topic(links.named(viewer.campaign.slug))
    return responses.show(request, "posts/formatting.jinja", {"topics": topics})
