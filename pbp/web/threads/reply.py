"""Sending the reply box."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse

from games.refusal import Refusal
from pbp import links
from pbp.access import Viewer
from pbp.actions.posts import posting, writing
from pbp.campaigns.models import Event
from pbp.threads.models import Thread
from pbp.web import guards, responses
from pbp.web.lookups import thread_or_404
from pbp.web.play import views as play
from pbp.web.play.display import SceneDisplay
from pbp.web.posts import preview, resending
from pbp.web.posts.linked_pages import offers_after
from pbp.web.submissions import clear_draft
from pbp.web.threads import composer, later
from pbp.web.threads.asks import ask_with, check_ask
from pbp.web.threads.forms import VoiceForm
from pbp.web.threads.poll_form import send_with_poll
from pbp.web.threads.tabs import Tabs
from pbp.web.threads.views import display_for, page_context, place_of


def _send(request: HttpRequest, viewer: Viewer, thread: Thread) -> Event:
    check_ask(request, viewer, thread)
    if token := request.POST.get("move"):
        return play.send(request, viewer, thread, token)
    voice = VoiceForm(request.POST)
    for name, errors in voice.errors.items():
        raise Refusal(f"{voice[name].label}: {errors[0]}", name)
    speaker, one_off = voice.cleaned_data["speaker"], voice.cleaned_data["name"]
    prose = posting.read_prose(viewer, request.POST.get("body", ""))
    return resending.send_once(
        request, viewer, lambda by: writing.write_post(by, thread, prose, speaker, one_off)
    )


@guards.for_players
def reply(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    thread = thread_or_404(viewer, number)
    if request.method != "POST":  # with no script, a refusal leaves the browser at this address
        return responses.go(request, links.thread_end(viewer.campaign.slug, number))
    if "show_preview" in request.POST:
        shown = preview.of(lambda: posting.read_prose(viewer, request.POST.get("body", "")))
        if responses.is_htmx(request):
            return responses.show(
                request, "posts/_preview.jinja", {"preview": shown, "editing": False}
            )
        return _again(request, number, None, shown)
    if "attach" in request.POST or "preview" in request.POST:
        return _again(request, number, None)
    try:
        if later.is_for_later(request):
            check_ask(request, viewer, thread)
            event = later.schedule(request, viewer, thread)
            return _sent(request, viewer, thread, event, later.notice(viewer, event))
        event = send_with_poll(request, viewer, lambda: _send(request, viewer, thread))
    except resending.WentThrough as repeat:
        if repeat.reworded:
            return resending.went_through(request, viewer, repeat)
        clear_draft(request, viewer)
        return _sent(request, viewer, thread, repeat.event, resending.AS_FIRST_SENT)
    except Refusal as refusal:
        return responses.changed(_again(request, number, refusal))
    if request.POST.get("resent") in ("edit", "drop"):
        return _sent(request, viewer, thread, event)
    return _sent(request, viewer, thread, event, ask_with(request, viewer, event.result))


def _going_on(display: SceneDisplay, token: str) -> str:
    """The test that this move was in, or may have opened, if it wants more of the mover."""
    number = token.partition(".")[0]
    cards = display.cards[-1:] if number == "0" else display.cards
    mine = (str(card.row.number) for card in cards if card.mine)
    return next((each for each in mine if number in ("0", each)), "")


def _sent(
    request: HttpRequest, viewer: Viewer, thread: Thread, event: Event, notice: str = ""
) -> HttpResponse:
    """The way to the post, or an empty box if the post will appear on the page."""
    number = thread.number
    offers = offers_after(request, viewer, event.result)
    if not (responses.is_htmx(request) and request.POST.get("at_end")):
        if notice:
            messages.info(request, notice)
        if offers:
            slug = viewer.campaign.slug
            return responses.go(request, links.to("show-linked-pages", slug, event.result))
        try:
            return responses.go(request, place_of(viewer, event.result))
        except Http404:  # a move can be secret even from whoever made it
            return responses.go(request, links.thread_end(viewer.campaign.slug, number))
    display = display_for(guards.reload_viewer(request), number)
    fresh = composer.opened(display)
    if card := _going_on(display, request.POST.get("move", "")):
        fresh.tabs, fresh.picked = Tabs(display, card), True
    fresh.speaker, fresh.notice = request.POST.get("speaker", fresh.speaker), notice
    context = {
        "thread": thread,
        "display": display,
        "composer": fresh,
        "at_end": True,
        "unshown": offers and (event.result, offers),
        "preview": None,
    }
    return responses.changed(responses.show(request, "threads/_composer.jinja", context))


def _again(
    request: HttpRequest, number: int, refusal: Refusal | None, shown: preview.Preview | None = None
) -> HttpResponse:
    display = display_for(guards.reload_viewer(request), number)
    thread = display.scene.thread
    context = {
        "thread": thread,
        "display": display,
        "composer": composer.refilled(display, request.POST, refusal),
        "at_end": request.POST.get("at_end"),
        "preview": shown,
        "editing": False,
        "story": False,
    }
    if not responses.is_htmx(request):
        context |= page_context(display, thread.last_page, {"page": "last"})
    return responses.show(
        request,
        "threads/thread.jinja",
        context,
        partial="threads/_composer.jinja",
        refused=refusal is not None,
    )
