"""What every campaign view does: find the viewer, name the submission, and answer."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.db.models import QuerySet
from django.forms import BaseForm
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.shortcuts import render
from django.utils.cache import patch_cache_control, patch_vary_headers
from django_htmx.http import HttpResponseClientRedirect, trigger_client_event

from games.refusal import Refusal
from pbp import access
from pbp.access import Viewer
from pbp.campaigns.models import Event
from pbp.ledger import Submission
from pbp.pages import errors
from pbp.prepared import prepared
from pbp.threads.models import Thread

P = ParamSpec("P")
Row = TypeVar("Row")
TableView = Callable[Concatenate[HttpRequest, Viewer, P], HttpResponseBase]
View = Callable[..., HttpResponseBase]

REFUSED = 422
VIEW_AS = "view_as"  # in the session: {slug: seat number}
_NOT_CONTENT = {"csrfmiddlewaretoken", "nonce", "commitment", "stamp", "draft"}


def _guarded(view: TableView[P], admits: Callable[[Viewer], bool]) -> View:
    @wraps(view)
    def guard(request: HttpRequest, slug: str, *args: Any, **kwargs: Any) -> HttpResponseBase:
        viewer = access.viewer(request.user.pk, slug, request.session.get(VIEW_AS, {}).get(slug))
        if viewer and viewer.borrowed:
            request.viewer = viewer  # type: ignore[attr-defined]  # even an error shows the way out
        if viewer is None or not admits(viewer):
            return _absent(request)
        if viewer.borrowed and request.method not in ("GET", "HEAD"):
            return errors.kept(request, "You are viewing as a player, which is read-only.", 409)
        request.viewer = viewer  # type: ignore[attr-defined]
        response = view(request, viewer, *args, **kwargs)
        if "Cache-Control" not in response:
            patch_cache_control(response, private=True, no_cache=True)
        patch_vary_headers(response, ["HX-Request"])
        return response

    return guard


def _absent(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated:
        raise Http404
    if request.method == "POST" or is_htmx(request):
        return errors.signed_out(request)
    return redirect_to_login(request.get_full_path())


def for_readers(view: TableView[P]) -> View:
    """Anyone who may read the campaign, the public included. The view gets a Viewer, not a slug."""
    return _guarded(view, lambda viewer: True)


def for_seats(view: TableView[P]) -> View:
    return _guarded(view, lambda viewer: viewer.seat is not None)


def for_players(view: TableView[P]) -> View:
    """Players and GMs."""
    return _guarded(view, lambda viewer: viewer.plays)


def for_gms(view: TableView[P]) -> View:
    return _guarded(view, lambda viewer: viewer.gm)


def only(rows: Sequence[Row]) -> Row:
    """`get_object_or_404`, for a prepared query."""
    if not rows:
        raise Http404
    return rows[0]


@prepared
def _thread(viewer: Viewer, number: int) -> QuerySet[Thread]:
    return access.threads(viewer).select_related("party").filter(number=number)


def thread(viewer: Viewer, number: int) -> Thread:
    return only(_thread(viewer, number))


def afresh(request: HttpRequest) -> Viewer:
    """The viewer once more, after an action may have changed their campaign or their dice."""
    viewer: Viewer = request.viewer  # type: ignore[attr-defined]
    viewer.campaign.refresh_from_db()
    if viewer.seat:
        viewer.seat.refresh_from_db()
    return viewer


def is_htmx(request: HttpRequest) -> bool:
    return bool(getattr(request, "htmx", False))


def submission(request: HttpRequest, viewer: Viewer) -> Submission:
    """The same form with the same content acts once. Changed content is never thrown away."""
    once = ""
    if request.POST.get("once"):
        content = sorted(item for item in request.POST.lists() if item[0] not in _NOT_CONTENT)
        text = json.dumps([request.user.pk, request.path, content])
        once = hashlib.sha256(text.encode()).hexdigest()
    if viewer.seat is None:
        raise Http404
    return Submission(
        viewer.campaign,
        viewer.seat,
        once=once,
        nonce="".join(request.POST.get("nonce", "").split()),
        commitment=request.POST.get("commitment", ""),
        form=request.POST.get("once", ""),
    )


def posted(request: HttpRequest) -> Any:
    """What to bind a form to: nothing unless it was sent."""
    return request.POST if request.method == "POST" else None


def attempt(form: BaseForm, act: Callable[[], Event]) -> Event | None:
    """Act on a valid form. A refusal becomes the form's error."""
    if not form.is_valid():
        return None
    try:
        return act()
    except Refusal as refusal:
        form.add_error(refusal.field if refusal.field in form.fields else None, refusal.message)
        return None


def press(request: HttpRequest, act: Callable[[], Event], back: str) -> HttpResponse:
    """Act on a button that has no form to show again, and go back."""
    try:
        act()
    except Refusal as refusal:
        if is_htmx(request):
            return changed(errors.kept(request, refusal.message, 409))
        messages.error(request, refusal.message)
    return done(request, back)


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
    return render(request, template, context, status=REFUSED if refused else 200)


def go(request: HttpRequest, url: str) -> HttpResponse:
    return HttpResponseClientRedirect(url) if is_htmx(request) else HttpResponseRedirect(url)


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
