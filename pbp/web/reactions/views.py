"""Giving a reaction, taking it back, and a GM's removing one."""

import re

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from pbp.access import Viewer
from pbp.actions.posts import reacting
from pbp.web import errors, guards
from pbp.web.lookups import post_or_404
from pbp.web.submissions import submission
from pbp.web.threads.redrawing import act_in_post

# The kind, and then `on`, `off`, or the number of the seat whose reaction a GM removes.
_BUTTON = re.compile(r"([a-z]{1,10})\.(on|off|[0-9]{1,9})")


@guards.for_seats
@require_POST
def react(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    post, by = post_or_404(viewer, key), submission(request, viewer)
    if not (pressed := _BUTTON.fullmatch(request.POST.get("reaction", ""))):
        return errors.error_page(request, "This page has no such button. Reload it.", 400)
    kind, what = pressed.groups()
    if not what.isdigit():
        on = what == "on"
        return act_in_post(request, viewer, post, lambda: reacting.react(by, post, kind, on))
    if not viewer.gm:
        raise Http404
    seat = get_object_or_404(viewer.campaign.seats, number=what)
    return act_in_post(
        request, viewer, post, lambda: reacting.remove_reaction(by, post, seat, kind)
    )
