"""NPCs as the players know them."""

from functools import partial

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST, require_safe

from pbp import access, links
from pbp.access import Viewer
from pbp.access.notebook import kept_pages
from pbp.actions.characters import faces as showing
from pbp.characters.models import Character
from pbp.notebook.models import Page
from pbp.queries import faces
from pbp.web import guards, responses
from pbp.web.pane import scene_of
from pbp.web.submissions import act_on_buttons, submission


@guards.for_readers
@require_safe
def people(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    context = {"people": faces.known_to_the_table(viewer), "scene": scene_of(request, viewer)}
    return responses.show(request, "faces/people.jinja", context, partial="faces/_people.jinja")


@guards.for_readers
@require_safe
def face(request: HttpRequest, viewer: Viewer, face: str) -> HttpResponse:
    npc = faces.with_key(viewer, face)
    if npc is None:
        raise Http404
    page, html = faces.description_of(viewer, npc)
    if page is None and viewer.gm:  # it may have been deleted or hidden
        page = kept_pages(viewer).filter(kind=Page.Kind.FACE, character=npc).first()
    context = {
        "npc": npc,
        "page": page,
        "html": html,
        "seen": faces.seen_in(viewer, npc),
        "standing": faces.standing(viewer, npc) if viewer.gm else None,
        "scene": scene_of(request, viewer),
    }
    return responses.show(request, "faces/face.jinja", context, partial="faces/_face.jinja")


@guards.for_gms
@require_POST
def set_face(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    npc = get_object_or_404(access.characters(viewer), number=number, npc=True)
    by = submission(request, viewer)
    buttons = {each: partial(showing.set_face, by, npc, each) for each in Character.Face.values}
    sheet = links.to("character", viewer.campaign.slug, number)
    return act_on_buttons(request, buttons, responses.back_to(request, viewer, sheet))
