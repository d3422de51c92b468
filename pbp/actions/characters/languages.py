"""A campaign's languages, and which of them a character knows. Only a GM changes either."""

from __future__ import annotations

from collections.abc import Iterable

from games.fields import fold, tidy
from games.refusal import Refusal
from pbp import audience, ledger
from pbp.campaigns.verbs import Verb
from pbp.characters.models import Character
from pbp.ledger import Act
from pbp.markup.languages import key_of
from pbp.markup.limits import shown
from pbp.markup.tags import unquoted
from pbp.queries import languages, squads

MOST_LANGUAGES = 100  # in a campaign
LONGEST_NAME = 40


def _checked(typed: str) -> str:
    name = unquoted(tidy(typed))
    if len(name) > LONGEST_NAME:
        raise Refusal(f"A language’s name can be {LONGEST_NAME} characters: “{shown(name)}”.")
    if not any(map(str.isalnum, name)) or set(fold(name)) & set("[]\\\ufffc"):
        raise Refusal(f"“{name}” cannot stand in a tag. Use letters, and no [, ] or \\.")
    return name


def _listed(act: Act, names: Iterable[str]) -> list[str]:
    """These names as the campaign spells them, adding those that it lacks."""
    wanted = [_checked(name) for name in names]
    every = languages.distinct([*languages.of_campaign(act.campaign), *wanted])
    if len(every) > max(MOST_LANGUAGES, len(act.campaign.languages)):
        raise Refusal(f"A campaign can have {MOST_LANGUAGES} languages.")
    act.set(act.campaign, languages=every)
    keys = set(map(key_of, wanted))
    return [name for name in every if key_of(name) in keys]


def _set_known(act: Act, character: Character, names: list[str]) -> bool:
    changed = act.set(character, languages=names)
    if changed:
        act.noticed_by(audience.GMS if character.npc else audience.EVERYONE)
    return changed


@ledger.records(Verb.ADD_LANGUAGES, gm=True)
def add_languages(act: Act, names: list[str]) -> None:
    had = languages.of_campaign(act.campaign)
    if not (added := languages.without(_listed(act, names), had)):
        raise Refusal("The campaign already has that." if names else "Name a language.")
    act.noticed_by(audience.GMS)
    act.done(f"Added to the campaign’s languages: {', '.join(added)}")


@ledger.records(Verb.REMOVE_LANGUAGE, gm=True)
def remove_language(act: Act, name: str) -> None:
    """Nobody knows it any more. What was said in it keeps its readers."""
    changed = act.set(act.campaign, languages=languages.without(act.campaign.languages, [name]))
    for who in act.campaign.characters.exclude(languages=[]).defer("sheet").order_by("number"):
        changed |= _set_known(act, who, languages.without(who.languages, [name]))
    if not changed:
        raise Refusal("That language has already been removed.")
    act.noticed_by(audience.GMS)
    act.done(f"Removed the language {name}")


@ledger.records(Verb.SET_LANGUAGES, gm=True)
def teach(act: Act, character: Character, learn: list[str], forget: Iterable[str] = ()) -> None:
    """Languages that are in neither list stay as they are, whatever a stale form showed."""
    had, learnt = character.languages, _listed(act, learn)
    now = languages.distinct([*languages.without(had, forget), *learnt])
    for who in squads.rows_of(character):
        _set_known(act, who, now)
    changes = (("learns", languages.without(now, had)), ("forgets", languages.without(had, now)))
    if said := " and ".join(f"{does} {', '.join(names)}" for does, names in changes if names):
        act.done(f"{character.squad or character.name} {said}")
