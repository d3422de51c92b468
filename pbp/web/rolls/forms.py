from typing import Any

from django import forms

from pbp.access import Viewer
from pbp.web.fields import LineField

LAST_NUMBER = 2**31 - 1


class VoidForm(forms.Form):
    reason = LineField(
        label="Why is it void?", max_length=300, help_text="The whole table will read this."
    )


class FilterForm(forms.Form):
    """Which entries the log page lists."""

    roller = forms.ChoiceField(label="Rolled by", required=False)
    show = forms.ChoiceField(
        required=False,
        choices=[
            ("", "All rolls"),
            ("secret", "Secret or sealed"),
            ("revealed", "Revealed"),
            ("void", "Void"),
            ("everything", "Every entry"),
        ],
    )
    q = LineField(label="Label or notation", max_length=100, required=False)
    before = forms.IntegerField(required=False, min_value=0, max_value=LAST_NUMBER)

    def __init__(self, data: Any, viewer: Viewer) -> None:
        super().__init__(data)
        self.names = dict(viewer.campaign.seats.order_by("number").values_list("roller", "name"))
        roller: Any = self.fields["roller"]
        roller.choices = [("", "Anyone"), *self.names.items()]
