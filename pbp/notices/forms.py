from django import forms

from pbp.notices import discord
from pbp.notices.mail import DIGEST_HOUR
from pbp.notices.models import Mailbox
from pbp.pages.forms import LineField


class MailForm(forms.Form):
    mode = forms.ChoiceField(
        label="Send me mail",
        choices=Mailbox.Mode.choices,
        widget=forms.RadioSelect,
        help_text=f"The digest comes at {DIGEST_HOUR}:00 in your time zone. "
        "The one reminder before a deadline does not wait for it.",
    )
    every_post = forms.BooleanField(
        label="Include every new post",
        required=False,
        help_text="Your moves, mentions and secrets are always included.",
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
