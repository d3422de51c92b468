from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.http import HttpRequest

from pbp.accounts.models import User


@cache
def _zones() -> list[tuple[str, str]]:
    places = sorted(zone for zone in available_timezones() if "/" in zone)
    return [(zone, zone.replace("_", " ")) for zone in ["UTC", *places]]


class ZoneField(forms.ChoiceField):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(choices=_zones, help_text="Times and deadlines are shown in it.", **kwargs)


class SignupExtras(forms.Form):
    time_zone = ZoneField(required=False, widget=forms.Select(attrs={"data-guess-zone": True}))
    field_order = ["username", "password1", "email", "time_zone"]

    def signup(self, request: HttpRequest, user: User) -> None:
        user.time_zone = self.cleaned_data["time_zone"] or "UTC"
        user.save(update_fields=["time_zone"])


class SettingsForm(forms.ModelForm[User]):
    time_zone = ZoneField()

    class Meta:
        model = User
        fields = ["time_zone"]
