"""How a sheet has changed, in its game's words."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from django.utils.text import Truncator

from games.core import AnyGame
from games.fields import flatten, prefilled
from games.words import Entry
from pbp import access
from pbp.access import Viewer
from pbp.characters.models import Character

LONGEST = 160


def sees_whole_sheet(viewer: Viewer, character: Character) -> bool:
    """Hidden fields are for its present player and the GMs. View as shows what the player sees."""
    return viewer.may_edit(character) or not viewer.campaign.rulebook.has_hidden_fields


def differences(game: AnyGame, before: Any, after: Any, *, whole: bool = True) -> list[str]:
    """Unless `whole`, only those that the other players may know of."""
    facts = game.facts if whole or not game.has_hidden_fields else game.open_facts
    old, new = (facts(game.sheet_type.model_validate(sheet)) for sheet in (before, after))
    return changed_facts(old, new)


def differs_openly(game: AnyGame, before: Any, after: Any) -> bool:
    old, new = (game.open_sheet(game.sheet_type.model_validate(s)) for s in (before, after))
    return bool(old != new)


def changes_seen(viewer: Viewer, character: Character) -> list[int]:
    """Their ids, newest first. One to hidden fields alone is left out, or a count would show it."""
    changes = access.sheet_changes(viewer, character).order_by("-id")
    if sees_whole_sheet(viewer, character):
        return list(changes.values_list("pk", flat=True))
    game, rows = viewer.campaign.rulebook, changes.values_list("pk", "before", "after")
    return [pk for pk, *sheets in rows.iterator(chunk_size=50) if differs_openly(game, *sheets)]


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

    found = []
    for label, last in {**old, **new}.items():
        if isinstance(last, Entry) and (label in old) != (label in new):
            details = f" ({shown(last)})" if last else ""
            found.append(f"{label} {'added' if label in new else 'removed'}{details}")
        elif (old.get(label) or "") != (new.get(label) or ""):
            found.append(f"{label} {shown(old.get(label))} → {shown(new.get(label))}")
    return found
