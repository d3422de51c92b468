from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from django import forms

from pbp import audience
from pbp.campaigns.models import Seat
from pbp.notebook.models import LONGEST_FOLDER, LONGEST_NAME, Page, PageVersion
from pbp.web.fields import LineField, TicksField
from pbp.web.posts.forms import BodyField

GMS, SOME, TABLE = "gms", "some", "table"


class PageForm(forms.Form):
    """`settable` names the details that it asks for. `players` are those it can be opened to."""

    body = BodyField(required=False)
    name = LineField(max_length=LONGEST_NAME, error_messages={"required": "Give the page a name."})
    folder = LineField(
        max_length=LONGEST_FOLDER,
        required=False,
        widget=forms.TextInput({"list": "folders", "autocomplete": "off", "placeholder": "None"}),
    )
    who = forms.ChoiceField(
        label="Who can read it",
        widget=forms.RadioSelect,
        error_messages={"required": "Choose who can read it."},
    )
    seats = TicksField(label="Which players")
    players_edit = forms.BooleanField(required=False, label="Players who can read it can edit it")

    def __init__(
        self, data: Any, page: Page, settable: Sequence[str], players: Sequence[Seat]
    ) -> None:
        super().__init__(data)
        self._numbers = {seat.number for seat in players}
        few = "Only the GMs" if page.seat.gm else f"Only {page.seat.name} and the GMs"
        table = "Anyone, as the campaign is public" if page.campaign.public else "The whole table"
        choices = {
            "who": [(GMS, few), (TABLE, table), *[(SOME, "Some players")] * bool(players)],
            "seats": [(seat.number, seat.name) for seat in players],
        }
        for name, each in choices.items():
            self.fields[name].choices = each  # type: ignore[attr-defined]
        asked = {"body", *settable, *(choices if "audience" in settable else ())}
        self.fields = {name: field for name, field in self.fields.items() if name in asked}

    def clean(self) -> None:
        if self.cleaned_data.get("who") == SOME and self.cleaned_data.get("seats") == []:
            self.add_error("seats", "Tick the players who can read it.")

    def answers_for(self, details: Mapping[str, Any]) -> dict[str, Any]:
        """The form as it is filled in for these details."""
        seats = sorted(audience.seats(details["audience"]) & self._numbers)
        who = SOME if seats else GMS if details["audience"] else TABLE
        return {**details, "who": who, "seats": seats}

    def changes(self, shown: Mapping[str, Any]) -> dict[str, Any]:
        """An answer that was left as it was shown must not undo someone else's change."""
        sent, was = self.cleaned_data, self.answers_for(shown)
        found = {name: sent[name] for name in shown if name in sent and sent[name] != was[name]}
        seats = sorted(sent["seats"]) if sent.get("who") == SOME else []
        if "who" in sent and (sent["who"], seats) != (was["who"], was["seats"]):
            found["audience"] = audience.EVERYONE if sent["who"] == TABLE else audience.of(seats)
        return found


def details_of(row: Page | PageVersion) -> dict[str, Any]:
    return {
        "name": row.name,
        "folder": row.folder,
        "audience": row.page_audience if isinstance(row, PageVersion) else row.audience,
        "players_edit": row.players_edit,
    }
