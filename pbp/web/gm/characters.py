"""Approving, retiring and handing on a character."""

from functools import partial

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from pbp import access, links
from pbp.access import Viewer
from pbp.actions.characters.standing import hand_character, set_standing
from pbp.characters.models import Character
from pbp.web import guards, responses
from pbp.web.gm.forms import HandForm
from pbp.web.submissions import act_on_button, act_on_buttons, answers, posted, submission


@guards.for_gms
def character(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    who = get_object_or_404(access.characters(viewer).select_related("seat"), number=number)
    form, by = (HandForm(posted(request), viewer, who.seat), submission(request, viewer))
    if form.is_bound:
        hand = partial(hand_character, by, who)
        return act_on_button(request, lambda: hand(**answers(form)), request.path)
    return responses.unchanged(request, viewer) or responses.show(
        request,
        "gm/character.jinja",
        {"character": who, "form": form},
        partial="gm/_character.jinja",
    )


@guards.for_gms
@require_POST
def standing(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    who = get_object_or_404(access.characters(viewer), number=number)
    change = partial(set_standing, submission(request, viewer), who)
    back = links.to("character", viewer.campaign.slug, number)
    if who.status == Character.Status.PENDING:
        back = links.to("queue", viewer.campaign.slug)
    return act_on_buttons(
        request, {each: partial(change, each) for each in Character.Status.values}, back
    )
