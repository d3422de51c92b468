"""Campaigns whose game is not installed, and what can be read of their sheets."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from games.registry import GAMES
from games.words import listed
from pbp.access import Viewer
from pbp.campaigns.models import Campaign
from pbp.characters.models import Character

NAMED = 5  # of one game's campaigns


def campaigns() -> list[Campaign]:
    lacking = Campaign.objects.exclude(game__in=list(GAMES)).order_by("game", "slug")
    return list(lacking.only("slug", "status", "game", "game_package"))


def for_the_host(lacking: list[Campaign]) -> list[str]:
    """A sentence for each game."""
    by_game: dict[str, list[Campaign]] = defaultdict(list)
    for campaign in lacking:
        by_game[campaign.game].append(campaign)
    said = []
    for key, some in by_game.items():
        slugs = [each.slug for each in some[:NAMED]]
        slugs += [f"{len(some) - NAMED} more"] if len(some) > NAMED else []
        best = max(some, key=lambda each: bool(each.game_package))
        said.append(
            f"The game “{key}” is not installed, so play has stopped in {listed(slugs)}. "
            f"Install {best.to_install}, and restart the site."
        )
    return said


def stored_sheet(viewer: Viewer, character: Character) -> list[tuple[str, str]] | None:
    """Only for whoever plays it, who can download it too. Anyone else might read a secret."""
    if viewer.borrowed or not (viewer.gm if character.npc else viewer.owns(character)):
        return None
    return plain_values(character.sheet)


def plain_values(sheet: dict[str, Any]) -> list[tuple[str, str]]:
    """A stored sheet, as labels and text. It is sorted, since PostgreSQL keeps no order."""
    rows = ((key, _in_words(sheet[key])) for key in sorted(sheet) if key != "version")
    return [(key.replace("_", " ").capitalize(), text) for key, text in rows if text]


def _in_words(value: Any) -> str:
    if isinstance(value, dict):
        pairs = ((key.replace("_", " "), _in_words(value[key])) for key in sorted(value))
        return ", ".join(f"{key}: {text}" for key, text in pairs if text)
    if isinstance(value, list):
        return "; ".join(filter(None, map(_in_words, value)))
    if isinstance(value, bool) or value is None:
        return "yes" if value else ""
    return str(value)
