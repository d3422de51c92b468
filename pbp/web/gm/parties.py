"""The GM's page for split parties."""

from __future__ import annotations

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from pbp import access
from pbp.access import Viewer
from pbp.actions.campaigns.parties import regroup
from pbp.campaigns.models import Party
from pbp.threads.models import Thread
from pbp.web import guards, responses
from pbp.web.fields import LineField, TicksField
from pbp.web.submissions import act_on_form, posted, submission


class RegroupForm(forms.Form):
    characters = TicksField()
    scenes = TicksField()
    to = forms.TypedChoiceField(label="Move them to", coerce=int, required=False)
    name = LineField(label="The new party’s name", max_length=60, required=False)

    def __init__(self, data: Any, viewer: Viewer) -> None:
        super().__init__(data)
        self.parties = {each.number: each for each in viewer.campaign.parties.order_by("number")}
        self.first = next(iter(self.parties.values()))
        self.people = list(access.characters(viewer).filter(npc=False).order_by("number"))
        self.places = list(access.threads(viewer).filter(kind=Thread.Kind.SCENE).order_by("number"))
        fields: dict[str, Any] = self.fields
        fields["characters"].choices = [(who.number, who.name) for who in self.people]
        fields["scenes"].choices = [(scene.number, scene.title) for scene in self.places]
        fields["to"].choices = [("", "A new party"), *self.parties.items()]

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        data["to"] = self.parties.get(data.get("to", 0))
        if data["to"] is None and data.get("name") == "":
            self.add_error("name", "Give the new party a name.")
        return data

    def groups(self) -> list[tuple[Party, list[Any], list[Any]]]:
        """Each party that has anything in it, with the boxes of its characters and its scenes."""
        people = list(zip(self.people, self["characters"], strict=True))
        places = list(zip(self.places, self["scenes"], strict=True))
        groups = [
            (
                party,
                [box for who, box in people if who.party_id == party.pk],
                [box for scene, box in places if scene.party_id == party.pk],
            )
            for party in self.parties.values()
        ]
        return [group for group in groups if group[1] or group[2]]


@guards.for_gms
def parties(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = RegroupForm(posted(request), viewer)
    by = submission(request, viewer)
    if event := act_on_form(form, lambda: regroup(by, **form.cleaned_data)):
        messages.success(request, f"{event.summary}.")
        return redirect("parties", viewer.campaign.slug)
    return responses.show(request, "gm/parties.jinja", {"form": form}, refused=form.is_bound)
