"""Applying a change to a JSON value that may have moved on since."""

from typing import Any

_ABSENT = object()


class ConflictError(Exception):
    """The change touches something that has changed again."""


def merge(current: Any, before: Any, after: Any) -> Any:
    """`current` with the change from `before` to `after` applied, dicts key by key."""
    if before == after:
        return current
    if current == before:
        return after
    if not all(isinstance(value, dict) for value in (current, before, after)):
        raise ConflictError
    merged = {
        key: merge(current.get(key, _ABSENT), before.get(key, _ABSENT), after.get(key, _ABSENT))
        for key in {**current, **before, **after}
    }
    return {key: value for key, value in merged.items() if value is not _ABSENT}
