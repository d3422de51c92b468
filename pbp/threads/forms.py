from typing import Any

from django import forms

from pbp.access import Viewer
from pbp.pages.forms import LineField
from pbp.threads.models import Thread


class ThreadForm(forms.Form):
    title = LineField(max_length=120)
    kind = forms.ChoiceField(choices=Thread.Kind.choices, widget=forms.RadioSelect)

    def __init__(self, data: Any, viewer: Viewer) -> None:
        kinds = list(Thread.Kind) if viewer.gm else [Thread.Kind.TALK]
        super().__init__(data, initial={"kind": kinds[0]})
        self.fields["kind"].choices = [(kind.value, kind.label) for kind in kinds]  # type: ignore[attr-defined]


class VoiceForm(forms.Form):
    speaker = forms.IntegerField(required=False, min_value=1, max_value=2**31 - 1)
    name = LineField(max_length=80, required=False, label="A one-off name")
