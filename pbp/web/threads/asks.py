"""Asking players for an answer, passing, and withdrawing."""

from __future__ import annotations

from dataclasses import replace

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from games.refusal import Refusal
from pbp import access, audience, links
from pbp.access import Viewer
from pbp.actions.posts import posting
from pbp.actions.turns import asking
from pbp.campaigns.models import Seat
from pbp.queries import asks
from pbp.queries.cast import Cast
from pbp.threads.models import Post, Thread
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


def _ticked(request: HttpRequest, viewer: Viewer) -> list[Seat]:
    numbers = request.POST.getlist("ask-seats") if viewer.gm else []
    seats = viewer.campaign.seats.order_by("number") if numbers else ()
    return [seat for seat in seats if str(seat.number) in numbers]


def _left_out(viewer: Viewer, seats: list[Seat], thread: Thread, post: Post) -> str:
    """Who of these cannot be asked to answer the post, and why; empty if all can."""
    cast = Cast(viewer.campaign)
    here, reading = (asks.askable(viewer.campaign, cast, thread, each) for each in (None, post))
    return " ".join(
        f"{asks.name_of(seat, cast.played, thread)} "
        + ("cannot read this post." if seat in here else "cannot answer here now.")
        for seat in seats
        if seat not in reading
    )


def check_ask(request: HttpRequest, viewer: Viewer, thread: Thread) -> None:
    """Before the reply box is sent, since a post cannot be refused once it has rolled."""
    if not (viewer.seat and (seats := _ticked(request, viewer))):
        return
    parts = posting.prose_parts(
        posting.read_prose(viewer, request.POST.get("body", "")), viewer.seat
    )
    who = audience.any_of(part.audience for part in parts) if parts else audience.EVERYONE
    if reasons := _left_out(viewer, seats, thread, Post(audience=who)):
        raise Refusal(f"{reasons} Nothing was posted: change who is asked, or who can read it.")


def ask_with(request: HttpRequest, viewer: Viewer, key: str) -> str:
    """Ask those ticked in the reply box. Gives a notice if any could not be asked after all."""
    if not (seats := _ticked(request, viewer)):
        return ""
    hours = next((n for n, _ in WITHIN if str(n) == request.POST.get("ask-hours")), None)
    by = submission(request, viewer)
    # The post has used the form's token, and the ask too must act only once.
    by = replace(by, once=by.once and f"ask-{by.once[4:]}")
    reasons = "The move made no post to answer."
    if post := access.posts(viewer).filter(key=key).first():
        reasons = _left_out(viewer, seats, post.thread, post)
        try:
            asking.ask(by, post, [seat.number for seat in seats], hours or viewer.campaign.pace)
        except Refusal as refusal:
            reasons = reasons or refusal.message
    return reasons and f"It was sent, but not everyone was asked. {reasons}"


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
