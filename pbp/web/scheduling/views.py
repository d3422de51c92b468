"""The GMs' list of scheduled posts, and the page that changes one."""

from __future__ import annotations

from typing import Any

from django.contrib import messages
from django.db.models.functions import Left
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.views.decorators.http import require_POST, require_safe

from games.refusal import Refusal
from pbp import links
from pbp.access import Viewer
from pbp.access.scheduling import scheduled_posts
from pbp.actions.posts import posting
from pbp.actions.scheduling import planning, sending
from pbp.campaigns.models import Event
from pbp.scheduling.models import ScheduledPost
from pbp.web import guards, responses
from pbp.web.posts import preview
from pbp.web.posts.forms import EditForm
from pbp.web.submissions import act_on_buttons, answers, clear_draft, submission
from pbp.web.threads import composer
from pbp.web.threads.forms import AskForm
from pbp.web.threads.later import promise
from pbp.web.threads.later_form import LaterForm, plan_from
from pbp.web.threads.views import display_for

OPENING = 400  # characters of each that the list shows


def _list(viewer: Viewer) -> str:
    return links.to("scheduled-posts", viewer.campaign.slug)


@guards.for_gms
@require_safe
def index(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    posts = scheduled_posts(viewer).select_related("thread", "seat", "character")
    rows = posts.defer("source", "thread__notes", "thread__notes_html", "character__sheet")
    context = {
        "posts": rows.annotate(opening=Left("source", OPENING + 1)).order_by("due", "id"),
        "opening": OPENING,
        "zone": LaterForm().zone,
    }
    return responses.unchanged(request, viewer) or responses.show(
        request, "scheduling/index.jinja", context, partial="scheduling/_index.jinja"
    )


@guards.for_gms
@require_POST
def settle(request: HttpRequest, viewer: Viewer, scheduled: str) -> HttpResponse:
    by = submission(request, viewer)

    def send() -> Event:
        version = answers(EditForm(request.POST))["revision"]
        event = sending.send_now(by, scheduled, version)
        messages.success(request, "Sent.")
        return event

    def cancel() -> Event:
        event = planning.cancel_scheduled(by, scheduled)
        messages.success(request, "Cancelled. Its text is now a draft, at that thread’s reply box.")
        return event

    return act_on_buttons(request, {"send": send, "cancel": cancel}, _list(viewer))


def _as_saved(post: ScheduledPost) -> QueryDict:
    """What its form would send, untouched."""
    form = QueryDict(mutable=True)
    form.update(LaterForm.at(post.due).data)
    form.update({"body": post.source, "name": post.speaker, "ask-hours": str(post.ask_hours)})
    form["speaker"] = str(post.character.number) if post.character else ""
    form["revision"] = str(post.version)
    form.setlist("ask-seats", list(map(str, post.ask_seats)))
    return form


def _save(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    sent = answers(EditForm(request.POST))
    prose = posting.read_prose(viewer, sent["body"])
    plan = plan_from(request.POST, viewer.campaign)
    planning.edit_scheduled(submission(request, viewer), key, sent["revision"], prose, plan)
    clear_draft(request, viewer, f"p/{key}/edit/{sent['revision']}")
    if post := scheduled_posts(viewer).filter(key=key, held="").first():
        messages.success(request, f"Saved. {promise(post)}")
    return responses.go(request, _list(viewer))


@guards.for_gms
def edit(request: HttpRequest, viewer: Viewer, scheduled: str) -> HttpResponse:
    """If the post goes while it is being edited, the form is still shown again, with its text."""
    context: dict[str, Any] = {"key": scheduled, "refusal": "", "preview": None, "editing": True}
    if "show_preview" in request.POST:
        text = request.POST.get("body", "")
        context["preview"] = preview.of(lambda: posting.read_prose(viewer, text))
        if responses.is_htmx(request):
            return responses.show(request, "posts/_preview.jinja", context)
    elif request.method == "POST":
        try:
            return _save(request, viewer, scheduled)
        except Refusal as refusal:
            context["refusal"] = refusal.message
    post = scheduled_posts(viewer).filter(key=scheduled).first()
    if request.method == "POST":
        sent = request.POST.copy()
    elif post:
        sent = _as_saved(post)
    else:
        raise Http404
    context |= {"post": post, "sent": sent, "later": LaterForm(sent), "voices": [], "asking": None}
    if post:
        if context["refusal"]:
            sent["revision"] = str(post.version)
        display = display_for(viewer, post.thread.number)
        context["voices"] = composer.voices(display)
        context["asking"] = AskForm(sent, viewer.campaign, display.scene.cast, post.thread)
    return responses.show(
        request,
        "scheduling/edit.jinja",
        context,
        partial="scheduling/_edit.jinja",
        refused=bool(context["refusal"]),
    )
