from django import forms

from games.refusal import Refusal
from games.registry import GAMES
from pbp import markup
from pbp.campaigns.models import Campaign
from pbp.web.fields import LineField, ProseField


class CampaignForm(forms.Form):
    name = LineField(max_length=100)
    pitch = ProseField(
        max_length=5000, required=False, help_text="What the game is about, for those you invite."
    )
    pace = forms.TypedChoiceField(
        choices=Campaign.Pace.choices,
        coerce=int,
        initial=Campaign.Pace.DAILY,
        help_text="How often people post. Deadlines follow from it.",
    )
    public = forms.BooleanField(
        required=False,
        label="Anyone may read it",
        help_text="Secrets stay secret, and only those with a seat can post.",
    )

    def clean_pitch(self) -> str:
        pitch: str = self.cleaned_data["pitch"]
        try:
            markup.render(pitch)
        except Refusal as refusal:
            raise forms.ValidationError(refusal.message) from refusal
        return pitch


class StartForm(CampaignForm):
    game = forms.ChoiceField(
        choices=lambda: [(game.key, game.name) for game in GAMES.values()], widget=forms.RadioSelect
    )
    field_order = ["name", "game"]


class JoinForm(forms.Form):
    body = ProseField(
        max_length=2000,
        required=False,
        label="A note to the GM",
        help_text="Say how often you can post, and what you would like to play.",
    )
