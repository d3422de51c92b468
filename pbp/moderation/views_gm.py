"""The GM's pages for a thread, a post, a character and the campaign's status."""

from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from pbp import access, web
from pbp.access import Viewer
from pbp.campaigns.models import Campaign
from pbp.characters.models import Character
from pbp.moderation import characters, pausing, threads
from pbp.moderation.buttons import answers, pressed
from pbp.moderation.forms import ArrangeForm, HandForm, MoveForm


@web.for_gms
def arrange(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    thread = get_object_or_404(access.threads(viewer), number=number)
    initial = {name: getattr(thread, name) for name in ArrangeForm.base_fields}
    form, by = ArrangeForm(web.posted(request), initial=initial), web.submission(request, viewer)
    event = web.attempt(form, lambda: threads.arrange_thread(by, thread, **form.cleaned_data))
    if event and not web.is_htmx(request):
        return redirect("thread", viewer.campaign.slug, number)
    saved = event and (event.summary or "Nothing was changed")
    return web.show(
        request,
        "moderation/thread.html",
        {"thread": thread, "form": form, "saved": saved},
        partial="moderation/_thread.html",
        refused=bool(form.errors),
    )


@web.for_gms
def move(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    post = get_object_or_404(access.posts(viewer).select_related("thread", "seat"), key=key)
    form, by = MoveForm(web.posted(request), viewer, post.thread), web.submission(request, viewer)
    if web.attempt(form, lambda: threads.move_post(by, post, form.cleaned_data["to"])):
        messages.success(request, "The post is moved.")
        return redirect("post", viewer.campaign.slug, key)
    context = {"post": post, "form": form, "is_play": threads.is_play(post)}
    return web.show(request, "moderation/move.html", context, refused=form.is_bound)


@web.for_gms
def character(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    who = get_object_or_404(access.characters(viewer).select_related("seat"), number=number)
    form, by = HandForm(web.posted(request), viewer, who.seat), web.submission(request, viewer)
    if form.is_bound:
        hand = partial(characters.hand_character, by, who)
        return web.press(request, lambda: hand(**answers(form)), request.path)
    return web.unchanged(request, viewer) or web.show(
        request,
        "moderation/character.html",
        {"character": who, "form": form},
        partial="moderation/_character.html",
    )


@web.for_gms
@require_POST
def standing(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    who = get_object_or_404(access.characters(viewer), number=number)
    change = partial(characters.set_standing, web.submission(request, viewer), who)
    back = reverse("character", args=[viewer.campaign.slug, number])
    if who.status == Character.Status.PENDING:
        back = reverse("queue", args=[viewer.campaign.slug])
    return pressed(request, {each: partial(change, each) for each in Character.Status.values}, back)


@web.for_gms
@require_POST
def status(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    change = partial(pausing.set_status, web.submission(request, viewer))
    buttons = {each: partial(change, each) for each in Campaign.Status.values}
    return pressed(request, buttons, viewer.campaign.url)
