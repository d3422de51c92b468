"""Text that is sent to a page which its writer can no longer open."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django_htmx.http import reswap, retarget

from pbp.access import Viewer
from pbp.web import responses
from pbp.web.posts.forms import PlaceForm


def keeping_text(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """The text comes back, in one answer for a page that is deleted, hidden or never was."""

    @wraps(view)
    def guarded(request: HttpRequest, viewer: Viewer, **named: Any) -> HttpResponse:
        try:
            return view(request, viewer, **named)
        except Http404:
            sent = PlaceForm({"place": request.POST.get("kept_at")})
            if "body" not in request.POST or not sent.is_valid():
                raise
        context = {"place": sent.cleaned_data["place"], "sent": request.POST}
        answer = responses.show(
            request, "notebook/gone.jinja", context, partial="notebook/_gone.jinja", refused=True
        )
        return reswap(retarget(answer, "#editor"), "outerHTML")  # even for Preview

    return guarded
