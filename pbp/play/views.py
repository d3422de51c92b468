"""One move's form, its preview, and making it."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from games.refusal import Refusal
from pbp import access, web
from pbp.access import Viewer
from pbp.campaigns.models import Event
from pbp.play import actions
from pbp.play.cards import Desk
from pbp.play.forms import MoveForm, answers_in
from pbp.play.scene import Scene
from pbp.threads import posting
from pbp.threads.models import Thread
from pbp.writing import drafts


def _check_whose(viewer: Viewer, token: str) -> None:
    """A move that could never be the viewer's does not exist; one that has gone is explained."""
    parts = token.split(".")
    if len(parts) != 4 or not (parts[2].isascii() and parts[2].isdigit()) or len(parts[2]) > 9:
        raise Http404
    if not viewer.gm:
        get_object_or_404(access.characters(viewer), number=parts[2], seat=viewer.seat)


def send(request: HttpRequest, viewer: Viewer, thread: Thread, token: str) -> Event:
    _check_whose(viewer, token)
    event = actions.make_move(
        web.submission(request, viewer),
        thread,
        token,
        answers_in(request.POST),
        posting.read_prose(viewer, request.POST.get("body", "")),
        request.POST.get("stamp", ""),
    )
    drafts.sent(request, viewer)
    return event


@web.for_players
def move(request: HttpRequest, viewer: Viewer, number: int, token: str) -> HttpResponse:
    thread = web.thread(viewer, number)
    _check_whose(viewer, token)
    back = request.GET.get("back", "")
    if not back.startswith(viewer.campaign.url) or not back.isprintable():
        back = f"{viewer.campaign.url}t/{number}/?page=last#live"
    refusal = None
    if request.method == "POST" and "preview" not in request.POST:
        try:
            send(request, viewer, thread, token)
            return web.done(request, back)
        except Refusal as refused:
            refusal, viewer, thread = refused, web.afresh(request), web.thread(viewer, number)

    desk = Desk(viewer, Scene(viewer.campaign, thread), back)
    found = desk.scene.find(viewer, token)
    context: dict[str, object] = {"desk": desk, "thread": thread, "kept": True}
    if found:
        context["button"] = desk.button(
            found, opened=True, sent=web.posted(request), refusal=refusal
        )
        context["card"] = desk.card(found.row) if found.row else None
    else:
        refusal = refusal or Refusal(actions.GONE)
        context |= {"refusal": refusal, "body": request.POST.get("body", "")}
    partial = "play/_form.html" if found else "play/_gone.html"
    response = web.show(request, "play/move.html", context, partial=partial, refused=bool(refusal))
    return web.changed(response) if refusal else response


@web.for_players
@require_POST
def preview(request: HttpRequest, viewer: Viewer, number: int, token: str) -> HttpResponse:
    _check_whose(viewer, token)
    found = Scene(viewer.campaign, web.thread(viewer, number)).find(viewer, token)
    form = MoveForm(found, request.POST, prefix="preview") if found else None
    return web.show(request, "play/_preview.html", {"form": form})
