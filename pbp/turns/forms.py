from __future__ import annotations

from typing import Any

from django import forms

from pbp.campaigns.models import Campaign
from pbp.pages.forms import TicksField
from pbp.play.cast import Cast
from pbp.threads.models import Post, Thread
from pbp.turns import asks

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
            (seat.number, asks.name_of(seat, cast.characters.values(), thread))
            for seat in asks.askable(campaign, cast, thread, post)
        ]
        self.fields["seats"].choices = self.players  # type: ignore[attr-defined]
