"""Looking at a map: in a scene's side, on a page of its own, and its picture."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.cache import get_conditional_response
from django.views.decorators.http import require_safe

from games.refusal import Refusal
from pbp.access import Viewer
from pbp.actions.maps import rendering
from pbp.maps.models import Map
from pbp.queries import maps
from pbp.threads.models import Thread
from pbp.web import guards, responses
from pbp.web.lookups import thread_or_404
from pbp.web.not_now import not_now


def map_or_404(viewer: Viewer, key: str) -> Map:
    return get_object_or_404(maps.with_pictures(viewer), key=key)


def _show(
    request: HttpRequest, viewer: Viewer, map: Map | None, scene: Thread | None
) -> HttpResponse:
    as_players = request.GET.get("as") == "players"
    shown = maps.ShownMap(viewer, map, as_players=as_players) if map else None
    context = {"shown": shown, "scene": scene}
    return responses.show(request, "maps/map.jinja", context, partial="maps/_map.jinja")


def _idle(request: HttpRequest, viewer: Viewer) -> HttpResponse | None:
    """A map's own page polls only for the revision. Its script then asks for the map."""
    if "poll" not in request.GET:
        return None
    unchanged = responses.unchanged(request, viewer)
    return unchanged or responses.show(request, "maps/_revision.jinja", {})


@guards.for_readers
@require_safe
def of_scene(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    if answer := _idle(request, viewer):
        return answer
    scene = thread_or_404(viewer, number)
    return _show(request, viewer, maps.pinned_to(viewer, scene), scene)


@guards.for_readers
@require_safe
def page(request: HttpRequest, viewer: Viewer, map: str) -> HttpResponse:
    return _idle(request, viewer) or _show(request, viewer, map_or_404(viewer, map), None)


@guards.for_readers
@require_safe
def picture(request: HttpRequest, viewer: Viewer, map: str, edition: str) -> HttpResponse:
    """With the covers as they now stand painted on. Only a GM may have it bare."""
    found = map_or_404(viewer, map)
    allowed = [found.covers, []] if viewer.gm else [found.covers]
    covers = next((each for each in allowed if found.edition(each) == edition), None)
    if covers is None:
        raise Http404
    if unchanged := get_conditional_response(request, etag=f'"{edition}"'):
        return unchanged
    try:
        content = rendering.picture(found, covers)
    except Refusal as refusal:
        return not_now(request, refusal)
    # More may have been covered while it was being made.
    now = map_or_404(viewer, map)
    if not content or not (viewer.gm or now.edition(now.covers) == edition):
        raise Http404
    return HttpResponse(content, content_type="image/webp", headers={"ETag": f'"{edition}"'})
