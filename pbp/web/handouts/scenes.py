"""The scene in which something done from a page is posted."""

from django.http import HttpRequest

from games.refusal import Refusal
from pbp.access import Viewer
from pbp.queries.random_tables import scenes_to_post_in
from pbp.queries.threads import numbered
from pbp.threads.models import Thread
from pbp.web.pane import scene_of


def _named(viewer: Viewer, typed: str) -> Thread | None:
    is_number = typed.isascii() and typed.isdigit() and len(typed) < 10
    return next(iter(numbered(viewer, int(typed))), None) if is_number else None


def scenes_for(request: HttpRequest, viewer: Viewer) -> list[Thread]:
    """To choose from, with the default first: the one last chosen, or the page's way in."""
    scenes = scenes_to_post_in(viewer, scene_of(request, viewer))
    asked = _named(viewer, request.POST.get("scene") or request.GET.get("scene", ""))
    if asked and not viewer.barred(asked):
        return [asked, *(each for each in scenes if each != asked)]
    return scenes


def chosen_scene(request: HttpRequest, viewer: Viewer) -> Thread:
    if thread := _named(viewer, request.POST.get("scene", "")):
        return thread
    raise Refusal("That scene is no longer open to you. Choose another.")
