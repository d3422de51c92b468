from dataclasses import replace

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST, require_safe

from games.fields import fold
from games.refusal import Refusal
from games.words import name_order
from pbp import access, links, markup
from pbp.access import Viewer
from pbp.actions.characters import sheets
from pbp.actions.posts import drafts
from pbp.campaigns.models import Event
from pbp.characters.models import Character
from pbp.queries import squads
from pbp.queries.cast import Cast
from pbp.queries.scene import Scene
from pbp.queries.sheet_drafts import sheet_drafts
from pbp.queries.sheet_history import changes_seen, differences, sees_whole_sheet
from pbp.queries.whereabouts import Whereabouts
from pbp.state import stored
from pbp.web import cutting, errors, guards, pane, responses
from pbp.web.characters.forms import SheetEditor, tell_of_unseen
from pbp.web.characters.glances import Glance
from pbp.web.play.display import SceneDisplay
from pbp.web.play.forms import PREFIX
from pbp.web.submissions import act_on_button, draft_place, posted, sent_draft, submission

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
    page = Paginator(changes_seen(viewer, character), HISTORY_PAGE).get_page(
        request.GET.get("page")
    )
    changes = access.sheet_changes(viewer, character).filter(pk__in=list(page)).order_by("-id")
    whole = sees_whole_sheet(viewer, character)
    rows = [
        (each.event, differences(game, each.before, each.after, whole=whole))
        for each in changes.select_related("event__seat")
    ]
    cut = cutting.cut(
        request, [row for row in rows if row[1]], lambda row: cutting.as_html(*row[1])
    )
    context = {"character": character, "page": page, "rows": cut.items, "cut": cut}
    return responses.show(request, "characters/history.jinja", context)


@guards.for_players
@require_safe
def choose(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    if not (viewer.campaign.rulebook.pregens or sheet_drafts(viewer)):
        return redirect("start-character", viewer.campaign.slug)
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
        editor.expect(sent)
        try:
            name, base = (name, base) if taken else editor.read(sent)
            event = (sheets.make_npc if npc else sheets.make_character)(by, name, base)
            tell_of_unseen(request, game.kept_unseen(editor.base, base))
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
    sent, back = posted(request), responses.back_to(request, viewer, _sheet_url(viewer, number))
    if sent is not None:
        editor.resume(sent)
    if not editor.layout:
        raise Http404
    if field and "#" not in back:
        back += f"#change-{number}-{field}"
    refusal: Refusal | None = None
    if sent is not None:
        try:
            name, edited = editor.read(sent)
            if name == editor.name:  # left as it was drawn, so it follows any renaming since
                name = called
            elif called not in (editor.name, name):
                raise sheets.SheetMoved(RENAMED)
            by = submission(request, viewer)
            sheets.edit_sheet(by, character, name, stored(editor.base), edited)
            _clear_draft(request, viewer, editor.long_text)
            if unseen := game.kept_unseen(editor.base, edited):
                tell_of_unseen(request, unseen)
                return responses.go(request, back.partition("#")[0])  # a whole page, at its top
            return responses.done(request, back)
        except sheets.SheetMoved as moved:
            sent, refusal = editor.rebased(sent, called, current, moved)
        except Refusal as refused:
            refusal = refused
    if refusal and "tap" in request.POST and responses.is_htmx(request):  # it has no form to show
        return responses.changed(errors.error_page(request, refusal.message, 409))
    form = editor.form(sent, refusal)
    context = {"character": character, "editor": editor, "form": form, "back": back}
    context["draft_place"] = f"p/{draft_place(request, viewer)}" if editor.long_text else ""
    partial = "characters/_change.jinja" if field else ""
    return responses.show(
        request, "characters/edit.jinja", context, partial=partial, refused=bool(refusal)
    )


def _clear_draft(request: HttpRequest, viewer: Viewer, long_text: str) -> None:
    if long_text and viewer.seat:
        body = markup.normalise(request.POST.get(PREFIX + long_text, ""))
        sent = replace(sent_draft(request), body=body)
        drafts.clear_sent(viewer.seat, f"p/{draft_place(request, viewer)}", sent)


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
