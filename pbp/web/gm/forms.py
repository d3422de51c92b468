from collections.abc import Iterable
from typing import Any

from django import forms

from games.refusal import Refusal
from pbp import access, audience, markup
from pbp.access import Viewer
from pbp.accounts.models import Policy
from pbp.actions.posts import pictures
from pbp.campaigns.colours import Colour
from pbp.campaigns.models import Seat
from pbp.channels import discord
from pbp.queries import gm_log
from pbp.threads.models import Thread
from pbp.web.campaigns.forms import CampaignForm
from pbp.web.fields import LineField, ProseField


class NumberChoice(forms.TypedChoiceField):
    """A choice among things that have a number in their campaign."""

    def __init__(self, things: Iterable[Any], blank: str = "", **options: Any) -> None:
        self.things = {str(thing.number): thing for thing in things}
        choices = [(number, str(thing)) for number, thing in self.things.items()]
        super().__init__(
            choices=[("", blank), *choices] if blank else choices,
            coerce=self.things.__getitem__,
            empty_value=None,
            required=not blank,
            **options,
        )


class ArrangeForm(forms.Form):
    title = LineField(max_length=120)
    kind = forms.ChoiceField(choices=Thread.Kind.choices, widget=forms.RadioSelect)
    pinned = forms.BooleanField(required=False, label="Pinned to the top of the list")
    locked = forms.BooleanField(required=False, label="Locked, so that only GMs can post")
    archived = forms.BooleanField(required=False, label="Archived: folded away, and read-only")


class MoveForm(forms.Form):
    def __init__(self, data: Any, viewer: Viewer, source: Thread) -> None:
        super().__init__(data)
        others = access.threads(viewer).exclude(pk=source.pk).order_by("archived", "number")
        self.targets = [each for each in others if audience.covers(source.audience, each.audience)]
        self.fields["to"] = NumberChoice(
            self.targets,
            label="Move it to",
            help_text="A post never moves to where more people can read it, "
            "so one that goes into a private thread cannot come back.",
        )


class HandForm(forms.Form):
    def __init__(self, data: Any, viewer: Viewer, player: Seat | None) -> None:
        super().__init__(data, initial={"to": player.number if player else ""})
        seats = viewer.campaign.seats.filter(status=Seat.Status.ACTIVE).order_by("number")
        self.fields["to"] = NumberChoice(
            [seat for seat in seats if seat.plays],
            blank="Nobody: the GM plays them",
            label="Played by",
            help_text="The table is told. Any cards in hand go with the character; "
            "old secrets go only if you grant them.",
        )


class LogFilter(forms.Form):
    kind = forms.ChoiceField(
        choices=[("", "Everything"), *((key, kind[0]) for key, kind in gm_log.KINDS.items())],
        required=False,
        label="Show",
    )

    def __init__(self, data: Any, viewer: Viewer) -> None:
        super().__init__(data)
        seats, characters = viewer.campaign.seats.all(), access.characters(viewer)
        self.fields["who"] = NumberChoice(seats.order_by("number"), "Anyone", label="By")
        self.fields["character"] = NumberChoice(
            characters.order_by("status", "npc", "name"), "Any or none", label="Sheet"
        )


GIVEN_ROLES = [
    (role.value, role.label) for role in (Seat.Role.PLAYER, Seat.Role.READER, Seat.Role.CO_GM)
]


class Swatches(forms.RadioSelect):
    def create_option(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        option = super().create_option(*args, **kwargs)
        option["attrs"]["data-colour"] = option["value"]
        return option


class SettingsForm(CampaignForm):
    colour = forms.ChoiceField(choices=Colour.choices, required=False, widget=Swatches)
    image = forms.FileField(
        label="Picture",
        required=False,
        widget=forms.FileInput(attrs={"accept": pictures.TYPES}),
        help_text="Shown beside its name in lists of games, cut to a square. Up to 10 MB.",
        error_messages={"empty": "That file is empty."},
    )
    remove_picture = forms.BooleanField(required=False, label="Remove the picture")
    recruiting = forms.BooleanField(
        required=False,
        label="Looking for players",
        help_text="Lists its name, picture, pitch and pace in public. You answer each request.",
    )
    approves_characters = forms.BooleanField(
        required=False, label="New characters need a GM’s approval"
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.order_fields(["name", "pitch", "colour", "image", "remove_picture"])
        if not self.initial.get("picture"):
            del self.fields["remove_picture"]
        if Policy.current().signup != Policy.Signup.OPEN:
            self.fields["recruiting"].help_text = (
                "Lists its name, picture, pitch and pace in public. This site is by invitation "
                "only, so only those with an account can ask to join. Send anyone else an "
                "invitation link."
            )

    def details(self) -> dict[str, object]:
        """The campaign's new values, but for an uploaded picture."""
        details = dict(self.cleaned_data)
        uploaded, removed = details.pop("image"), details.pop("remove_picture", False)
        if removed and not uploaded:
            details["picture"] = ""
        if details["colour"] in ("", self.initial.get("colour")):
            del details["colour"]
        return details


class InviteForm(forms.Form):
    role = forms.ChoiceField(choices=GIVEN_ROLES, label="Seat")
    days = forms.TypedChoiceField(
        choices=[(1, "A day"), (7, "A week"), (30, "30 days")], coerce=int, initial=7, label="Lasts"
    )


class RoleForm(forms.Form):
    role = forms.ChoiceField(
        choices=GIVEN_ROLES,
        error_messages=dict.fromkeys(
            ["required", "invalid_choice"], "A seat can be a player’s, a reader’s or a co-GM’s."
        ),
    )


class WebhookForm(forms.Form):
    address = LineField(
        label="Webhook address",
        max_length=400,
        widget=forms.TextInput(attrs={"autocomplete": "off", "spellcheck": "false"}),
        help_text="In Discord: Edit Channel, Integrations, Webhooks, Copy Webhook URL.",
    )

    def clean_address(self) -> str:
        address = str(self.cleaned_data["address"]).strip("<>").rstrip("/")
        if not discord.allowed(address):
            raise forms.ValidationError(
                "That is not a Discord webhook address that this site accepts. "
                "One looks like https://discord.com/api/webhooks/1234/token."
            )
        return address


class NotesForm(forms.Form):
    # The name by which an error page knows what to hand back.
    body = ProseField(
        label="Where things stand",
        max_length=5000,
        required=False,
        widget=forms.Textarea(attrs={"rows": 8, "class": "writing"}),
        help_text="Everyone in the thread sees it in the side, under Table. Empty it to unpin it.",
    )

    notebook = ""  # the address that its [[links]] lead to
    images = ""  # how the addresses of the campaign's pictures begin

    def clean(self) -> None:
        try:
            body = self.cleaned_data.get("body", "")
            self.cleaned_data["html"] = markup.render(
                body, notebook=self.notebook, images=self.images
            )
        except Refusal as refusal:
            self.add_error(None, refusal.message)
