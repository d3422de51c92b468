"""How a sheet has changed, in its game's words."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from django.utils.text import Truncator

from games.core import AnyGame
from games.fields import flatten, prefilled

LONGEST = 160


def differences(game: AnyGame, before: Any, after: Any) -> list[str]:
    old, new = (game.facts(game.sheet_type.model_validate(sheet)) for sheet in (before, after))
    return changed_facts(old, new)


def edits(game: AnyGame, before: Any, after: Any, *, npc: bool) -> list[str]:
    """The differences, or else the names of what changed that no history keeps, such as notes."""
    if found := differences(game, before, after):
        return found
    old, new = (
        game.sheet_fields(game.sheet_type.model_validate(s), npc=npc) for s in (before, after)
    )
    was = prefilled(old)
    changed = (field for field in flatten(new) if field.prefilled() != was.get(field.name))
    return list(dict.fromkeys(field.label for field in changed if field.label))


def changed_facts(old: Mapping[str, str], new: Mapping[str, str]) -> list[str]:
    def shown(value: str | None) -> str:
        return Truncator(value or "none").chars(LONGEST)

    return [
        f"{label} {shown(old.get(label))} → {shown(new.get(label))}"
        for label in {**old, **new}
        if (old.get(label) or "") != (new.get(label) or "")
    ]
