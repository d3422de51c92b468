"""Since you were here: as a page, on the campaign's page, and before a thread."""

from collections.abc import Sequence
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from pbp import access
from pbp.access import Viewer
from pbp.access.memory import own_seat
from pbp.actions.memory import returning
from pbp.queries import backlog, briefing
from pbp.queries.threads import listed
from pbp.web import guards, responses
from pbp.web.visiting import BRIEFED


def _briefed(url: str) -> str:
    address, hash_sign, anchor = url.partition("#")
    return f"{address}{'&' if '?' in address else '?'}{BRIEFED}=1{hash_sign}{anchor}"


def _context(viewer: Viewer, threads: Sequence[Any], *, whole: bool = False) -> dict[str, Any]:
    latest = backlog.latest(viewer, threads, timezone.now())
    made = latest and briefing.of(viewer, latest, threads, whole=whole)
    return {"briefing": made, "briefed": _briefed, "now": timezone.now()}


def on_front_page(viewer: Viewer, threads: Sequence[Any]) -> dict[str, Any]:
    seat = own_seat(viewer)
    if seat and seat.briefing and backlog.is_caught_up(seat, threads):
        returning.dismiss(viewer)
    returning.fall_behind(viewer, threads)
    return _context(viewer, threads) if seat and seat.briefing else {"briefing": None}


@guards.for_seats
@require_safe
def since(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    threads, key = listed(viewer), request.GET.get("from", "")
    begun = access.posts(viewer).filter(key=key).only("pk").first() if key.isalnum() else None
    returning.fall_behind(viewer, threads, begun.pk if begun else None)
    context = _context(viewer, threads, whole="all" in request.GET)
    return responses.show(request, "memory/since.jinja", context, partial="memory/_since.jinja")


@guards.for_seats
@require_POST
def dismiss(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    returning.dismiss(viewer)
    if responses.is_htmx(request):
        return HttpResponse(status=204)
    return redirect(responses.back_to(request, viewer, viewer.campaign.url))
