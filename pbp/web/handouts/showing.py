"""Showing a page to the table, from the page itself or from a post that links to it."""

from __future__ import annotations

import re
from dataclasses import dataclass

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django_htmx.http import reswap, retarget

from games.refusal import Refusal
from pbp import links
from pbp.access import Viewer
from pbp.access.notebook import pages
from pbp.actions.pages import showing as actions
from pbp.campaigns.models import Event
from pbp.notebook.models import Page
from pbp.queries import showing
from pbp.threads.models import Thread
from pbp.web import guards, responses
from pbp.web.fields import LineField
from pbp.web.handouts.scenes import chosen_scene, scenes_for
from pbp.web.lookups import post_or_404
from pbp.web.notebook.views import page_context
from pbp.web.pane import scene_of
from pbp.web.submissions import act_on_form, posted, submission

_AUDIENCE = re.compile(r"(?:,(?:[0-9]{1,9},)*g,)?")


class ShowForm(forms.Form):
    words = LineField(max_length=2000, required=False)


@dataclass(frozen=True)
class Showing:
    """What a GM can do to show one page."""

    page: Page
    scenes: list[Thread]
    before: str  # who would be left if it were hidden again, in words; empty if it cannot be


def showing_of(request: HttpRequest, viewer: Viewer, page: Page) -> Showing | None:
    if not viewer.gm or page.state != Page.State.LIVE or page.kind not in actions.SHOWN_KINDS:
        return None
    before = showing.audience_before(page)
    whom = "" if before is None else showing.in_words(viewer.campaign, before)
    return Showing(page, scenes_for(request, viewer), whom)


def _readers(viewer: Viewer, page: Page) -> str:
    page.refresh_from_db()
    return f"“{page.name}” is now for {showing.in_words(viewer.campaign, page.audience)}."


@guards.for_gms
def show(request: HttpRequest, viewer: Viewer, page: str) -> HttpResponse:
    found = get_object_or_404(pages(viewer), key=page, kind__in=actions.SHOWN_KINDS)
    form, by = ShowForm(posted(request)), submission(request, viewer)
    hiding, was_open = "hide" in request.POST, not found.audience

    def act() -> Event:
        if hiding:
            return actions.hide_again(by, found)
        return actions.show_page(
            by, found, chosen_scene(request, viewer), form.cleaned_data["words"]
        )

    if not (event := act_on_form(form, act)):
        context = {"showing": showing_of(request, viewer, found), "form": form}
        return responses.show(
            request,
            "handouts/show.jinja",
            context,
            partial="handouts/_show.jinja",
            refused=form.is_bound,
        )
    done = ("" if hiding else "Posted. ") + _readers(viewer, found)
    if was_open and not hiding:
        done = f"Posted a link to “{found.name}”."
    if scene := scene_of(request, viewer):
        # All of it is drawn again, since who sees a roll on its lists has changed too.
        again = page_context(viewer, found) | {"scene": scene, "shown_words": done}
        pane = responses.show(request, "notebook_pane/_page.jinja", again)
        return responses.changed(reswap(retarget(pane, "#pane-notebook"), "innerHTML"))
    messages.success(request, done)
    post = links.to("post", viewer.campaign.slug, event.result)
    return responses.go(request, found.url if hiding else post)


@guards.for_gms
def linked(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    """Its buttons are `show`, with a page's key and the readers on offer, and `hide`."""
    post, by = post_or_404(viewer, key), submission(request, viewer)
    shown, done, refusal = None, "", ""
    if request.method == "POST":
        page, _, readers = request.POST.get("hide", request.POST.get("show", "")).partition(" ")
        found = pages(viewer).filter(key=page).first() if page.isalnum() else None
        try:
            if found is None or not _AUDIENCE.fullmatch(readers):
                raise Refusal("That page is no longer there.")
            if "hide" in request.POST:
                actions.hide_again(by, found)
            else:
                actions.show_linked_page(by, found, post, readers)
                shown = found
            done = _readers(viewer, found)
        except Refusal as error:
            refusal = error.message
    context = {
        "post_key": post.key,
        "offers": showing.offers_for(viewer, post),
        "shown": shown,
        "done": done,
        "refusal": refusal,
    }
    return responses.show(
        request,
        "handouts/linked.jinja",
        context,
        partial="handouts/_linked.jinja",
        refused=bool(refusal),
    )
