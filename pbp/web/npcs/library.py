"""The GM's library: keeping an NPC, and the account's own pages for what is kept."""

from __future__ import annotations

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from games import missing
from games.fields import fold
from games.refusal import Refusal
from games.registry import GAMES
from games.words import name_order
from pbp import access, links
from pbp.access import Viewer
from pbp.actions.characters import library
from pbp.characters.models import KeptNpc
from pbp.queries.missing_games import plain_values
from pbp.web import guards, responses
from pbp.web.fields import LineField
from pbp.web.npcs.rows import confirm
from pbp.web.submissions import posted


class NameForm(forms.Form):
    name = LineField(max_length=80)

    def refuse(self, refusal: Refusal) -> None:
        self.add_error(refusal.field or None, refusal.message)


class KeepForm(NameForm):
    replacing = forms.ChoiceField(
        label="Keep it as",
        required=False,
        error_messages={"invalid_choice": "That entry is no longer in your library."},
    )

    def __init__(self, data: Any, entries: list[KeptNpc], name: str) -> None:
        self.entries = {entry.key: entry for entry in entries}
        twin = next((entry.key for entry in entries if fold(entry.name) == fold(name)), "")
        super().__init__(data, initial={"name": name, "replacing": twin})
        choices = [("", "A new entry"), *((e.key, f"A replacement for {e}") for e in entries)]
        self.fields["replacing"].choices = choices  # type: ignore[attr-defined]


def _listed(request: HttpRequest, game: str = "") -> list[KeptNpc]:
    entries = access.library(request.user.pk, game).defer("sheet", "portrait")
    return sorted(entries, key=lambda entry: name_order(entry.name))


@guards.for_gms
def keep(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    character = get_object_or_404(access.characters(viewer), number=number)
    name, entries = character.squad or character.name, _listed(request, viewer.campaign.game)
    back = responses.back_to(request, viewer, links.to("character", viewer.campaign.slug, number))
    form, problem = KeepForm(posted(request), entries, name), ""
    if form.is_valid():
        replacing = form.entries.get(form.cleaned_data["replacing"])
        try:
            entry = library.keep(viewer, character, form.cleaned_data["name"], replacing)
            confirm(request, f"{entry} is in your library.")
            return redirect(back)
        except Refusal as refusal:
            if "replacing" in request.POST:
                form.refuse(refusal)
            else:  # the sheet's one button, which asked nothing
                form, problem = KeepForm(None, entries, name), refusal.message
    context = {"name": name, "form": form, "problem": problem, "back": back}
    return responses.show(request, "npcs/keep.jinja", context, refused=request.method == "POST")


@login_required
@never_cache
@require_safe
def shelves(request: HttpRequest) -> HttpResponse:
    entries = _listed(request)
    by_game: dict[str, list[KeptNpc]] = {}
    for each in entries:
        found = GAMES.get(each.game)
        game = found.name if found else f"{missing.stand_in(each.game).name} (not installed)"
        by_game.setdefault(game, []).append(each)
    context = {"shelves": sorted(by_game.items()), "kept": len(entries), "most": library.MOST_KEPT}
    return responses.show(request, "npcs/library.jinja", context)


@login_required
@never_cache
def entry(request: HttpRequest, key: str) -> HttpResponse:
    kept = get_object_or_404(access.library(request.user.pk), key=key)
    if "remove" in request.POST:
        library.remove(kept)
        messages.success(request, f"{kept.name} is removed from your library.")
        return redirect("library")
    form = NameForm(posted(request), initial={"name": kept.name})
    if form.is_valid():
        try:
            library.rename(kept, form.cleaned_data["name"])
            return redirect("library")
        except Refusal as refusal:
            form.refuse(refusal)
    game = GAMES.get(kept.game)
    facts = (
        game.facts(game.sheet_type.model_validate(kept.sheet))
        if game
        else dict(plain_values(kept.sheet))
    )
    context = {"entry": kept, "form": form, "facts": facts}
    return responses.show(request, "npcs/entry.jinja", context, refused=form.is_bound)
