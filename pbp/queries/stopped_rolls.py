"""Whose own rolls a change of design would stop. It reads whole sheets, so it is for the GMs."""

from games.designing import Redesign
from games.words import count, listed
from pbp import access
from pbp.access import Viewer
from pbp.characters.models import Character

_CHARACTERS_NAMED, _ROLLS_NAMED = 12, 3


def warning(viewer: Viewer, made: Redesign) -> str:
    """The end of a sentence that begins with the change, or nothing."""
    if made.stopped is None:
        return ""
    shape, whose = viewer.campaign.rulebook.sheet_type, []
    in_play = access.characters(viewer).exclude(status=Character.Status.RETIRED)
    for name, sheet in in_play.order_by("npc", "number").values_list("name", "sheet"):
        if rolls := made.stopped(shape.model_validate(sheet)):
            named = [f"“{each}”" for each in rolls]
            whose.append(f"{name}’s {listed(_cut(named, _ROLLS_NAMED, 'other roll'))}")
    if not whose:
        return ""
    return (
        "these typed rolls will stop until they are changed, or their number is brought back: "
        f"{'; '.join(_cut(whose, _CHARACTERS_NAMED, 'other character'))}."
    )


def _cut(names: list[str], most: int, what: str) -> list[str]:
    return [*names[:most], count(len(names) - most, what)] if names[most:] else names
