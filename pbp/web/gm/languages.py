"""The campaign's languages, and the form that sets what one character knows."""

import re
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from pbp import access, links
from pbp.access import Viewer
from pbp.actions.characters.languages import add_languages, remove_language, teach
from pbp.campaigns.models import Event
from pbp.characters.models import Character
from pbp.markup.languages import key_of
from pbp.queries import languages
from pbp.web import guards, responses
from pbp.web.fields import LineField
from pbp.web.submissions import act_on_button, act_on_form, posted, submission

_COMMA = re.compile("[,;，；、،]")
MOST_KNOWERS = 20  # named beside each language


class NamesField(LineField):
    def clean(self, value: Any) -> list[str]:
        return [name.strip() for name in _COMMA.split(super().clean(value)) if name.strip()]


class NewLanguagesForm(forms.Form):
    new = NamesField(
        required=False,
        max_length=1000,
        label="Add a language",
        help_text="For several, put commas between them.",
    )


@guards.for_gms
def index(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    by = submission(request, viewer)
    if name := LineField().to_python(request.POST.get("remove")):
        return act_on_button(request, lambda: remove_language(by, name), request.path)
    form = NewLanguagesForm(posted(request))
    if act_on_form(form, lambda: add_languages(by, form.cleaned_data["new"])):
        return redirect(request.path)
    in_play = access.characters(viewer).filter(status=Character.Status.ACTIVE).defer("sheet")
    knowers = languages.knowers(in_play.exclude(languages=[]).order_by("npc", "number"))
    context = {
        "form": form,
        "languages": [
            (name, knowers.get(key_of(name), [])) for name in languages.of_campaign(viewer.campaign)
        ],
        "most": MOST_KNOWERS,
        "heroes": in_play.filter(npc=False).order_by("number"),
    }
    return responses.show(request, "gm/languages.jinja", context, refused=form.is_bound)


@guards.for_gms
def of_character(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    who = get_object_or_404(access.characters(viewer), number=number)
    form = NewLanguagesForm(posted(request))
    ticked, had = (
        request.POST.getlist(name) if form.is_bound else who.languages for name in ("knows", "had")
    )
    back = responses.back_to(request, viewer, links.to("character", viewer.campaign.slug, number))

    def save() -> Event:
        learn = [*languages.without(ticked, had), *form.cleaned_data["new"]]
        return teach(submission(request, viewer), who, learn, languages.without(had, ticked))

    if act_on_form(form, save):
        return redirect(back)
    offered = languages.distinct([*who.languages, *languages.of_campaign(viewer.campaign)])
    context = {
        "character": who,
        "form": form,
        "offered": offered,
        "ticked": ticked,
        "had": had,
        "back": back,
    }
    return responses.show(request, "gm/character_languages.jinja", context, refused=form.is_bound)
