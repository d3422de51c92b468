"""Changing what is on a map: its markers and its covers."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.forms import BaseForm
from django.http import Http404, HttpRequest, HttpResponse

from pbp.access import Viewer
from pbp.access.maps import Board, may_move
from pbp.actions.maps import covers, markers
from pbp.campaigns.models import Event
from pbp.maps import geometry
from pbp.maps.models import Map
from pbp.queries.maps import ShownMap, with_pictures
from pbp.web import errors, guards, responses
from pbp.web.maps.forms import AddForm, AreaForm, EditForm, MoveForm
from pbp.web.maps.views import map_or_404
from pbp.web.submissions import act_on_buttons, act_on_form, first_error, posted, submission

_DONE = {
    "cover-all": "Covered the whole map.",
    "uncover-all": "Uncovered the whole map.",
    "undo": "Undid the last change to the covers.",
}
_NOT_MADE = "That change was not made. The map or the marker is not there for you to change."


def _answer(
    request: HttpRequest,
    viewer: Viewer,
    map: Map,
    form: BaseForm,
    act: Callable[[], Event],
    **context: Any,
) -> HttpResponse:
    """A script keeps its form on the page. With none, a refusal shows it on a page of its own."""
    back = responses.back_to(request, viewer, map.url)
    if act_on_form(form, act):
        return responses.done(request, back)
    if form.is_bound and responses.is_htmx(request):
        return errors.error_page(request, first_error(form), 409)
    context |= {"form": form, "shown": ShownMap(viewer, map), "back": back}
    return responses.show(request, "maps/form.jinja", context, refused=form.is_bound)


@guards.for_players
def add(request: HttpRequest, viewer: Viewer, map: str) -> HttpResponse:
    found, by = map_or_404(viewer, map), submission(request, viewer)
    form = AddForm(posted(request), found, viewer)

    def put() -> Event:
        asked = ("character", "label", "page", "hidden")
        details = {name: value for name, value in form.cleaned_data.items() if name in asked}
        return markers.add_marker(by, found, form.point(), **details)

    buttons = {"add": "Put it on the map"}
    return _answer(request, viewer, found, form, put, heading="Add a marker", buttons=buttons)


@guards.for_players
def marker(request: HttpRequest, viewer: Viewer, map: str, marker: str) -> HttpResponse:
    found, by = with_pictures(viewer).filter(key=map).first(), submission(request, viewer)
    seen = Board(found).markers(viewer) if found else ()
    row = next((each for each in seen if each.key == marker), None)
    if found is None or row is None or not may_move(viewer, row):
        if request.method != "POST":
            raise Http404
        return errors.error_page(request, _NOT_MADE, 404)
    pressed = {
        "hide": lambda: markers.hide_marker(by, found, marker),
        "show": lambda: markers.hide_marker(by, found, marker, False),
        "remove": lambda: markers.remove_marker(by, found, marker),
    }
    if request.POST.get("do") in pressed:
        return act_on_buttons(request, pressed, responses.back_to(request, viewer, found.url))
    edits = viewer.gm and (request.method != "POST" or "label" in request.POST)
    form = EditForm(posted(request), found, row) if edits else MoveForm(posted(request), found)
    if not edits:
        now = found.grid.square_at(row.x, row.y)
        form.fields["square"].help_text = f"It is now at {now}. Type the square that it goes to."

    def save() -> Event:
        if not edits:
            return markers.move_marker(by, found, marker, form.point())
        data = form.cleaned_data
        to = form.point() if data["square"] else None
        return markers.edit_marker(by, found, marker, data["label"], data["page"], to)

    buttons = {"save": "Save" if edits else "Move", "remove": "Take off the map"}
    return _answer(request, viewer, found, form, save, heading=str(row), buttons=buttons)


@guards.for_gms
def cover(request: HttpRequest, viewer: Viewer, map: str) -> HttpResponse:
    found, by = map_or_404(viewer, map), submission(request, viewer)
    pressed = {
        "cover-all": lambda: covers.paint(by, found, geometry.WHOLE, cover=True),
        "uncover-all": lambda: covers.paint(by, found, geometry.WHOLE, cover=False),
        "undo": lambda: covers.undo(by, found, request.POST.get("edition", "")),
    }

    def said(event: Event, words: str) -> Event:
        if not responses.is_htmx(request):  # a script says so itself
            messages.success(request, words)
        return event

    if (do := request.POST.get("do", "")) in pressed:
        telling = {do: lambda: said(pressed[do](), _DONE[do])}
        return act_on_buttons(request, telling, responses.back_to(request, viewer, found.url))
    form = AreaForm(posted(request), found)

    def paint() -> Event:
        return said(covers.paint(by, found, form.box(), cover=do == "cover"), form.what_was_done())

    buttons = {"": "Change these squares"}
    return _answer(request, viewer, found, form, paint, heading="Covers", buttons=buttons)
