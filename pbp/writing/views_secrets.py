"""The GM's pages for revealing a secret and for granting a character's old ones."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from pbp import access, audience, web
from pbp.access import Viewer
from pbp.rolls.sharing import holds_rolls
from pbp.threads.models import Part
from pbp.writing import secrets
from pbp.writing.forms import GrantForm, RevealForm
from pbp.writing.views_posts import about, find


def _text(parts: list[Part]) -> str:
    return " ".join(part.text for part in parts)


@web.for_gms
def reveal(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    post, by = find(viewer, key), web.submission(request, viewer)
    form = RevealForm(web.posted(request))
    if web.attempt(form, lambda: secrets.reveal_secret(by, post, **form.cleaned_data)):
        return web.go(request, about(viewer, post)["url"])
    found = secrets.of_post(post)
    names = {seat.number: seat.name for seat in viewer.campaign.seats.all() if not seat.gm}
    hidden = [
        {
            "index": index,
            "text": _text(parts),
            "readers": sorted(names[seat] for seat in audience.seats(parts[0].audience) & {*names}),
            "nested": secrets.inside_another(found, index),
            "rolls": holds_rolls(parts),
        }
        for index, parts in found.items()
        if parts[0].audience
    ]
    context = about(viewer, post, form=form, secrets=hidden)
    return web.show(request, "writing/reveal.html", context, refused=form.is_bound)


@web.for_gms
def grant(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    character = get_object_or_404(access.characters(viewer), number=number)
    form, by = GrantForm(web.posted(request)), web.submission(request, viewer)
    if web.attempt(form, lambda: secrets.grant_secrets(by, character, **form.cleaned_data)):
        messages.success(request, f"{character.seat} can now read the secrets of {character}.")
        return web.go(request, f"{viewer.campaign.url}characters/{number}/")
    withheld = [(parts[0].post, _text(parts)) for parts in secrets.withheld(character)]
    context = {"character": character, "form": form, "withheld": withheld}
    return web.show(request, "writing/grant.html", context, refused=form.is_bound)
