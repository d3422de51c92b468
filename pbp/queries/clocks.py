"""The clocks that a viewer may see, and what an undo would make of them. None needs a query."""

from __future__ import annotations

from typing import Any

from pydantic import ValidationError

from games import clocks
from games.clocks import Clocks
from games.refusal import Refusal
from pbp.access import Viewer
from pbp.merge import ConflictError, merge


def seen_by(viewer: Viewer) -> Clocks:
    every = clocks.read(viewer.campaign.clocks)
    return {key: clock for key, clock in every.items() if viewer.gm or clock.in_sight}


def undone(now: dict[str, Any], before: dict[str, Any], after: dict[str, Any]) -> Clocks:
    """Later changes stand, if they were to other clocks or to other things about this one."""
    merged: dict[str, Any]
    try:
        merged = merge(*(clocks.stored(clocks.read(each)) for each in (now, after, before)))
        restored = {key: clocks.Clock.model_validate(each) for key, each in merged.items()}
    except (ConflictError, ValidationError):
        raise Refusal(
            "That clock has changed since. Undo the later change first, or make this one by hand."
        ) from None
    clocks.check(restored)
    return restored
