from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from games.core import Place
from games.fields import fold
from games.refusal import Refusal
from pbp import access, web
from pbp.access import Viewer
from pbp.campaigns.models import Event
from pbp.characters import actions, history
from pbp.characters.forms import QuickNpcForm, SheetEditor
from pbp.characters.models import Character
from pbp.play.cards import Desk
from pbp.play.record import stored
from pbp.play.scene import Scene, main_thread

HISTORY_PAGE = 50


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
    return reverse("character", args=[viewer.campaign.slug, number])


@web.for_readers
@require_safe
def index(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return _index(request, viewer, QuickNpcForm(None, viewer.campaign.rulebook))


def _index(request: HttpRequest, viewer: Viewer, form: QuickNpcForm) -> HttpResponse:
    everyone = list(access.characters(viewer).select_related("seat").order_by("status", "name"))
    context = {
        "players": [who for who in everyone if not who.npc],
        "npcs": [who for who in everyone if who.npc],
        "form": form,
    }
    return web.show(request, "characters/index.html", context, refused=form.is_bound)


@web.for_readers
@require_safe
def sheet(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    character = _find(viewer, number)
    if answer := web.unchanged(request, viewer):
        return answer
    scene = Scene(viewer.campaign, main_thread(viewer.campaign, character.party))
    desk = Desk(viewer, scene, request.path)
    gives_orders = viewer.owns(character) or (viewer.gm and character.seat_id is None)
    context = {
        "character": character,
        "desk": desk,
        "view": scene.game.sheet_view(scene.table, number),
        "buttons": desk.buttons(Place.CHARACTER, about=number),
        "may_edit": viewer.may_edit(character),
        "orders": scene.game.orders if gives_orders else (),
    }
    if viewer.owns(character) and not web.is_htmx(request):
        has_played = access.posts(viewer).filter(character=character).exists()
        context["first_scene"] = None if has_played else scene.thread
    return web.show(request, "characters/sheet.html", context, partial="characters/_sheet.html")


@web.for_readers
@require_safe
def sheet_history(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    character, game = _find(viewer, number), viewer.campaign.rulebook
    changes = access.sheet_changes(viewer, character).select_related("event__seat").order_by("-id")
    page = Paginator(changes, HISTORY_PAGE).get_page(request.GET.get("page"))
    rows = [(each.event, history.differences(game, each.before, each.after)) for each in page]
    context = {"character": character, "page": page, "rows": [row for row in rows if row[1]]}
    return web.show(request, "characters/history.html", context)


@web.for_players
@require_safe
def choose(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    taken = set(map(fold, access.characters(viewer).values_list("name", flat=True)))
    pregens = [
        (n, pregen, fold(pregen.name) in taken)
        for n, pregen in enumerate(viewer.campaign.rulebook.pregens)
    ]
    pregens.sort(key=lambda row: row[2])
    return web.show(request, "characters/choose.html", {"pregens": pregens})


@web.for_players
def make(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """From a blank sheet, or with `?from=` from a pregenerated one. `take` skips the form."""
    game = viewer.campaign.rulebook
    npc = viewer.gm and "npc" in request.GET
    pregen = {str(n): each for n, each in enumerate(game.pregens)}.get(request.GET.get("from", ""))
    name, base = (pregen.name, pregen.sheet) if pregen else ("", game.sheet_type())
    editor, sent, refusal = SheetEditor(game, name, base, npc=npc), web.posted(request), None
    if sent is not None:
        by, taken = web.submission(request, viewer), pregen and "take" in sent
        try:
            name, base = (name, base) if taken else editor.read(sent)
            event = (actions.make_npc if npc else actions.make_character)(by, name, base)
            return redirect(_sheet_url(viewer, event.result))
        except Refusal as refused:
            refusal, sent = refused, None if taken else sent
    context = {"editor": editor, "form": editor.form(sent, refusal)}
    return web.show(request, "characters/edit.html", context, refused=bool(refusal))


@web.for_players
def edit(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    character, game = _editable(viewer, number), viewer.campaign.rulebook
    current = game.sheet_type.model_validate(character.sheet)
    editor = SheetEditor(game, character.name, current, npc=character.npc)
    sent = web.posted(request)
    refusal: Refusal | None = None
    if sent is not None:
        editor.resume(sent)
        try:
            name, edited = editor.read(sent)
            by = web.submission(request, viewer)
            actions.edit_sheet(by, character, name, stored(editor.base), edited)
            return redirect(_sheet_url(viewer, number))
        except actions.SheetMoved as moved:
            refusal, sent = moved, editor.rebased(sent, current)
        except Refusal as refused:
            refusal = refused
    context = {"character": character, "editor": editor, "form": editor.form(sent, refusal)}
    return web.show(request, "characters/edit.html", context, refused=bool(refusal))


@web.for_gms
@require_POST
def quick_npc(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = QuickNpcForm(request.POST, viewer.campaign.rulebook)
    by = web.submission(request, viewer)
    if web.attempt(form, lambda: actions.make_npc(by, form.cleaned_data["name"], form.sheet())):
        return redirect(reverse("characters", args=[viewer.campaign.slug]) + "#npcs")
    return _index(request, viewer, form)


@web.for_gms
@require_POST
def copy_npc(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    original, by = _find(viewer, number), web.submission(request, viewer)
    back = reverse("characters", args=[viewer.campaign.slug]) + "#npcs"
    return web.press(request, lambda: actions.copy_npc(by, original), back)


@web.for_players
@require_POST
def give_orders(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    character, by = _editable(viewer, number), web.submission(request, viewer)
    known = {order.value for order in viewer.campaign.rulebook.orders}
    orders = list(known & set(request.POST.getlist("orders")))

    def save() -> Event:
        event = actions.give_orders(by, character, orders)
        messages.success(request, f"{character.name}’s standing orders are saved.")
        return event

    return web.press(request, save, _sheet_url(viewer, number))
