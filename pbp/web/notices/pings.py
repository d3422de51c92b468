"""Asking to be pinged in campaigns' Discord channels."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect

from pbp.campaigns.models import Campaign
from pbp.notices.models import Ping
from pbp.queries import pings
from pbp.web import responses
from pbp.web.fields import LineField
from pbp.web.submissions import posted


class PingForm(forms.Form):
    discord_id = LineField(
        label="Your Discord user ID",
        required=False,
        max_length=100,
        widget=forms.TextInput(attrs={"inputmode": "numeric", "autocomplete": "off"}),
        help_text="In Discord’s settings, turn on Advanced → Developer Mode. Then open your own "
        "profile’s menu and choose Copy User ID.",
    )
    campaigns = forms.MultipleChoiceField(
        label="Ping me in the channel of", required=False, widget=forms.CheckboxSelectMultiple
    )

    def __init__(
        self, sent: QueryDict | None, among: list[Campaign], *, typing: bool, **more: Any
    ) -> None:
        super().__init__(sent, **more)
        self.fields["campaigns"].choices = [(it.slug, it.name) for it in among]  # type: ignore[attr-defined]
        if not typing:
            del self.fields["discord_id"]

    def clean_discord_id(self) -> str:
        typed = "".join(self.cleaned_data["discord_id"].split()).strip("<@!>`")
        if typed and not pings.USER_ID.fullmatch(typed):
            raise forms.ValidationError("A user ID is a number of 17 to 20 digits, and not a name.")
        if not typed and self["campaigns"].data:
            raise forms.ValidationError("Give your ID, so that Discord knows whom to ping.")
        return typed


def _is_anothers(typed: str, campaign: Campaign, user_id: int) -> bool:
    asked = pings.in_campaign(campaign).items()
    return any(theirs == typed and seat.user_id != user_id for seat, theirs in asked)


@login_required
def choose(request: HttpRequest) -> HttpResponse:
    user_id = request.user.pk or 0
    every = [seat.campaign for seat in pings.seats_with_a_channel(user_id)]
    barred = set(Ping.objects.filter(user=user_id, stopped=True).values_list("campaign", flat=True))
    among = [each for each in every if each.pk not in barred]
    mine = Ping.objects.filter(user=user_id, stopped=False)
    connected = pings.connected_id(user_id)
    typed = mine.exclude(typed_id="").order_by("pk").values_list("typed_id", flat=True).first()
    # Where Discord can vouch for an id, none is typed, unless one was before it could.
    typing = not connected and bool(typed or not settings.DISCORD_SIGN_IN)
    asked = list(mine.values_list("campaign__slug", flat=True))
    form = PingForm(
        posted(request), among, typing=typing, initial={"discord_id": typed, "campaigns": asked}
    )
    if (connected or typing) and form.is_valid():
        chosen = [it for it in among if it.slug in form.cleaned_data["campaigns"]]
        typed = form.cleaned_data.get("discord_id", "")
        if taken := [it.name for it in chosen if _is_anothers(typed, it, user_id)]:
            said = f"Someone else in {taken[0]} gave that ID. If it is yours, tell the GM."
            form.add_error("discord_id", said)
        elif typed and not (chosen or asked):
            form.add_error("campaigns", "Tick at least one campaign.")
        else:
            with transaction.atomic():
                mine.delete()
                wishes = [Ping(user_id=user_id, campaign=it, typed_id=typed) for it in chosen]
                Ping.objects.bulk_create(wishes, ignore_conflicts=True)
            said = "You will be pinged at your next move." if chosen else "You will not be pinged."
            messages.success(request, said)
            return redirect("discord-pings")
    context: dict[str, Any] = {
        "form": form,
        "among": among,
        "connected": connected,
        "typing": typing,
    }
    context["stopped"] = [each for each in every if each.pk in barred]
    return responses.show(request, "notices/pings.jinja", context, refused=form.is_bound)
