"""The sheet designer, for a game that has one: its outline, and the form of each edit."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Concatenate, ParamSpec

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from pydantic import TypeAdapter

from games import designing, fields
from games.designing import Designer, Edit, Redesign
from games.refusal import BadFields, Refusal
from pbp import access, links
from pbp.access import Viewer
from pbp.actions.campaigns.designing import edit_design
from pbp.queries import stopped_rolls
from pbp.state import stored
from pbp.web import guards, responses
from pbp.web.play.forms import GameForm, answers_in
from pbp.web.submissions import act_on_button, submission

P = ParamSpec("P")
_SHOWN = TypeAdapter(dict[str, list[str]])
_AS_DRAWN = fields.Returned({}, {})  # a form that nobody has touched


def for_designers(
    view: Callable[Concatenate[HttpRequest, Viewer, Designer, P], HttpResponse],
) -> guards.View:
    """A game with no designer has its rules page instead."""

    @wraps(view)
    def find(
        request: HttpRequest, viewer: Viewer, /, *args: P.args, **kwargs: P.kwargs
    ) -> HttpResponse:
        if (designer := viewer.campaign.rulebook.designer) is None:
            return redirect("campaign-rules", viewer.campaign.slug)
        return view(request, viewer, designer, *args, **kwargs)

    return guards.for_gms(find)


def outline_url(viewer: Viewer, anchor: str = "") -> str:
    return links.to("design", viewer.campaign.slug) + (f"#{anchor}" if anchor else "")


def sample_of(viewer: Viewer, designer: Designer, made: Redesign | None) -> object:
    """A new character's sheet, as that would leave it."""
    then = viewer.campaign.rulebook.under(stored(made.settings)).designer if made else None
    return (then or designer).sample()


@for_designers
def outline(request: HttpRequest, viewer: Viewer, designer: Designer) -> HttpResponse:
    if not designer.begun:
        return responses.go(request, links.to("design-starts", viewer.campaign.slug))
    if request.method == "POST":
        by, token = submission(request, viewer), request.POST.get("do", "")
        edit = designer.edit(token)
        back = outline_url(viewer, edit.anchor if edit else "")
        return act_on_button(request, lambda: edit_design(by, token, _AS_DRAWN), back)
    if answer := responses.unchanged(request, viewer):
        return answer
    context = {
        "parts": designer.outline(),
        "sample": designer.sample(),
        "limits": designer.limits,
        # A GM who tries a roll alone has still to invite the players.
        "in_play": viewer.campaign.seats.count() > 1 and access.posts(viewer).exists(),
    }
    return responses.show(
        request, "gm/design/outline.jinja", context, partial="gm/design/_outline.jinja"
    )


@for_designers
def edit(request: HttpRequest, viewer: Viewer, designer: Designer, edit: str) -> HttpResponse:
    if not designer.begun:
        return redirect("design-starts", viewer.campaign.slug)
    sent = request.POST if request.method == "POST" else None
    refusal = None
    if sent is not None and "preview" not in sent:
        # A button that is not this form's own, such as Remove, names another edit.
        token = sent.get("do") or edit
        answers = answers_in(sent) if token == edit else _AS_DRAWN
        try:
            event = edit_design(submission(request, viewer), token, answers)
        except Refusal as error:
            refusal = error if token == edit else Refusal(error.message)
            designer = guards.reload_viewer(request).campaign.rulebook.designer or designer
        else:
            return redirect(outline_url(viewer, event.result))
    if (found := designer.edit(edit)) is None:
        messages.error(request, designing.GONE)
        return redirect(outline_url(viewer))
    return _show_form(request, viewer, designer, found, sent, refusal)


def _show_form(
    request: HttpRequest,
    viewer: Viewer,
    designer: Designer,
    edit: Edit,
    sent: QueryDict | None,
    refusal: Refusal | None,
) -> HttpResponse:
    made, fault = None, None
    try:
        made = designing.attempt(edit, _AS_DRAWN if sent is None else answers_in(sent))
    except Refusal as error:
        fault = None if sent is None else _but_for_blanks(error, edit, answers_in(sent))
    form = GameForm(edit.fields, sent, refusal or fault, prefix="design")
    asked = fields.prefilled(edit.fields)
    context = {
        "edit": edit,
        "form": form,
        "shown": _SHOWN.dump_json({k: v for k, v in asked.items() if any(v)}).decode(),
        "refusal": refusal,
        "fault": fault.message if fault and not refusal and fault.field not in asked else "",
        "made": made,
        "stopped": _stopped_by_removal(viewer, designer, edit),
        "sample": sample_of(viewer, designer, made),
        "key": made.key if made else edit.anchor.partition("-")[2],
        "back": outline_url(viewer, edit.anchor),
        "previewing": sent is not None and "preview" in sent,
    }
    return responses.show(request, "gm/design/edit.jinja", context, refused=bool(refusal))


def _stopped_by_removal(viewer: Viewer, designer: Designer, edit: Edit) -> str:
    if edit.removal:
        with suppress(Refusal):  # which pressing the button explains
            made = designing.attempt(designer.edit(edit.removal.token), _AS_DRAWN)
            return stopped_rolls.warning(viewer, made)
    return ""


def _but_for_blanks(refusal: Refusal, edit: Edit, answers: fields.Answers) -> Refusal | None:
    """A box that the typist has not reached is not yet wrong."""
    if not isinstance(refusal, BadFields):
        return refusal
    drawn = fields.prefilled(edit.fields)
    errors = {
        name: message
        for name, message in refusal.errors.items()
        if any(answers.get(name, ())) or any(drawn.get(name, ()))
    }
    return BadFields(errors) if errors else None
