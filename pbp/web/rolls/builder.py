"""The roll builder's lazily loaded parts, and the page of a seat's saved rolls."""

from __future__ import annotations

import json
from contextlib import suppress

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods, require_safe

from games import dice
from games.dice import building
from games.fields import fold
from games.refusal import Refusal
from games.words import count
from pbp.access import Viewer
from pbp.access.memory import own_seat
from pbp.access.saved_rolls import saved_elsewhere, saved_rolls
from pbp.actions.rolls import saving
from pbp.campaigns.models import Campaign, Seat
from pbp.rolls.models import MOST_SAVED, SavedRoll
from pbp.web import guards, responses
from pbp.web.fields import LineField
from pbp.web.posts import preview
from pbp.web.submissions import first_error, posted


class SaveForm(forms.Form):
    name = LineField(required=False, help_text="A name that you have used replaces that roll.")
    notation = LineField(
        label="Dice to roll",
        required=False,
        help_text="Such as 1d20+5 adv, 4d6dl1 or 6d10cs>=8.",
        widget=forms.TextInput({"autocapitalize": "off", "spellcheck": "false"}),
    )
    secret = forms.BooleanField(label="Only I and the GM see them", required=False)


def _parsed(text: str) -> dice.Notation | None:
    with suppress(Refusal):
        return dice.parse(text)
    return None


@guards.for_players
@require_safe
def controls(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    sample = _parsed(viewer.campaign.rulebook.sample_roll)
    usual = building.answers_for(sample)["die"] if sample else ""
    context: dict[str, object] = {"saved": saved_rolls(viewer), "usual": usual}
    context["elsewhere"] = saved_elsewhere(viewer).exists  # asked only if none is saved here
    return responses.show(request, "rolls/_builder.jinja", context)


@guards.for_players
@require_safe
def words(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """A roll in words, with its odds: as typed, or as the control that was `changed` makes it."""
    text, changed = request.GET.get("notation", ""), request.GET.get("changed", "")
    answers, roll, problem = {}, None, ""
    try:
        if changed:
            before, text = _parsed(text), ""  # answers that make no roll leave nothing to add
            answers = building.settled(request.GET.dict(), changed)
            text = building.built(answers, before)
        roll = preview.with_odds(text)
        answers = answers or building.answers_for(dice.parse(text))
    except Refusal as refusal:
        problem = refusal.message
    state = json.dumps({"answers": answers, "text": text if changed else None})
    context = {"roll": roll, "problem": problem, "state": state}
    return responses.show(request, "posts/_roll_words.jinja", context)


def _save(seat: Seat, form: SaveForm) -> str:
    """What to say of it, or nothing if the form now has an error."""
    if not form.is_valid():
        return ""
    name, notation, secret = (form.cleaned_data[key] for key in ("name", "notation", "secret"))
    try:
        roll, replaced = saving.save(seat, name, notation, secret=secret)
    except Refusal as refusal:
        form.add_error(refusal.field or None, refusal.message)
        return ""
    return f"Saved “{roll.name}”" + (f", in place of {replaced}." if replaced else ".")


def _to_bring(viewer: Viewer) -> dict[Campaign, list[SavedRoll]]:
    """Other campaigns' rolls, but for those whose names are in use here."""
    taken = {fold(roll.name) for roll in saved_rolls(viewer)}
    found: dict[Campaign, list[SavedRoll]] = {}
    for roll in saved_elsewhere(viewer):
        if fold(roll.name) not in taken:
            found.setdefault(roll.seat.campaign, []).append(roll)
    return found


def _bring(request: HttpRequest, viewer: Viewer, seat: Seat) -> None:
    by_slug = {campaign.slug: rolls for campaign, rolls in _to_bring(viewer).items()}
    rolls = by_slug.get(request.POST["bring"], [])
    try:
        copied = saving.copy(seat, rolls)
    except Refusal as refusal:
        messages.error(request, refusal.message)
        return
    said = f"Copied {count(copied, 'roll')}." if rolls else "There is nothing more to copy."
    full = f" The rest would pass the limit of {MOST_SAVED}." if copied < len(rolls) else ""
    messages.success(request, said + full)


@guards.for_players
@require_http_methods(["GET", "HEAD", "POST"])
def saved(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    if (seat := own_seat(viewer)) is None:
        raise Http404
    if "remove" in request.POST:
        gone = saving.remove(seat, request.POST["remove"])
        said = f"Removed “{gone.name}”: {gone.notation}." if gone else "It was already removed."
        messages.success(request, said)
        return redirect(request.path)
    if "bring" in request.POST:
        _bring(request, viewer, seat)
        return redirect(request.path)
    form = SaveForm(posted(request))
    said = _save(seat, form)
    if responses.is_htmx(request):  # from the builder, which shows a refusal as it does success
        problem = first_error(form) if form.errors else ""
        context = {"saved": saved_rolls(viewer), "said": said, "problem": problem}
        return responses.show(request, "rolls/_saved_now.jinja", context)
    if said:
        messages.success(request, said)
        return redirect(request.path)
    rolls = list(saved_rolls(viewer))
    promises = preview.promised([(each.notation, each.name) for each in rolls])
    page = {"saved": list(zip(rolls, promises, strict=True)), "form": form, "most": MOST_SAVED}
    page["elsewhere"] = _to_bring(viewer)
    return responses.show(request, "rolls/saved.jinja", page, refused=form.is_bound)
