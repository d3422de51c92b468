"""The one page that adds NPCs: new ones, from the library, or like those in the campaign."""

from __future__ import annotations

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST
from pydantic import ValidationError

from games import core, fields
from games.refusal import Refusal
from games.words import name_order
from pbp import access
from pbp.access import Viewer
from pbp.actions.characters import library, npcs, sheets
from pbp.campaigns.models import Event
from pbp.characters.models import Character
from pbp.ledger import Submission
from pbp.queries import squads
from pbp.state import stored
from pbp.web import guards, responses
from pbp.web.fields import LineField
from pbp.web.npcs.rows import confirm, list_url
from pbp.web.play.forms import GameForm, answers_in
from pbp.web.submissions import act_on_button, act_on_form, submission


class AddingForm(forms.Form):
    """What the three ways of adding have in common."""

    source: str
    count = forms.IntegerField(
        label="How many", min_value=1, max_value=npcs.MOST_AT_ONCE, required=False
    )
    squad = forms.BooleanField(label="Several are one squad", required=False, initial=True)

    def __init__(self, request: HttpRequest, viewer: Viewer) -> None:
        sent = request.method == "POST" and request.POST.get("source", "new") == self.source
        super().__init__(request.POST if sent else None, auto_id=f"{self.source}-%s")
        self.viewer, self.game = viewer, viewer.campaign.rulebook
        if not self.game.has_squads:
            del self.fields["squad"]

    def how_many(self, usual: int = 1) -> tuple[int, bool]:
        """And whether they are a squad."""
        count = self.cleaned_data["count"] or usual
        return count, count > 1 and self.cleaned_data.get("squad", False)

    def add(self, by: Submission) -> Event:
        raise NotImplementedError


class NewForm(AddingForm):
    source = "new"
    name = LineField(max_length=80)
    number = forms.IntegerField(min_value=0, max_value=99)

    def __init__(self, request: HttpRequest, viewer: Viewer) -> None:
        super().__init__(request, viewer)
        self.fields["number"].label, self.fields["count"].initial = self.game.npc_number, 1
        if not self.game.npc_number:
            del self.fields["number"]
        self.sent: QueryDict | None = request.POST if self.is_bound else None
        self.kit = GameForm(self.game.npc_kit, self.sent, prefix="kit")

    def sheet(self) -> core.Stored:
        number, layout = self.cleaned_data.get("number", 0), self.game.npc_kit
        try:
            sheet: core.Stored = self.game.quick_npc(number)
            stored(sheet)
        except ValidationError as error:
            raise Refusal(f"{number} is out of range for this game.", "number") from error
        answers = fields.prefilled(layout) | answers_in(self.sent or QueryDict())
        try:
            equipped: core.Stored = self.game.equipped(sheet, fields.read(layout, answers))
        except Refusal as refusal:
            self.kit = GameForm(layout, self.sent, refusal, prefix="kit")
            raise
        return equipped

    def add(self, by: Submission) -> Event:
        name, (count, squad) = self.cleaned_data["name"], self.how_many()
        if count == 1:  # a name that is typed for one NPC is meant exactly
            return sheets.make_npc(by, name, self.sheet())
        return npcs.add_npcs(by, name, self.sheet(), count, squad=squad)


class ChoosingForm(AddingForm):
    original = forms.ChoiceField(
        label="Who", error_messages={"invalid_choice": "That NPC is no longer there."}
    )
    originals: dict[str, Any]

    def offer(self, labels: dict[str, str]) -> None:
        self.fields["original"].choices = list(labels.items())  # type: ignore[attr-defined]
        self.fields["count"].widget.attrs["placeholder"] = "Same" if self.game.has_squads else 1


class KeptForm(ChoosingForm):
    source = "library"

    def __init__(self, request: HttpRequest, viewer: Viewer) -> None:
        super().__init__(request, viewer)
        entries = access.library(request.user.pk, self.game.key).defer("sheet", "portrait")
        self.originals = {e.key: e for e in sorted(entries, key=lambda e: name_order(e.name))}
        self.offer({key: str(entry) for key, entry in self.originals.items()})

    def add(self, by: Submission) -> Event:
        entry = self.originals[self.cleaned_data["original"]]
        count, squad = self.how_many(entry.head_count)
        return library.use(by, entry, count, squad=squad)


class CopyForm(ChoosingForm):
    source = "copy"

    def __init__(self, request: HttpRequest, viewer: Viewer) -> None:
        super().__init__(request, viewer)
        asked = request.POST.get("original") if self.is_bound else request.GET.get("copy")
        everyone = access.characters(viewer).filter(npc=True).order_by("number")
        self.originals = {}
        for entry in squads.entries(sorted(everyone, key=lambda who: name_order(who.name))):
            if chosen := asked in [str(who.number) for who in entry.members]:
                self.initial["original"] = asked
            # The retired are offered only from their own sheets.
            if chosen or entry.first.status == Character.Status.ACTIVE:
                self.originals[str(asked if chosen else entry.first.number)] = entry
        self.offer({number: entry.label for number, entry in self.originals.items()})

    def add(self, by: Submission) -> Event:
        entry = self.originals[self.cleaned_data["original"]]
        first, (count, squad) = entry.first, self.how_many(len(entry.members))
        sheet = npcs.fresh_sheet(self.game, first)
        return npcs.add_npcs(
            by, entry.name, sheet, count, squad=squad, orders=first.orders, portrait=first.portrait
        )


@guards.for_gms
def add(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    ways = [each(request, viewer) for each in (NewForm, KeptForm, CopyForm)]
    sent = next((form for form in ways if form.is_bound), None)
    back = responses.back_to(request, viewer, list_url(viewer))
    if sent and (event := act_on_form(sent, lambda: sent.add(submission(request, viewer)))):
        confirm(request, f"{event.summary}.")
        return redirect(back)
    context = {**{form.source: form for form in ways}, "back": back, "most": npcs.MOST_AT_ONCE}
    return responses.show(request, "npcs/add.jinja", context, refused=request.method == "POST")


@guards.for_gms
@require_POST
def copy(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    original = get_object_or_404(access.characters(viewer), number=number)
    by = submission(request, viewer)
    return act_on_button(request, lambda: sheets.copy_npc(by, original), list_url(viewer))
