"""Pages whose buttons all post to the page itself, each with its own `do`."""

from collections.abc import Callable, Mapping

from django.http import HttpRequest, HttpResponse

from pbp import web
from pbp.campaigns.models import Event
from pbp.pages import errors


def pressed(
    request: HttpRequest, buttons: Mapping[str, Callable[[], Event]], back: str
) -> HttpResponse:
    act = buttons.get(request.POST.get("do", ""))
    if act is None:
        return errors.kept(request, "This page has no such button. Reload it.", 400)
    return web.press(request, act, back)
