"""Starting and stopping a GM's view of the campaign as one of its players."""

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from pbp.access import Viewer
from pbp.actions.seats.viewing import view_as
from pbp.campaigns.models import Seat
from pbp.web import guards
from pbp.web.submissions import submission


@guards.for_gms
@require_POST
def start(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    others = viewer.campaign.seats.filter(
        status=Seat.Status.ACTIVE, role__in=[Seat.Role.PLAYER, Seat.Role.READER]
    )
    view_as(submission(request, viewer), get_object_or_404(others, number=number))
    borrowed = request.session.get(guards.VIEW_AS, {})
    request.session[guards.VIEW_AS] = {**borrowed, viewer.campaign.slug: number}
    return redirect(viewer.campaign)


def stop(request: HttpRequest, slug: str) -> HttpResponseBase:
    """Ends View as before the guard runs, since the guard refuses every POST during it."""
    borrowed = request.session.get(guards.VIEW_AS, {})
    if request.method == "POST" and slug in borrowed:
        request.session[guards.VIEW_AS] = {key: n for key, n in borrowed.items() if key != slug}
    return _back(request, slug)


@guards.for_gms
@require_POST
def _back(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return redirect("members", viewer.campaign.slug)
