from django import forms

from pbp.channels.mail import DIGEST_HOUR
from pbp.notices.models import Mailbox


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
        help_text="Your moves, mentions, secrets and closing summaries are always included.",
    )
