"""The forms of maps. A script sends a position as numbers, and a person types a square."""

from __future__ import annotations

from typing import Any

from django import forms

from games.fields import tidy
from games.refusal import Refusal
from pbp.access import Viewer
from pbp.actions.posts import pictures
from pbp.maps import geometry
from pbp.maps.geometry import SPAN, Box, Point
from pbp.maps.models import LONGEST_NAME, Map, Marker
from pbp.queries.maps import placeable
from pbp.web.fields import LineField

_OFF_THE_MAP = dict.fromkeys(("invalid", "min_value", "max_value"), "That is not on the map.")


def _coordinate() -> forms.IntegerField:
    return forms.IntegerField(
        min_value=0,
        max_value=SPAN,
        required=False,
        widget=forms.HiddenInput,
        error_messages=_OFF_THE_MAP,
    )


def _page_name() -> LineField:
    return LineField(
        label="Notebook page",
        max_length=200,
        required=False,
        help_text="The name of a page that it leads to. Only that page’s readers see the link.",
    )


class UploadForm(forms.Form):
    image = forms.FileField(
        label="Picture",
        widget=forms.FileInput(attrs={"accept": pictures.TYPES}),
        help_text="Up to 10 MB. The players see nothing until you have covered it and shown it.",
        error_messages={"required": "Choose a picture.", "empty": "That file is empty."},
    )
    name = LineField(
        max_length=LONGEST_NAME, required=False, help_text="The players read this too."
    )

    def picture(self) -> bytes:
        file = self.cleaned_data["image"]
        return bytes(file.read(pictures.MAX_BYTES + 1)) if file else b""


class ChangeForm(UploadForm):
    field_order = ["name"]

    def __init__(self, data: Any, files: Any, map: Map) -> None:
        super().__init__(data, files, initial={"name": map.name})
        picture = self.fields["image"]
        picture.required, picture.label = False, "A new picture"
        picture.help_text = (
            "Up to 10 MB. Covers and markers stay where they are, and the map is hidden from the "
            "players until you show it again."
        )


class _OnMap(forms.Form):
    def __init__(self, data: Any, map: Map, **options: Any) -> None:
        super().__init__(data, **options)
        self.grid = map.grid

    def _square(self, name: str) -> Box:
        try:
            return self.grid.box_of(self.cleaned_data[name])
        except Refusal as refusal:
            raise Refusal(refusal.message, name) from None


class MoveForm(_OnMap):
    square = LineField(max_length=10, required=False, help_text="A letter and a number, as in B3.")
    x = _coordinate()
    y = _coordinate()

    def point(self) -> Point:
        x, y = self.cleaned_data["x"], self.cleaned_data["y"]
        if self.cleaned_data["square"] or x is None or y is None:
            return geometry.middle(self._square("square"))
        return x, y


class EditForm(MoveForm):
    label = LineField(label="Name", max_length=LONGEST_NAME, required=False)
    page = _page_name()
    field_order = ["label", "page"]

    def __init__(self, data: Any, map: Map, marker: Marker) -> None:
        super().__init__(data, map, initial={"label": marker.label, "page": marker.page})
        now = self.grid.square_at(marker.x, marker.y)
        self.fields["square"].help_text = f"Leave this empty, and it stays at {now}."
        if marker.character:
            self.fields["label"].help_text = "What the players read. Any portrait stays."

    def clean_page(self) -> str:
        return _bare(self.cleaned_data["page"])


class AddForm(MoveForm):
    character = forms.TypedChoiceField(coerce=int, empty_value=None, required=False)
    label = LineField(label="Name", max_length=LONGEST_NAME, required=False)
    page = _page_name()
    hidden = forms.BooleanField(label="Hidden from the players", required=False)
    field_order = ["character", "label", "page", "hidden"]

    def __init__(self, data: Any, map: Map, viewer: Viewer) -> None:
        super().__init__(data, map)
        choice: Any = self.fields["character"]
        people = [(who.number, who.name) for who in placeable(viewer)]
        choice.choices = [("", "None: it is a place"), *people] if viewer.gm else people
        choice.error_messages["invalid_choice"] = "That character is not yours, or is not in play."
        for name in () if viewer.gm else ("label", "page", "hidden"):
            del self.fields[name]

    def clean_page(self) -> str:
        return _bare(self.cleaned_data["page"])


def _bare(name: str) -> str:
    """Typed as a link, it means the same."""
    return tidy(name.removeprefix("[[").removesuffix("]]"))


class AreaForm(_OnMap):
    first = LineField(label="From square", max_length=10, required=False)
    last = LineField(label="To square", max_length=10, required=False)
    left, top, right, bottom = (_coordinate() for _ in range(4))
    do = forms.ChoiceField(
        label="What to do with them",
        choices=[("uncover", "Uncover"), ("cover", "Cover")],
        widget=forms.RadioSelect,
        error_messages=dict.fromkeys(("required", "invalid_choice"), "Choose Uncover or Cover."),
    )

    def what_was_done(self) -> str:
        left, top, right, bottom = self.box()
        # A square's rounded edge can lie just inside its neighbour.
        corners = self.grid.square_at(left + 1, top + 1), self.grid.square_at(right - 1, bottom - 1)
        return f"{self.cleaned_data['do'].title()}ed {' to '.join(dict.fromkeys(corners))}."

    def box(self) -> Box:
        data = self.cleaned_data
        drawn = [data[side] for side in ("left", "top", "right", "bottom")]
        if None not in drawn:
            return drawn
        first = self._square("first")
        return geometry.around(first, self._square("last") if data["last"] else first)
