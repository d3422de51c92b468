"""Sending the reply box."""

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from games.refusal import Refusal
from pbp import web
from pbp.access import Viewer
from pbp.campaigns.models import Event
from pbp.play import views as play
from pbp.threads import actions, composer, posting, views
from pbp.threads.forms import VoiceForm
from pbp.threads.models import Thread
from pbp.turns.views import ask_with
from pbp.writing import drafts, preview


def _send(request: HttpRequest, viewer: Viewer, thread: Thread) -> Event:
    if token := request.POST.get("move"):
        return play.send(request, viewer, thread, token)
    voice = VoiceForm(request.POST)
    for name, errors in voice.errors.items():
        raise Refusal(f"{voice[name].label}: {errors[0]}", name)
    event = actions.write_post(
        web.submission(request, viewer),
        thread,
        posting.read_prose(viewer, request.POST.get("body", "")),
        voice.cleaned_data["speaker"],
        voice.cleaned_data["name"],
    )
    drafts.sent(request, viewer)
    return event


@web.for_players
@require_POST
def reply(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    thread = web.thread(viewer, number)
    if "show_preview" in request.POST:
        shown = preview.of(lambda: posting.read_prose(viewer, request.POST.get("body", "")))
        if web.is_htmx(request):
            return web.show(request, "writing/_preview.html", {"preview": shown})
        return _again(request, number, None, shown)
    if "attach" in request.POST or "preview" in request.POST:
        return _again(request, number, None)
    try:
        event = _send(request, viewer, thread)
    except Refusal as refusal:
        return web.changed(_again(request, number, refusal))
    ask_with(request, viewer, event.result)
    if not (web.is_htmx(request) and request.POST.get("at_end")):
        try:
            return web.go(request, views.place_of(viewer, event.result))
        except Http404:  # a move can be secret even from whoever made it
            return web.go(request, f"{viewer.campaign.url}t/{number}/?page=last#live")
    desk = views.desk_for(web.afresh(request), number)
    fresh = composer.opened(desk)
    fresh.speaker = request.POST.get("speaker", fresh.speaker)
    context = {"thread": thread, "desk": desk, "composer": fresh, "at_end": True}
    return web.changed(web.show(request, "threads/_composer.html", context))


def _again(
    request: HttpRequest, number: int, refusal: Refusal | None, shown: preview.Preview | None = None
) -> HttpResponse:
    desk = views.desk_for(web.afresh(request), number)
    thread = desk.scene.thread
    context = {
        "thread": thread,
        "desk": desk,
        "composer": composer.refilled(desk, request.POST, refusal),
        "at_end": request.POST.get("at_end"),
        "preview": shown,
    }
    if not web.is_htmx(request):
        context |= views.page_context(desk, thread.last_page)
    return web.show(
        request,
        "threads/thread.html",
        context,
        partial="threads/_composer.html",
        refused=refusal is not None,
    )
