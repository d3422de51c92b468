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


def without(names: Iterable[str], others: Iterable[str]) -> list[str]:
    keys = set(map(key_of, others))
    return [name for name in names if key_of(name) not in keys]


def undone(now: list[str], before: list[str], after: list[str]) -> list[str]:
    """With one change taken back, and all later ones left standing."""
    return distinct([*without(now, without(after, before)), *without(before, after)])


def knowers(characters: Iterable[Character]) -> dict[str, list[str]]:
    """By each language's key, the names of those who know it. A squad is named once."""
    found: dict[str, dict[str, None]] = {}
    for who in characters:
        for name in who.languages:
            found.setdefault(key_of(name), {})[who.squad or who.name] = None
    return {key: list(names) for key, names in found.items()}


def _heroes(campaign: Campaign) -> list[Character]:
    heroes = campaign.characters.filter(npc=False).exclude(languages=[]).select_related("seat")
    return list(heroes.defer("sheet").order_by("number"))


def of_campaign(campaign: Campaign, characters: Iterable[Character] | None = None) -> list[str]:
    """For GMs alone. An undo can give a character back one that has since left the list."""
    characters = _heroes(campaign) if characters is None else characters
    return distinct([*campaign.languages, *(name for who in characters for name in who.languages)])


def spoken_by(viewer: Viewer, characters: Iterable[Character] | None = None) -> list[str]:
    """A GM speaks any. A player speaks those that a character of theirs in play knows."""
    characters = _heroes(viewer.campaign) if characters is None else characters
    if viewer.gm:
        return of_campaign(viewer.campaign, characters)
    own = (who for who in characters if viewer.owns(who) and who.status == Character.Status.ACTIVE)
    return distinct(name for who in own if not who.npc for name in who.languages)


def speakable(viewer: Viewer) -> markup.Speakable:
    heroes = _heroes(viewer.campaign)
    people: dict[str, list[markup.Person]] = {}
    for who in heroes:
        if who.status == Character.Status.ACTIVE:
            seat = who.seat.number if who.seat and who.seat.active and who.seat.plays else None
            for name in who.languages:
                person = markup.Person(who.name, seat, who.number)
                people.setdefault(key_of(name), []).append(person)
    names = spoken_by(viewer, heroes)
    languages = [markup.Language(name, tuple(people.get(key_of(name), ()))) for name in names]
    return markup.Speakable(languages, viewer.gm)
