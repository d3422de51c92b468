"""Answering with a page, or for htmx with its partial."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django_htmx.http import HttpResponseClientRedirect, trigger_client_event

from pbp.access import Viewer

REFUSED = 422


def is_htmx(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers


def show(
    request: HttpRequest,
    page: str,
    context: Mapping[str, Any],
    *,
    partial: str = "",
    refused: bool = False,
) -> HttpResponse:
    """A page, or for htmx just the partial that the page includes."""
    template = partial if partial and is_htmx(request) else page
    return render(request, template, dict(context), status=REFUSED if refused else 200)


def go(request: HttpRequest, url: str) -> HttpResponse:
    return HttpResponseClientRedirect(url) if is_htmx(request) else HttpResponseRedirect(url)


def back_to(request: HttpRequest, viewer: Viewer, otherwise: str) -> str:
    """Where the address says to go back to, if that is within the campaign."""
    back = request.GET.get("back", "")
    return back if back.startswith(viewer.campaign.url) and back.isprintable() else otherwise


def done(request: HttpRequest, back: str) -> HttpResponse:
    """After a change: go back, or with htmx have the page's live part refresh where it stands."""
    return changed(HttpResponse()) if is_htmx(request) else HttpResponseRedirect(back)


def changed(response: HttpResponse) -> HttpResponse:
    return trigger_client_event(response, "changed", after="settle")


def unchanged(request: HttpRequest, viewer: Viewer) -> HttpResponse | None:
    """The empty answer to a poll from a page that is up to date."""
    if request.GET.get("revision") == str(viewer.revision):
        return HttpResponse(status=204)
    return None
