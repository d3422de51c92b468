"""Sending a draft only once, and offering what has changed in it since as an edit."""

from collections.abc import Callable
from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse
from django_htmx.http import reswap

from games.refusal import Refusal
from pbp import access
from pbp.access import Viewer
from pbp.actions.posts import drafts, editing
from pbp.campaigns.models import Event
from pbp.campaigns.verbs import Verb
from pbp.ledger import AlreadySent, Submission
from pbp.queries import staleness
from pbp.threads.models import Post
from pbp.web import responses
from pbp.web.posts.forms import EditForm
from pbp.web.submissions import (
    answers,
    clear_draft,
    draft_place,
    draft_submission,
    sent_draft,
    submission,
)

AS_FIRST_SENT = "It went through the first time, so nothing was posted or rolled again."
CHOICES_STAND = "The move stands as you first sent it, whatever you have changed since."


@dataclass
class WentThrough(Exception):
    """The form's draft has been sent before, and its writer has yet to say what to do."""

    event: Event
    reworded: bool
    problem: str = ""  # why an edit was refused


def _post_of(viewer: Viewer, event: Event) -> Post | None:
    return access.posts(viewer).filter(key=event.result).first()


def _editable(viewer: Viewer, post: Post | None) -> Post:
    if post is None or not access.may_edit_post(viewer, post):
        raise Refusal("What went through has no text that you can edit.")
    return post


def _save_as_edit(request: HttpRequest, viewer: Viewer, event: Event) -> None:
    post, sent = _editable(viewer, _post_of(viewer, event)), answers(EditForm(request.POST))
    prose = editing.read_edit(viewer, post, sent["body"])
    editing.edit_post(submission(request, viewer), post, prose, sent["revision"])


def send_once(request: HttpRequest, viewer: Viewer, act: Callable[[Submission], Event]) -> Event:
    """Send a form that has a draft, and clear the draft. `resent` answers `went_through`."""
    try:
        event = act(draft_submission(request, viewer))
    except AlreadySent as repeat:
        event, choice = repeat.event, request.POST.get("resent")
        if choice == "edit":
            try:
                _save_as_edit(request, viewer, event)
            except Refusal as refusal:
                raise WentThrough(event, True, refusal.message) from refusal
        elif choice != "drop":
            same = drafts.went_as(event, draft_place(request, viewer), sent_draft(request).body)
            raise WentThrough(event, reworded=not same) from repeat
    clear_draft(request, viewer)
    return event


def went_through(request: HttpRequest, viewer: Viewer, repeat: WentThrough) -> HttpResponse:
    """A notice for the top of the form, which keeps its text."""
    post, problem = _post_of(viewer, repeat.event), ""
    if repeat.reworded:
        try:
            editing.read_edit(viewer, _editable(viewer, post), sent_draft(request).body)
        except Refusal as refusal:
            problem = refusal.message
    moved = repeat.event.verb in (Verb.MAKE_MOVE, Verb.RULE_ON_ALL)
    context = {
        "message": AS_FIRST_SENT,
        "move": [CHOICES_STAND, *staleness.told_by(viewer, repeat.event)] if moved else [],
        "post": post,
        "reworded": repeat.reworded,
        "editable": repeat.reworded and not problem,
        "problem": problem or repeat.problem,
    }
    response = responses.show(request, "posts/_went_through.jinja", context, refused=True)
    return responses.changed(reswap(response, "afterbegin"))
