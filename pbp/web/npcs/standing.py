"""Retiring NPCs and bringing them back, and a squad's head count."""

from __future__ import annotations

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from games.refusal import Refusal
from games.words import name_order
from pbp import access, links
from pbp.access import Viewer
from pbp.actions.characters import npcs
from pbp.characters.models import Character
from pbp.queries import squads
from pbp.queries.scene import Scene, main_thread
from pbp.web import guards, responses
from pbp.web.npcs.rows import confirm, list_url, npc_rows
from pbp.web.play.display import SceneDisplay
from pbp.web.submissions import act_on_button, answers, submission


class HeadCountForm(forms.Form):
    count = forms.IntegerField(
        error_messages=dict.fromkeys(
            ("required", "invalid"), f"The number must be from 1 to {npcs.MOST_AT_ONCE}."
        )
    )


def _numbers(request: HttpRequest, name: str) -> list[int]:
    return [int(each) for each in request.POST.getlist(name) if each.isdecimal() and len(each) < 10]


@guards.for_gms
def retire(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """`retire` names those who go and `fallen` the squads to thin, or `restore` who comes back."""
    back, refusal = responses.back_to(request, viewer, list_url(viewer)), None
    if request.method == "POST":
        retired = "restore" not in request.POST
        numbers = _numbers(request, "retire" if retired else "restore")
        by, fallen = submission(request, viewer), _numbers(request, "fallen")
        try:
            event = npcs.set_npcs_standing(by, numbers, retired=retired, fallen=fallen)
            confirm(request, f"{event.summary}.")
            return redirect(back)
        except Refusal as refused:
            refusal = refused
    scene = Scene(viewer.campaign, main_thread(viewer.campaign))
    everyone = sorted(scene.cast.characters.values(), key=lambda who: name_order(who.name))
    context = {
        "rows": npc_rows(SceneDisplay(viewer, scene, back)),
        "retired": squads.entries(
            who for who in everyone if who.npc and who.status == Character.Status.RETIRED
        ),
        "tick_all": "all" in request.GET,
        "refusal": refusal,
        "back": back,
    }
    return responses.show(request, "npcs/retire.jinja", context, refused=bool(refusal))


@guards.for_gms
@require_POST
def head_count(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    member = get_object_or_404(access.characters(viewer), number=number)
    by, form = submission(request, viewer), HeadCountForm(request.POST)
    back = responses.back_to(request, viewer, links.to("character", viewer.campaign.slug, number))
    return act_on_button(
        request, lambda: npcs.resize_squad(by, member, answers(form)["count"]), back
    )
