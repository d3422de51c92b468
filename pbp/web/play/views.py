"""One move's form, its preview, and making it."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from games.refusal import Refusal
from pbp import access, links
from pbp.access import Viewer
from pbp.actions.play import moves
from pbp.actions.play.rulings import rule_on_all
from pbp.actions.posts import posting
from pbp.campaigns.models import Event
from pbp.queries import rulings
from pbp.queries.scene import Scene
from pbp.threads.models import Thread
from pbp.web import guards, responses
from pbp.web.lookups import thread_or_404
from pbp.web.play.display import SceneDisplay
from pbp.web.play.forms import MoveForm, answers_in
from pbp.web.posts import resending
from pbp.web.submissions import posted


def _check_whose(viewer: Viewer, token: str) -> None:
    """A move that could never be the viewer's does not exist; one that has gone is explained."""
    parts = token.split(".")
    if len(parts) != 4 or not (parts[2].isascii() and parts[2].isdigit()) or len(parts[2]) > 9:
        raise Http404
    if not viewer.gm:
        get_object_or_404(access.characters(viewer), number=parts[2], seat=viewer.seat)


def send(request: HttpRequest, viewer: Viewer, thread: Thread, token: str) -> Event:
    _check_whose(viewer, token)
    # The reply box can make several moves, each with a stamp of its own.
    stamp = request.POST.get(f"stamp-{token}", request.POST.get("stamp", ""))
    answers = answers_in(request.POST)
    prose = posting.read_prose(viewer, request.POST.get("body", ""))
    if token == rulings.TOKEN:
        return resending.send_once(
            request, viewer, lambda by: rule_on_all(by, thread, answers, prose, stamp)
        )
    return resending.send_once(
        request, viewer, lambda by: moves.make_move(by, thread, token, answers, prose, stamp)
    )


@guards.for_players
def move(request: HttpRequest, viewer: Viewer, number: int, token: str) -> HttpResponse:
    thread = thread_or_404(viewer, number)
    _check_whose(viewer, token)
    back = responses.back_to(request, viewer, links.thread_end(viewer.campaign.slug, number))
    refusal = None
    if request.method == "POST" and "preview" not in request.POST:
        try:
            send(request, viewer, thread, token)
            return responses.done(request, back)
        except resending.WentThrough as repeat:
            return resending.went_through(request, viewer, repeat)
        except Refusal as refused:
            refusal, viewer, thread = (
                refused,
                guards.reload_viewer(request),
                thread_or_404(viewer, number),
            )

    display = SceneDisplay(viewer, Scene(viewer.campaign, thread), back)
    found = display.scene.find(viewer, token)
    context: dict[str, object] = {
        "display": display,
        "thread": thread,
        "button": None,
        "card": None,
    }
    if found:
        context["button"] = display.button(
            found, opened=True, sent=posted(request), refusal=refusal
        )
        context["card"] = display.card(found.row) if found.row else None
    else:
        refusal = refusal or Refusal(moves.GONE)
        context |= {"refusal": refusal, "body": request.POST.get("body", "")}
    partial = "play/_form.jinja" if found else "play/_gone.jinja"
    response = responses.show(
        request, "play/move.jinja", context, partial=partial, refused=bool(refusal)
    )
    return responses.changed(response) if refusal else response


@guards.for_players
@require_POST
def preview(request: HttpRequest, viewer: Viewer, number: int, token: str) -> HttpResponse:
    _check_whose(viewer, token)
    found = Scene(viewer.campaign, thread_or_404(viewer, number)).find(viewer, token)
    form = MoveForm(found, request.POST, prefix="preview") if found else None
    return responses.show(request, "play/_preview.jinja", {"form": form})
