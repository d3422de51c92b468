"""Decorators that find a campaign view's viewer, and answer 404 to whoever may not use it."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec

from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.utils.cache import patch_cache_control, patch_vary_headers

from pbp import access
from pbp.access import Viewer
from pbp.web import errors, missing_game, visiting
from pbp.web.responses import is_htmx

P = ParamSpec("P")
TableView = Callable[Concatenate[HttpRequest, Viewer, P], HttpResponseBase]
View = Callable[..., HttpResponseBase]
VIEW_AS = "view_as"  # in the session: {slug: seat number}


def _guarded(view: TableView[P], admits: Callable[[Viewer], bool]) -> View:
    @wraps(view)
    def guard(request: HttpRequest, slug: str, *args: Any, **kwargs: Any) -> HttpResponseBase:
        viewer = access.viewer(request.user.pk, slug, request.session.get(VIEW_AS, {}).get(slug))
        if viewer and viewer.borrowed:
            request.viewer = viewer  # type: ignore[attr-defined]  # even an error shows the way out
        if viewer is None or not admits(viewer):
            return _not_found_or_sign_in(request)
        if viewer.borrowed and request.method not in ("GET", "HEAD"):
            return errors.error_page(
                request, "You are viewing as a player, which is read-only.", 409
            )
        request.viewer = viewer  # type: ignore[attr-defined]
        visiting.note(request, viewer)
        refusal = missing_game.answer(request, viewer.campaign)
        response = refusal or view(request, viewer, *args, **kwargs)
        if "Cache-Control" not in response:
            patch_cache_control(response, private=True, no_cache=True)
        patch_vary_headers(response, ["HX-Request"])
        return response

    return guard


def _not_found_or_sign_in(request: HttpRequest) -> HttpResponse:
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


def reload_viewer(request: HttpRequest) -> Viewer:
    """The viewer once more, after an action may have changed their campaign or their dice."""
    viewer: Viewer = request.viewer  # type: ignore[attr-defined]
    viewer.campaign.refresh_from_db()
    if viewer.seat:
        viewer.seat.refresh_from_db()
    return viewer
