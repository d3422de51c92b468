"""A game's fields as HTML. It is built here, since a page can hold a hundred of them."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape

from django.utils.safestring import SafeString

from games import fields
from pbp.play.forms import Bound


def _tied(bound: Bound) -> str:
    """The attributes that tie a control to its hint or error."""
    if not (bound.error or bound.item.hint):
        return ""
    return (
        ' aria-invalid="true"' * bool(bound.error) + f' aria-describedby="{escape(bound.id)}-note"'
    )


def _named(bound: Bound) -> str:
    return f'id="{escape(bound.id)}" name="{escape(bound.name)}"{_tied(bound)}'


def _tick(attributes: str, label: str, blocked: str, *, ticked: bool) -> str:
    state = " disabled" if blocked else " checked" * ticked
    why = f' <span class="hint">{escape(blocked)}</span>' if blocked else ""
    return (
        f'<label class="check"><input {attributes}{state}><span>{escape(label)}{why}</span></label>'
    )


def _ticks(bound: Bound, field: fields.Choice | fields.Choices) -> str:
    kind = "checkbox" if isinstance(field, fields.Choices) else "radio"
    ticks = " ".join(
        _tick(
            f'type="{kind}" name="{escape(bound.name)}" value="{escape(option.value)}"',
            option.label,
            option.blocked,
            ticked=option.value in bound.answers,
        )
        for option in field.options
    )
    legend = f"<legend>{escape(field.label)}</legend>"
    return f'<fieldset class="options"{_tied(bound)}>{legend}{ticks}</fieldset>'


def _select(bound: Bound, field: fields.Choice) -> str:
    options = []
    for option in field.options:
        state = " disabled" if option.blocked else " selected" * (option.value in bound.answers)
        label = f"{option.label} ({option.blocked})" if option.blocked else option.label
        options.append(f'<option value="{escape(option.value)}"{state}>{escape(label)}</option>')
    return f"<select {_named(bound)}>{''.join(options)}</select>"


def _text(bound: Bound, field: fields.Text) -> str:
    if field.lines:
        return f'<textarea {_named(bound)} rows="3">{escape(bound.value)}</textarea>'
    box = f'<input {_named(bound)} value="{escape(bound.value)}" autocomplete="off"'
    if not field.suggestions:
        return f"{box}>"
    known = "".join(f'<option value="{escape(each)}"></option>' for each in field.suggestions)
    name = f"{escape(bound.id)}-list"
    return f'{box} list="{name}"><datalist id="{name}">{known}</datalist>'


def _control(bound: Bound, field: fields.Field) -> str:
    label = f'<label for="{escape(bound.id)}">{escape(field.label)}</label> '
    match field:
        case fields.Flag():
            box = f'type="checkbox" {_named(bound)}'
            return _tick(box, field.label, field.blocked, ticked=bool(bound.value))
        case fields.Choices() | fields.Choice(radio=True):
            return _ticks(bound, field)
        case fields.Choice():
            return label + _select(bound, field)
        case fields.Text():
            return label + _text(bound, field)
        case fields.Number():
            keypad = ' inputmode="numeric"' * (field.low >= 0)
            return (
                f'{label}<input type="number" {_named(bound)} value="{escape(bound.value)}" '
                f'min="{field.low}" max="{field.high}"{keypad}>'
            )
    raise TypeError(f"No control draws a {field.kind} field")


def _field(bound: Bound, field: fields.Field) -> str:
    note = ""
    if words := bound.error or field.hint:
        look = "error-text" if bound.error else "hint"
        note = f'<p class="{look}" id="{escape(bound.id)}-note">{escape(words)}</p>'
    return f'<div class="field {field.kind}">{_control(bound, field)}{note}</div>'


def _group(bound: Bound, group: fields.Group) -> str:
    hint = f'<p class="hint">{escape(group.hint)}</p>' if group.hint else ""
    inside = f'{hint}<div class="fields {group.layout}">{controls(bound.children)}</div>'
    title = escape(group.title)
    if group.folded:
        state = " open" * bound.open
        return f'<details class="group"{state}><summary>{title}</summary>{inside}</details>'
    return (
        f'<fieldset class="group"><legend>{title}</legend>{inside}</fieldset>' if title else inside
    )


def controls(items: Iterable[Bound]) -> SafeString:
    return SafeString(
        "\n".join(
            _group(each, each.item)
            if isinstance(each.item, fields.Group)
            else _field(each, each.item)
            for each in items
        )
    )
