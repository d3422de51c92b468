from __future__ import annotations

from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from pbp import audience
from pbp.access import Viewer
from pbp.campaigns.models import Campaign, Party, Seat
from pbp.queries import asks
from pbp.queries.cast import Cast
from pbp.threads.models import Post, Thread
from pbp.web.fields import LineField, TicksField


class ReadersForm(forms.Form):
    private = forms.BooleanField(
        required=False, label="Private: only the GMs and those ticked below can read it"
    )
    seats = TicksField(label="Also for")

    def __init__(self, data: Any, viewer: Viewer, thread: Thread | None = None) -> None:
        """Whoever starts a private thread is in it, so is not among the choices."""
        super().__init__(data, auto_id="readers-%s")
        self.kept = {viewer.seat.number} if viewer.seat and not thread else set()
        seats = list(viewer.campaign.seats.filter(status=Seat.Status.ACTIVE).order_by("number"))
        others = [seat for seat in seats if not seat.gm and seat.number not in self.kept]
        self.fields["seats"].choices = [(seat.number, seat.name) for seat in others]  # type: ignore[attr-defined]
        if thread:
            members = audience.seats(thread.audience)
            self.initial = {"private": bool(thread.audience), "seats": sorted(members)}
            self.kept = members & {seat.number for seat in seats if seat.gm}

    def clean(self) -> None:
        """A thread that may have been meant to be private is never opened on a guess."""
        if self.cleaned_data.get("seats") and not self.cleaned_data["private"]:
            raise ValidationError("Tick Private to keep it to those people, or untick them all.")

    def audience(self) -> str:
        if not self.cleaned_data["private"]:
            return audience.EVERYONE
        return audience.of({*self.kept, *self.cleaned_data["seats"]})


class ThreadForm(ReadersForm):
    title = LineField(max_length=120)
    kind = forms.ChoiceField(choices=Thread.Kind.choices, widget=forms.RadioSelect)
    party = forms.ModelChoiceField(
        Party.objects.none(), to_field_name="number", required=False, empty_label=None
    )
    field_order = ["title", "kind", "party"]

    def __init__(self, data: Any, viewer: Viewer) -> None:
        super().__init__(data, viewer)
        kinds = list(Thread.Kind) if viewer.gm else [Thread.Kind.TALK]
        self.initial = {"kind": kinds[0]}
        fields: dict[str, Any] = self.fields
        fields["kind"].choices = [(kind.value, kind.label) for kind in kinds]
        if len(kinds) == 1:
            fields["kind"].widget = forms.HiddenInput()
        fields["party"].queryset = viewer.campaign.parties.order_by("number")
        if not viewer.gm or fields["party"].queryset.count() == 1:
            del fields["party"]


class VoiceForm(forms.Form):
    speaker = forms.IntegerField(required=False, min_value=1, max_value=2**31 - 1)
    name = LineField(max_length=80, required=False, label="A one-off name")


WITHIN = [(12, "12 hours"), (24, "a day"), (48, "two days"), (84, "half a week"), (168, "a week")]


class AskForm(forms.Form):
    prefix = "ask"

    seats = TicksField(
        label="Who should answer",
        required=True,
        error_messages={
            "required": "Choose at least one player.",
            "invalid_choice": "One of those players can no longer be asked.",
        },
    )
    hours = forms.TypedChoiceField(label="Within", coerce=int, choices=WITHIN)

    def __init__(
        self, data: Any, campaign: Campaign, cast: Cast, thread: Thread, post: Post | None = None
    ) -> None:
        super().__init__(data, initial={"hours": campaign.pace})
        self.players = [
            (seat.number, asks.name_of(seat, cast.played, thread))
            for seat in asks.askable(campaign, cast, thread, post)
        ]
        self.fields["seats"].choices = self.players  # type: ignore[attr-defined]
