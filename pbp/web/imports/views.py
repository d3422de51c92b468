"""A member's page of the imported names that a GM says are theirs."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from games.refusal import Refusal
from pbp.access import Viewer
from pbp.actions.imports import ties
from pbp.queries import imports
from pbp.web import guards, responses
from pbp.web.submissions import submission


@guards.for_seats
def names(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    if viewer.seat is None:
        raise Http404
    if request.method != "POST":
        offers = imports.offers(viewer, viewer.seat)
        return responses.show(request, "imports/names.jinja", {"offers": offers})
    mine = request.POST.get("do") == "mine"
    try:
        ties.answer(submission(request, viewer), set(request.POST.getlist("offer")), mine=mine)
        messages.success(request, f"Those posts are {'now' if mine else 'not'} shown as yours.")
    except Refusal as refusal:
        messages.error(request, refusal.message)
    ties.apply_soon(viewer.campaign)
    return redirect(request.path)
