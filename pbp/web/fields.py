"""The form renderer, and the fields that tidy typed text."""

from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting

from games.fields import tidy


class Renderer(TemplatesSetting):
    form_template_name = "forms/_form.jinja"
    field_template_name = "forms/_field.jinja"


class LineField(forms.CharField):
    """One line of typed text, tidied before it is checked."""

    def to_python(self, value: Any) -> str:
        return tidy(str(value or ""))


class TicksField(forms.TypedMultipleChoiceField):
    """Any number of things, each named by its number."""

    widget = forms.CheckboxSelectMultiple

    def __init__(self, *, required: bool = False, **kwargs: Any) -> None:
        super().__init__(coerce=int, required=required, **kwargs)


class ProseField(forms.CharField):
    widget = forms.Textarea(attrs={"rows": 4})

    def to_python(self, value: Any) -> str:
        return tidy(str(value or ""), lines=True)
