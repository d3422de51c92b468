"""Asking players for an answer, passing, and withdrawing."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from games.refusal import Refusal
from pbp import access, links
from pbp.access import Viewer
from pbp.actions.turns import asking
from pbp.campaigns.models import Seat
from pbp.queries.cast import Cast
from pbp.threads.models import Post
from pbp.web import guards, responses
from pbp.web.submissions import act_on_button, act_on_form, posted, submission
from pbp.web.threads.forms import WITHIN, AskForm


def _post(viewer: Viewer, key: str) -> Post:
    return get_object_or_404(access.posts(viewer).select_related("thread"), key=key)


def _back(viewer: Viewer, post: Post) -> str:
    return links.thread_end(viewer.campaign.slug, post.thread.number)


@guards.for_gms
def ask(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    by_a_gm = access.posts(viewer).filter(seat__role__in=Seat.GM_ROLES)
    post = get_object_or_404(by_a_gm, key=key, state=Post.State.LIVE)
    form = AskForm(posted(request), viewer.campaign, Cast(viewer.campaign), post.thread, post)
    form.initial["seats"] = [number for number, _ in form.players]
    by = submission(request, viewer)
    if act_on_form(form, lambda: asking.ask(by, post, **form.cleaned_data)):
        return redirect(_back(viewer, post))
    excerpts = access.parts(viewer).filter(post=post).order_by("id").values_list("excerpt")
    context = {"form": form, "post": post, "excerpt": " ".join(text for (text,) in excerpts)}
    return responses.show(request, "threads/ask.jinja", context, refused=form.is_bound)


def ask_with(request: HttpRequest, viewer: Viewer, key: str) -> None:
    """Ask those ticked in the reply box, or as many of them as can answer the post just sent."""
    if not (viewer.gm and "ask-seats" in request.POST):
        return
    seats = [seat.number for seat in viewer.campaign.seats.all()]
    ticked = [number for number in seats if str(number) in request.POST.getlist("ask-seats")]
    hours = next((n for n, _ in WITHIN if str(n) == request.POST.get("ask-hours")), None)
    by = submission(request, viewer)
    # The post has used the form's token, and the ask too must act only once.
    by = replace(by, once=by.once and f"ask-{by.once[4:]}")
    for post in access.posts(viewer).filter(key=key):
        with suppress(Refusal):
            asking.ask(by, post, ticked, hours or viewer.campaign.pace)


@guards.for_players
@require_POST
def pass_on(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    post, by = _post(viewer, key), submission(request, viewer)
    return act_on_button(request, lambda: asking.pass_on_ask(by, post), _back(viewer, post))


@guards.for_gms
@require_POST
def withdraw(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    post, by = _post(viewer, key), submission(request, viewer)
    return act_on_button(request, lambda: asking.withdraw_ask(by, post), _back(viewer, post))
