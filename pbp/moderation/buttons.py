"""Buttons and small forms that act where they stand, and are told of a refusal in a sentence."""

from collections.abc import Callable, Mapping
from typing import Any

from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse

from games.refusal import Refusal
from pbp import web
from pbp.campaigns.models import Event
from pbp.pages import errors


def first_error(form: BaseForm) -> str:
    return str(next(iter(form.errors.values()))[0])


def answers(form: BaseForm) -> dict[str, Any]:
    if not form.is_valid():
        raise Refusal(first_error(form))
    return form.cleaned_data


def pressed(
    request: HttpRequest, buttons: Mapping[str, Callable[[], Event]], back: str
) -> HttpResponse:
    """For buttons that post to one address, each with its own `do`."""
    act = buttons.get(request.POST.get("do", ""))
    if act is None:
        return errors.kept(request, "This page has no such button. Reload it.", 400)
    return web.press(request, act, back)
