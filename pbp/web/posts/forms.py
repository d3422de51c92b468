from typing import Any

from django import forms

from pbp import markup
from pbp.actions.posts import pictures
from pbp.web.fields import LineField, ProseField
from pbp.writing import pdfs

LARGEST = 2**31 - 1
PICTURES = pictures.TYPES
UPLOADS = f"{PICTURES},{pdfs.TYPE},.pdf"


class BodyField(forms.CharField):
    """A post's text, which keeps its spacing."""

    def to_python(self, value: Any) -> str:
        return markup.normalise(str(value or ""))


class EditForm(forms.Form):
    body = BodyField(required=False)
    revision = forms.IntegerField(min_value=0, max_value=LARGEST)


class HideForm(forms.Form):
    reason = LineField(
        max_length=200,
        help_text="Everyone who could read the post sees this.",
        error_messages={"required": "Give a reason."},
        widget=forms.TextInput({"autofocus": True}),
    )


class RevealForm(forms.Form):
    index = forms.IntegerField(min_value=0, max_value=LARGEST)
    revision = forms.IntegerField(min_value=0, max_value=LARGEST)
    seat = forms.IntegerField(min_value=0, max_value=LARGEST, required=False)  # none: everyone


class GrantForm(forms.Form):
    seat = forms.IntegerField(min_value=0, max_value=LARGEST)


class ImageForm(forms.Form):
    image = forms.FileField(
        widget=forms.FileInput(attrs={"accept": PICTURES}),
        help_text="Up to 10 MB and 64 megapixels. Where and when it was taken are removed.",
        error_messages={"required": "Choose an image.", "empty": "That file is empty."},
    )


class ImageOrPdfForm(forms.Form):
    image = forms.FileField(
        label="Image or PDF",
        widget=forms.FileInput(attrs={"accept": UPLOADS}),
        help_text=(
            "An image can be at most 10 MB and 64 megapixels. Where and when it was taken are "
            "removed. A PDF can be at most 25 MB, and is kept as it is."
        ),
        error_messages={"required": "Choose an image or a PDF.", "empty": "That file is empty."},
    )


class PlaceForm(forms.Form):
    place = forms.RegexField(r"^[tp]/[\w./-]+$", max_length=120)


class DiscardForm(PlaceForm):
    version = forms.IntegerField(min_value=0, max_value=LARGEST)


class KeyForm(PlaceForm):
    key = forms.SlugField(max_length=32, required=False)


class SaveForm(KeyForm):
    body = BodyField(required=False)
    base = forms.IntegerField(min_value=0, max_value=LARGEST)
    writer = forms.SlugField(max_length=32)
    follows = forms.SlugField(max_length=32, required=False)
    count = forms.IntegerField(min_value=0, max_value=LARGEST)


class ReportForm(forms.Form):
    body = ProseField(max_length=2000, label="What is wrong?")
    for_host = forms.BooleanField(
        required=False, label="This concerns a GM: send it to the site’s host instead"
    )
