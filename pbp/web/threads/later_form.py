"""When a post is to be sent, as its writer's own clock has it."""

from __future__ import annotations

from datetime import UTC, datetime, timedelta
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils import timezone

from games.refusal import Refusal
from pbp.actions.scheduling.planning import Plan
from pbp.campaigns.models import Campaign
from pbp.web.submissions import answers
from pbp.web.threads.forms import WITHIN, VoiceForm


class LaterForm(forms.Form):
    prefix = "later"

    day = forms.DateField(
        input_formats=["%Y-%m-%d"],
        error_messages={
            "required": "Choose the day on which to send it.",
            "invalid": "Give the day as year-month-day, such as 2031-05-03.",
        },
    )
    time = forms.TimeField(
        input_formats=["%H:%M", "%H:%M:%S"],
        error_messages={
            "required": "Choose the time at which to send it.",
            "invalid": "Give the time in hours and minutes, such as 18:30.",
        },
    )

    @classmethod
    def at(cls, due: datetime) -> LaterForm:
        local = timezone.localtime(due)
        return cls({"later-day": f"{local:%Y-%m-%d}", "later-time": f"{local:%H:%M}"})

    @classmethod
    def usual(cls) -> LaterForm:
        """Tomorrow morning."""
        tomorrow = timezone.localdate() + timedelta(days=1)
        return cls({"later-day": f"{tomorrow:%Y-%m-%d}", "later-time": "09:00"})

    @classmethod
    def in_box(cls, sent: QueryDict | None) -> LaterForm:
        """As it was sent, unless a button has just opened it or put it away."""
        form, pressed = cls(sent), sent.get("preview") if sent else None
        if pressed == "now":
            return cls()
        return cls.usual() if pressed == "later" and not form.filled else form

    @property
    def zone(self) -> str:
        return timezone.get_current_timezone_name()

    @property
    def filled(self) -> bool:
        return any(str(self[name].data or "").strip() for name in self.fields)

    def due(self) -> datetime:
        """Of an hour that comes twice, when the clocks go back, the first."""
        chosen = answers(self)
        local = datetime.combine(chosen["day"], chosen["time"], timezone.get_current_timezone())
        if not 1 < local.year < 9999:
            raise Refusal("Check the year.")
        due = local.astimezone(UTC)
        if timezone.localtime(due).time() != local.time():
            raise Refusal(
                f"There is no {local:%H:%M} on that day in {self.zone}: the clocks go forward. "
                "Choose another time."
            )
        return due


def plan_from(sent: QueryDict, campaign: Campaign) -> Plan:
    """From the reply box, or the page that edits a scheduled post."""
    voice: dict[str, Any] = answers(VoiceForm(sent))
    seats = campaign.seats.values_list("number", flat=True)
    asked = tuple(number for number in seats if str(number) in sent.getlist("ask-seats"))
    hours = next((n for n, _ in WITHIN if str(n) == sent.get("ask-hours")), campaign.pace)
    return Plan(LaterForm(sent).due(), voice["speaker"], voice["name"], asked, hours)
