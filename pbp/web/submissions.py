"""Sending a form or a button to an action, and showing its refusal."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.forms import BaseForm
from django.http import Http404, HttpRequest, HttpResponse

from games.refusal import Refusal
from pbp import markup
from pbp.access import Viewer
from pbp.actions.posts import drafts
from pbp.campaigns.models import Event
from pbp.ledger import Submission
from pbp.web import errors
from pbp.web.responses import changed, done, is_htmx

_NOT_CONTENT = {
    "csrfmiddlewaretoken",
    "nonce",
    "commitment",
    "stamp",
    "draft",
    "draft_key",
    "shown",
}
# The draft's version. A script adds its page's name, and how many saves that page has made.
_DRAFT = re.compile(r"([0-9]{1,9})(?::([\w-]{1,32})(?::([0-9]{1,9}))?)?", re.ASCII)


def submission(request: HttpRequest, viewer: Viewer) -> Submission:
    """A repeat of a form is ignored, unless its content has changed."""
    once = ""
    if request.POST.get("once"):
        content = sorted(item for item in request.POST.lists() if item[0] not in _NOT_CONTENT)
        text = json.dumps([request.user.pk, request.path, content])
        once = hashlib.sha256(text.encode()).hexdigest()
    if viewer.seat is None:
        raise Http404
    return Submission(
        viewer.campaign,
        viewer.seat,
        once=once,
        nonce="".join(request.POST.get("nonce", "").split()),
        commitment=request.POST.get("commitment", ""),
        form=request.POST.get("once", ""),
    )


def sent_draft(request: HttpRequest) -> drafts.Save:
    found = _DRAFT.fullmatch(request.POST.get("draft", ""))
    version, writer, count = found.groups("") if found else ("-1", "", "")
    body = markup.normalise(request.POST.get("body", ""))
    key = request.POST.get("draft_key", "")
    return drafts.Save(body, int(version), writer, int(count or 0), key)


def draft_submission(request: HttpRequest, viewer: Viewer) -> Submission:
    """Any sending of a draft is recorded. Only our script is stopped from sending it reworded."""
    by, draft = submission(request, viewer), sent_draft(request)
    if not (by.seat and by.once and draft.key):
        return by
    name = drafts.name_in_ledger(by.seat, draft.key)
    scripted = draft.count and is_htmx(request)
    return replace(by, once=name + by.once[len(name) :], draft=name if scripted else "")


def posted(request: HttpRequest) -> Any:
    """What to bind a form to: nothing unless it was sent."""
    return request.POST if request.method == "POST" else None


def first_error(form: BaseForm) -> str:
    return str(next(iter(form.errors.values()))[0])


def answers(form: BaseForm) -> dict[str, Any]:
    if not form.is_valid():
        raise Refusal(first_error(form))
    return form.cleaned_data


def act_on_form(form: BaseForm, act: Callable[[], Event]) -> Event | None:
    """Act on a valid form. A refusal becomes the form's error."""
    if not form.is_valid():
        return None
    try:
        return act()
    except Refusal as refusal:
        form.add_error(refusal.field if refusal.field in form.fields else None, refusal.message)
        return None


def act_on_button(request: HttpRequest, act: Callable[[], Event], back: str) -> HttpResponse:
    """Act on a button that has no form to show again, and go back."""
    try:
        act()
    except Refusal as refusal:
        if is_htmx(request):
            return changed(errors.error_page(request, refusal.message, 409))
        messages.error(request, refusal.message)
    return done(request, back)


def saying(request: HttpRequest, words: str, act: Callable[[], Event]) -> Callable[[], Event]:
    """For a button that leaves nothing behind to show that it worked."""

    def act_and_say() -> Event:
        event = act()
        messages.success(request, words)
        return event

    return act_and_say


def act_on_buttons(
    request: HttpRequest, buttons: Mapping[str, Callable[[], Event]], back: str
) -> HttpResponse:
    """For buttons that post to one address, each with its own `do`."""
    act = buttons.get(request.POST.get("do", ""))
    if act is None:
        return errors.error_page(request, "This page has no such button. Reload it.", 400)
    return act_on_button(request, act, back)


def draft_place(request: HttpRequest, viewer: Viewer) -> str:
    return request.path.removeprefix(viewer.campaign.url)


def clear_draft(request: HttpRequest, viewer: Viewer, place: str = "") -> None:
    """Once a form's text has been posted. Its draft's place is its address, unless one is given."""
    if "body" in request.POST and viewer.seat:
        drafts.clear_sent(viewer.seat, place or draft_place(request, viewer), sent_draft(request))
