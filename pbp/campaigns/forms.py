from django import forms

from games.refusal import Refusal
from games.registry import GAMES
from pbp import markup
from pbp.campaigns.models import Campaign, Seat
from pbp.pages.forms import LineField, ProseField

GIVEN_ROLES = [
    (role.value, role.label) for role in (Seat.Role.PLAYER, Seat.Role.READER, Seat.Role.CO_GM)
]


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


class SettingsForm(CampaignForm):
    recruiting = forms.BooleanField(
        required=False,
        label="Looking for players",
        help_text="Lists its name, pitch and pace in public. You answer each request to join.",
    )
    approves_characters = forms.BooleanField(
        required=False, label="New characters need a GM’s approval"
    )


class StartForm(CampaignForm):
    game = forms.ChoiceField(
        choices=lambda: [(game.key, game.name) for game in GAMES.values()], widget=forms.RadioSelect
    )
    field_order = ["name", "game"]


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
