from typing import Any

from django import forms
from django.db import transaction
from django.utils import timezone

from pbp import access
from pbp.campaigns.models import Campaign
from pbp.push.models import CampaignChoice, Device, QuietHours


def _time(label: str) -> forms.TimeField:
    widget = forms.TimeInput(format="%H:%M", attrs={"type": "time"})
    return forms.TimeField(label=label, required=False, widget=widget)


class QuietHoursForm(forms.Form):
    start = _time("From")
    end = _time("Until")

    def __init__(self, data: Any, user_id: int) -> None:
        self.user_id, self.stored = user_id, QuietHours.objects.filter(user=user_id)
        self.hours = self.stored.first()
        super().__init__(data, initial=vars(self.hours) if self.hours else None)

    def clean(self) -> None:
        start, end = (self.cleaned_data.get(name) for name in ("start", "end"))
        if self.errors:
            return
        if (start is None) != (end is None):
            self.add_error("end" if end is None else "start", "Give both times, or neither.")
        elif start is not None and start == end:
            self.add_error("end", "Quiet hours must end at another time than they start.")

    @transaction.atomic
    def save(self) -> None:
        if self.cleaned_data["start"] is None:
            self.stored.delete()
        else:
            QuietHours.objects.update_or_create(user_id=self.user_id, defaults=self.cleaned_data)
        if self.hours and self.hours.cover(now := timezone.now()):  # what was held may go now
            Device.objects.filter(user=self.user_id).update(not_before=now)


class CampaignsForm(forms.Form):
    """A campaign that a stale page did not list keeps its choice."""

    def __init__(self, data: Any, user_id: int) -> None:
        super().__init__(data, prefix="campaign")
        seats = access.seats_of(user_id).exclude(campaign__status=Campaign.Status.ENDED)
        seats = seats.select_related("campaign").order_by("campaign__name", "pk")
        self.seats = {seat.campaign.slug: seat for seat in seats}
        chosen = CampaignChoice.objects.filter(seat__user=user_id)
        levels = dict(chosen.values_list("seat", "level"))
        for slug, seat in self.seats.items():
            self.fields[slug] = forms.ChoiceField(
                label=seat.campaign.name,
                choices=CampaignChoice.Level.choices,
                initial=levels.get(seat.pk, CampaignChoice.Level.MINE),
                required=False,
            )

    @transaction.atomic
    def save(self) -> None:
        for slug in self.changed_data:
            if level := self.cleaned_data[slug]:
                seat = self.seats[slug]
                CampaignChoice.objects.update_or_create(seat=seat, defaults={"level": level})
