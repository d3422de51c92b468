"""Telling a member's own visit from what their browser asks for by itself."""

from django.http import HttpRequest

from pbp.access import Viewer
from pbp.actions.memory import returning
from pbp.web.responses import is_htmx

BRIEFED = "briefed"  # in the address of each link from Since you were here
_SENDING = {"reply", "move"}  # someone may play from one open tab for weeks


def is_prefetch(request: HttpRequest) -> bool:
    purposes = (request.headers.get(name, "") for name in ("Sec-Purpose", "Purpose", "X-Moz"))
    return any("prefetch" in purpose for purpose in purposes)


def _opens_a_page(request: HttpRequest, route: str | None) -> bool:
    polls = is_htmx(request) or route == "poll" or "revision" in request.GET
    # Over plain HTTP a browser does not say what it wants the answer for.
    embeds = request.headers.get("Accept", "").startswith("image/")
    whole = request.headers.get("Sec-Fetch-Dest", "document") == "document"
    return request.method == "GET" and not (polls or embeds) and (whole or is_prefetch(request))


def note(request: HttpRequest, viewer: Viewer) -> None:
    route = request.resolver_match.url_name if request.resolver_match else None
    attended = not is_prefetch(request)
    if attended and BRIEFED in request.GET:
        returning.take_up(viewer)
    if _opens_a_page(request, route) or (request.method == "POST" and route in _SENDING):
        returning.look_in(viewer, attended=attended)
