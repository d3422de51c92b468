from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST, require_safe

from games.fields import fold
from games.refusal import Refusal
from games.words import name_order
from pbp import access, links
from pbp.access import Viewer
from pbp.actions.characters import sheets
from pbp.campaigns.models import Event
from pbp.characters.models import Character
from pbp.queries import squads
from pbp.queries.cast import Cast
from pbp.queries.scene import Scene
from pbp.queries.sheet_history import differences
from pbp.queries.whereabouts import Whereabouts
from pbp.state import stored
from pbp.web import cutting, guards, pane, responses
from pbp.web.characters.forms import SheetEditor
from pbp.web.characters.glances import Glance
from pbp.web.play.display import SceneDisplay
from pbp.web.submissions import act_on_button, posted, submission

HISTORY_PAGE = 50
RENAMED = "The name changed while you were editing it. Check it, then save again."


def _find(viewer: Viewer, number: int) -> Character:
    return get_object_or_404(
        access.characters(viewer).select_related("seat", "party"), number=number
    )


def _editable(viewer: Viewer, number: int) -> Character:
    character = _find(viewer, number)
    if not viewer.may_edit(character):
        raise Http404
    return character


def _sheet_url(viewer: Viewer, number: int | str) -> str:
    return links.to("character", viewer.campaign.slug, number)


@guards.for_readers
@require_safe
def index(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    found = access.characters(viewer).select_related("seat").order_by("number")
    everyone = sorted(found, key=lambda who: (who.status, name_order(who.name)))
    npcs = squads.entries(who for who in everyone if who.npc)
    context = {
        "players": [who for who in everyone if not who.npc],
        "npcs": [each for each in npcs if each.first.status != Character.Status.RETIRED],
        "retired": [each for each in npcs if each.first.status == Character.Status.RETIRED],
    }
    return responses.show(request, "characters/index.jinja", context)


@guards.for_readers
@require_safe
def sheet(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    character = _find(viewer, number)
    if beside := pane.scene_of(request, viewer):
        shown = {"character": character, "scene": beside}
        return responses.show(request, "links/_character.jinja", shown)
    if answer := responses.unchanged(request, viewer):
        return answer
    cast = Cast(viewer.campaign)
    where = Whereabouts(viewer.campaign, cast)
    # An NPC belongs to no party, so the GM may have its buttons act in any party's scene.
    choices = {str(each.number): each for each in where.scenes if character.npc}
    asked = choices.get(request.GET.get("scene", ""))
    scene = Scene(viewer.campaign, asked or where.of(character), cast=cast)
    here = f"{request.path}?scene={asked.number}" if asked else request.path
    display = SceneDisplay(viewer, scene, here)
    glance = Glance(display, scene.cast.characters[number])
    gives_orders = viewer.owns(character) or (viewer.gm and character.seat_id is None)
    context = {
        "character": character,
        "display": display,
        "glance": glance,
        "view": glance.view,
        "buttons": glance.buttons,
        "may_edit": viewer.may_edit(character),
        "orders": scene.game.orders if gives_orders else (),
        "first_scene": None,
        "split": len(where.scenes) > 1,
        "other_scenes": [each for each in choices.values() if each != scene.thread],
    }
    if viewer.owns(character) and not responses.is_htmx(request):
        has_played = access.posts(viewer).filter(character=character).exists()
        context["first_scene"] = None if has_played else scene.thread
    return responses.show(
        request, "characters/sheet.jinja", context, partial="characters/_sheet.jinja"
    )


@guards.for_readers
@require_safe
def sheet_history(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    character, game = _find(viewer, number), viewer.campaign.rulebook
    changes = access.sheet_changes(viewer, character).select_related("event__seat").order_by("-id")
    page = Paginator(changes, HISTORY_PAGE).get_page(request.GET.get("page"))
    rows = [(each.event, differences(game, each.before, each.after)) for each in page]
    cut = cutting.cut(
        request, [row for row in rows if row[1]], lambda row: cutting.as_html(*row[1])
    )
    context = {"character": character, "page": page, "rows": cut.items, "cut": cut}
    return responses.show(request, "characters/history.jinja", context)


@guards.for_players
@require_safe
def choose(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    taken = set(map(fold, access.characters(viewer).values_list("name", flat=True)))
    pregens = [
        (n, pregen, fold(pregen.name) in taken)
        for n, pregen in enumerate(viewer.campaign.rulebook.pregens)
    ]
    pregens.sort(key=lambda row: row[2])
    return responses.show(request, "characters/choose.jinja", {"pregens": pregens})


@guards.for_players
def make(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """From a blank sheet, or with `?from=` from a pregenerated one. `take` skips the form."""
    game = viewer.campaign.rulebook
    npc = viewer.gm and "npc" in request.GET
    pregen = {str(n): each for n, each in enumerate(game.pregens)}.get(request.GET.get("from", ""))
    name, base = (pregen.name, pregen.sheet) if pregen else ("", game.sheet_type())
    editor, sent, refusal = (
        SheetEditor(viewer.campaign, name, base, npc=npc),
        posted(request),
        None,
    )
    if sent is not None:
        by, taken = submission(request, viewer), pregen and "take" in sent
        try:
            name, base = (name, base) if taken else editor.read(sent)
            event = (sheets.make_npc if npc else sheets.make_character)(by, name, base)
            return redirect(_sheet_url(viewer, event.result))
        except Refusal as refused:
            refusal, sent = refused, None if taken else sent
    context = {"character": None, "editor": editor, "form": editor.form(sent, refusal)}
    return responses.show(request, "characters/edit.jinja", context, refused=bool(refusal))


@guards.for_players
def edit(request: HttpRequest, viewer: Viewer, number: int, field: str = "") -> HttpResponse:
    """The whole sheet, or in place just the part that `field` names."""
    character, game = _editable(viewer, number), viewer.campaign.rulebook
    current = game.sheet_type.model_validate(character.sheet)
    called = character.squad or character.name
    editor = SheetEditor(viewer.campaign, called, current, npc=character.npc, part=field)
    if not editor.layout:
        raise Http404
    sent, back = posted(request), responses.back_to(request, viewer, _sheet_url(viewer, number))
    if field and "#" not in back:
        back += f"#change-{number}-{field}"
    refusal: Refusal | None = None
    if sent is not None:
        editor.resume(sent)
        try:
            name, edited = editor.read(sent)
            if name == editor.name:  # left as it was drawn, so it follows any renaming since
                name = called
            elif called not in (editor.name, name):
                raise sheets.SheetMoved(RENAMED)
            by = submission(request, viewer)
            sheets.edit_sheet(by, character, name, stored(editor.base), edited)
            return responses.done(request, back)
        except sheets.SheetMoved as moved:
            sent, refusal = editor.rebased(sent, called, current, moved)
        except Refusal as refused:
            refusal = refused
    form = editor.form(sent, refusal)
    context = {"character": character, "editor": editor, "form": form, "back": back}
    partial = "characters/_change.jinja" if field else ""
    return responses.show(
        request, "characters/edit.jinja", context, partial=partial, refused=bool(refusal)
    )


@guards.for_players
@require_POST
def give_orders(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    character, by = _editable(viewer, number), submission(request, viewer)
    known = {order.value for order in viewer.campaign.rulebook.orders}
    orders = list(known & set(request.POST.getlist("orders")))

    def save() -> Event:
        event = sheets.give_orders(by, character, orders)
        messages.success(request, f"{character.name}’s standing orders are saved.")
        return event

    return act_on_button(request, save, _sheet_url(viewer, number))
