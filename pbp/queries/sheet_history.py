"""How a sheet has changed, in its game's words."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from django.utils.text import Truncator

from games.core import AnyGame

LONGEST = 160


def differences(game: AnyGame, before: Any, after: Any) -> list[str]:
    old, new = (game.facts(game.sheet_type.model_validate(sheet)) for sheet in (before, after))
    return changed_facts(old, new)


def changed_facts(old: Mapping[str, str], new: Mapping[str, str]) -> list[str]:
    def shown(value: str | None) -> str:
        return Truncator(value or "none").chars(LONGEST)

    return [
        f"{label} {shown(old.get(label))} → {shown(new.get(label))}"
        for label in {**old, **new}
        if (old.get(label) or "") != (new.get(label) or "")
    ]
