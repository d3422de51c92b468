"""The GM's pages for revealing a secret and for granting a character's old ones."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from pbp import access, audience, links
from pbp.access import Viewer
from pbp.actions.dice.sharing import holds_rolls
from pbp.actions.posts.secrets import grant_imported_secret, grant_secrets, reveal_secret
from pbp.campaigns.models import Event
from pbp.queries import page_sources, secrets
from pbp.queries.sizes import ESCAPED
from pbp.threads.models import Part
from pbp.web import cutting, guards, responses
from pbp.web.lookups import post_or_404
from pbp.web.posts.forms import GrantForm, RevealForm
from pbp.web.submissions import act_on_form, posted, submission

ROW = 1000  # bytes round each secret in a list
OPENING = 300  # characters


def _text(parts: list[Part]) -> str:
    return " ".join(part.text for part in parts)


def _size(secret: dict[str, Any]) -> int:
    return cutting.as_html(secret["text"], *secret["readers"]) + ROW * (1 + len(secret["others"]))


@guards.for_gms
def reveal(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    post, by = post_or_404(viewer, key), submission(request, viewer)
    form = RevealForm(posted(request))

    def show() -> Event:
        secret = {name: form.cleaned_data[name] for name in ("index", "revision")}
        if (seat := form.cleaned_data["seat"]) is None:
            return reveal_secret(by, post, **secret)
        event = grant_imported_secret(by, post, seat=seat, **secret)
        messages.success(request, f"{event.summary}.")
        return event

    if act_on_form(form, show):
        if form.cleaned_data["seat"] is not None:  # only this page names who can read it now
            return responses.go(request, request.get_full_path())
        return responses.go(request, links.to("post", viewer.campaign.slug, key))
    found = secrets.secrets_of(post)
    names = {seat.number: seat.name for seat in viewer.campaign.seats.all() if not seat.gm}
    players = secrets.grantable(viewer, post)
    hidden: list[dict[str, Any]] = [
        {
            "index": index,
            "text": _text(parts),
            "readers": sorted(names[seat] for seat in audience.seats(parts[0].audience) & {*names}),
            "others": [it for it in players if it.number not in audience.seats(parts[0].audience)],
            "nested": secrets.inside_another(found, index),
            "rolls": holds_rolls(parts),
        }
        for index, parts in found.items()
        if parts[0].audience
    ]
    cut = cutting.cut(request, hidden, _size)
    context = {"post": post, "form": form, "secrets": cut.items, "cut": cut}
    return responses.show(request, "posts/reveal.jinja", context, refused=form.is_bound)


@guards.for_gms
def grant(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    character = get_object_or_404(access.characters(viewer), number=number)
    form, by = GrantForm(posted(request)), submission(request, viewer)
    if act_on_form(form, lambda: grant_secrets(by, character, **form.cleaned_data)):
        messages.success(request, f"{character.seat} can now read the secrets of {character}.")
        return responses.go(request, links.to("character", viewer.campaign.slug, number))
    cut = cutting.cut(request, secrets.withheld(character), lambda ids: OPENING * ESCAPED + ROW)
    withheld = secrets.openings(cut.items, OPENING + 1)
    context = {"character": character, "form": form, "withheld": withheld, "cut": cut}
    pages = viewer.campaign.pages.filter(versions__in=list(page_sources.withheld(character)))
    context["on_pages"] = pages.order_by("name", "key")
    return responses.show(request, "posts/grant.jinja", context, refused=form.is_bound)
