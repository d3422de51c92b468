"""A game's sheets and state as the JSON that is stored."""

from __future__ import annotations

from typing import Any

from games import core


def stored(value: core.Stored) -> Any:
    """As JSON, read back once so that nothing is stored that could not be opened again."""
    data = value.model_dump(mode="json")
    type(value).model_validate(data)
    return data
