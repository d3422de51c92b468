"""A campaign's languages, who knows them, and which a viewer may speak."""

from __future__ import annotations

from collections.abc import Iterable

from games.words import name_order
from pbp import markup
from pbp.access import Viewer
from pbp.campaigns.models import Campaign
from pbp.characters.models import Character
from pbp.markup.languages import key_of


def distinct(names: Iterable[str]) -> list[str]:
    """In order, each in the first spelling that it has."""
    found: dict[str, str] = {}
    for name in names:
        found.setdefault(key_of(name), name)
    return sorted(found.values(), key=name_order)


def knows(character: Character, language: str) -> bool:
    return key_of(language) in map(key_of, character.languages)


def _heroes(campaign: Campaign) -> list[Character]:
    heroes = campaign.characters.filter(npc=False).exclude(languages=[]).select_related("seat")
    return list(heroes.defer("sheet").order_by("number"))


def of_campaign(campaign: Campaign, characters: Iterable[Character] | None = None) -> list[str]:
    """For GMs alone. An undo can give a character back one that has since left the list."""
    characters = _heroes(campaign) if characters is None else characters
    return distinct([*campaign.languages, *(name for who in characters for name in who.languages)])


def spoken_by(viewer: Viewer, characters: Iterable[Character]) -> list[str]:
    """A GM speaks any. A player speaks those that a character of theirs in play knows."""
    if viewer.gm:
        return of_campaign(viewer.campaign, characters)
    own = (who for who in characters if viewer.owns(who) and who.status == Character.Status.ACTIVE)
    return distinct(name for who in own if not who.npc for name in who.languages)


def speakable(viewer: Viewer) -> markup.Speakable:
    heroes = _heroes(viewer.campaign)
    knowers: dict[str, list[markup.Person]] = {}
    for who in heroes:
        if who.status == Character.Status.ACTIVE:
            seat = who.seat.number if who.seat and who.seat.active and who.seat.plays else None
            for name in who.languages:
                person = markup.Person(who.name, seat, who.number)
                knowers.setdefault(key_of(name), []).append(person)
    names = spoken_by(viewer, heroes)
    languages = [markup.Language(name, tuple(knowers.get(key_of(name), ()))) for name in names]
    return markup.Speakable(languages, viewer.gm)
