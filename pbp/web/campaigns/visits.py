"""The way to a reader's move, and on to the next game that waits on them."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from pbp import links
from pbp.access import Viewer
from pbp.queries import onward as places
from pbp.queries.threads import numbered_with_unread
from pbp.web import guards, responses
from pbp.web.lookups import first_or_404, thread_or_404
from pbp.web.push import offering


@guards.for_seats
@require_safe
def my_move(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    """For a mail or a notice, which cannot know what will be unread when it is opened."""
    thread: Any = first_or_404(numbered_with_unread(viewer, number, False))
    card = request.GET.get("card", "0")
    if not (card.isascii() and card.isdigit() and len(card) < 10):
        raise Http404
    unread = bool(thread.first_unread)
    return redirect(links.my_move(viewer.campaign.slug, number, int(card), unread=unread))


@guards.for_seats
@require_safe
def onward(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    """Goes on from this thread. For htmx, the link that says what is waiting."""
    thread = thread_or_404(viewer, number)
    if responses.is_htmx(request):
        context: dict[str, object] = {"thread": thread, "onward": places.after(viewer, number)}
        context["offer_push"] = offering.is_due(request, viewer)
        return responses.show(request, "threads/_next.jinja", context)
    found = places.after(viewer, number, placed=True)
    return redirect(found.turn.url if found else "home")
