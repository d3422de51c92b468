from functools import cache
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from django import forms
from django.http import HttpRequest
from django.utils import timezone

from games.fields import fold
from pbp.accounts.models import User


@cache
def _zones() -> list[tuple[str, str]]:
    places = sorted(zone for zone in available_timezones() if "/" in zone)
    return [(zone, zone.replace("_", " ")) for zone in ["UTC", *places]]


class ZoneField(forms.ChoiceField):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(choices=_zones, help_text="Times and deadlines are shown in it.", **kwargs)


class DayField(forms.DateField):
    def __init__(self, **kwargs: Any) -> None:
        widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")
        super().__init__(required=False, widget=widget, **kwargs)


class SignupExtras(forms.Form):
    time_zone = ZoneField(required=False, widget=forms.Select(attrs={"data-guess-zone": True}))
    field_order = ["username", "password1", "email", "time_zone"]

    def signup(self, request: HttpRequest, user: User) -> None:
        user.time_zone = self.cleaned_data["time_zone"] or "UTC"
        user.save(update_fields=["time_zone"])


class SettingsForm(forms.ModelForm[User]):
    time_zone = ZoneField()
    away_from = DayField(label="Away from")
    away_until = DayField(
        label="Away until",
        help_text="On these days you get no reminders, and no game waits for you if it can go on. "
        "Your tables see when you are back. Empty both to come back early.",
    )

    class Meta:
        model = User
        fields = ["time_zone", "away_from", "away_until"]

    def clean(self) -> None:
        data = self.cleaned_data
        first, last = data.get("away_from"), data.get("away_until")
        if self.errors:
            return
        if last and not first:
            data["away_from"] = min(last, timezone.localdate(timezone=ZoneInfo(data["time_zone"])))
        elif first and not last:
            self.add_error("away_until", "Give the last day that you are away.")
        elif first and last and last < first:
            self.add_error("away_until", "The last day cannot be before the first.")


class EraseForm(forms.Form):
    password = forms.CharField(
        label="Your password",
        strip=False,
        widget=forms.PasswordInput(attrs={"autocomplete": "current-password"}),
    )

    def __init__(self, data: Any, user: User) -> None:
        super().__init__(data)
        self.user = user

    def clean_password(self) -> None:
        typed = self.cleaned_data["password"]
        if not (self.user.check_password(typed) or self.user.check_password(typed.strip())):
            raise forms.ValidationError("That is not your password.")


class EraseByNameForm(forms.Form):
    """For someone with no password, who has just proved who they are in another way."""

    name = forms.CharField(
        label="Type your username to confirm",
        widget=forms.TextInput(attrs={"autocomplete": "off", "autocapitalize": "none"}),
    )

    def __init__(self, data: Any, user: User) -> None:
        super().__init__(data)
        self.user = user

    def clean_name(self) -> None:
        if fold(self.cleaned_data["name"]) != fold(self.user.username):
            raise forms.ValidationError("That is not your username.")
