"""The form for a poll on a post, and sending it with the reply box."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from django import forms
from django.db import transaction
from django.http import HttpRequest, QueryDict

from games.refusal import Refusal
from pbp import access
from pbp.access import Viewer
from pbp.actions.post_polls.adding import add_poll
from pbp.campaigns.models import Campaign, Event
from pbp.polls import wording
from pbp.polls.models import LONGEST_QUESTION, PostPoll
from pbp.web.fields import LineField
from pbp.web.submissions import answers, submission
from pbp.web.threads.forms import WITHIN


class PostPollForm(forms.Form):
    prefix = "poll"

    question = LineField(
        max_length=LONGEST_QUESTION,
        error_messages={
            "required": "Give the poll a question, or clear its options.",
            "max_length": f"The limit is {LONGEST_QUESTION} characters in a poll’s question.",
        },
    )
    options = forms.CharField(
        required=False,
        max_length=10_000,
        error_messages={"max_length": "Those are far more options than a poll can have."},
    )
    secret = forms.BooleanField(required=False)
    hours = forms.TypedChoiceField(coerce=int, choices=WITHIN, required=False, empty_value=None)

    def clean_question(self) -> str:
        question: str = self.cleaned_data["question"]
        try:
            wording.check_plain(question, "question")
        except Refusal as refusal:
            raise forms.ValidationError(refusal.message) from None
        return question

    def clean_options(self) -> list[str]:
        try:
            return wording.read_options(self.cleaned_data["options"])
        except Refusal as refusal:
            raise forms.ValidationError(refusal.message) from None


def is_typed(sent: QueryDict) -> bool:
    return any(sent.get(name, "").strip() for name in ("poll-question", "poll-options"))


def as_typed(sent: QueryDict, campaign: Campaign) -> dict[str, Any]:
    """For polls/_fields.jinja."""
    return {
        "asked_for": sent.get("preview") == "poll",
        "question": sent.get("poll-question", ""),
        "options": sent.get("poll-options", ""),
        "secret": "poll-secret" in sent,
        "hours": sent.get("poll-hours", str(campaign.pace)),
        "spans": WITHIN,
    }


def in_box(sent: QueryDict, campaign: Campaign) -> dict[str, Any] | None:
    """For a reply box that is shown again. None unless it has the fields, or asks for them."""
    typed = as_typed(sent, campaign)
    return typed if typed["asked_for"] or "poll-question" in sent else None


@contextmanager
def _text_or(request: HttpRequest, question: str) -> Iterator[None]:
    """With no text, the question is the post. A refusal still shows the box as it was typed."""
    typed = request.POST
    if not typed.get("body", "").strip():
        filled: Any = typed.copy()
        filled["body"] = question
        request.POST = filled
    try:
        yield
    finally:
        request.POST = typed


def send_with_poll(request: HttpRequest, viewer: Viewer, send: Callable[[], Event]) -> Event:
    """Both are saved, or neither. No refusal here depends on the dice, which nobody then sees."""
    if not is_typed(request.POST) or request.POST.get("resent") == "drop":
        return send()
    asked = answers(PostPollForm(request.POST))
    by = submission(request, viewer)
    # The post uses the form's token, and the poll too must be added only once.
    by = replace(by, once=by.once and f"poll-{by.once[5:]}")
    with transaction.atomic(), _text_or(request, asked["question"]):
        event = send()
        post = access.posts(viewer).filter(key=event.result).first()
        if post is None:
            raise Refusal("This move makes no post for the poll to go under. Send them apart.")
        if not PostPoll.objects.filter(post=post).exists():
            add_poll(by, post, **asked)
    return event
