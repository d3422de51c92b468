"""A GM reads the campaign as one of its players does."""

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from pbp import audience, ledger, web
from pbp.access import Viewer
from pbp.campaigns.models import Seat
from pbp.ledger import Act


@ledger.upkeep
def view_as(act: Act, seat: Seat) -> None:
    act.noticed_by(audience.GMS)
    act.done(f"Viewed the campaign as {seat.name}", seat.number)


@web.for_gms
@require_POST
def start(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    others = viewer.campaign.seats.filter(
        status=Seat.Status.ACTIVE, role__in=[Seat.Role.PLAYER, Seat.Role.READER]
    )
    view_as(web.submission(request, viewer), get_object_or_404(others, number=number))
    borrowed = request.session.get(web.VIEW_AS, {})
    request.session[web.VIEW_AS] = {**borrowed, viewer.campaign.slug: number}
    return redirect(viewer.campaign)


def stop(request: HttpRequest, slug: str) -> HttpResponseBase:
    """Ends the borrowing before the guard looks, since a borrowed seat can send nothing."""
    borrowed = request.session.get(web.VIEW_AS, {})
    if request.method == "POST" and slug in borrowed:
        request.session[web.VIEW_AS] = {key: n for key, n in borrowed.items() if key != slug}
    return _back(request, slug)


@web.for_gms
@require_POST
def _back(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return redirect("members", viewer.campaign.slug)
