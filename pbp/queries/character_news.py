"""What has become of a character since some event: its sheet then against its sheet now."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from games.results import Role
from pbp import access
from pbp.access import Viewer
from pbp.campaigns.verbs import Verb
from pbp.characters.models import Character
from pbp.queries import passages
from pbp.queries.sheet_history import changed_facts
from pbp.threads.models import Part

MOST_TRACED = 60  # of a sheet's latest changes, in search of where each value came from
Facts = Mapping[str, str]


@dataclass
class Happening:
    """The changes from one event that still stand."""

    facts: list[str] = field(default_factory=list)
    line: str = ""  # how the game told of it
    post: str = ""  # a key, unless it is out of the viewer's sight


def since(viewer: Viewer, character: Character, event_id: int) -> list[Happening]:
    """It is net, so whatever was undone, voided or mended since leaves nothing to tell."""
    changes = access.sheet_changes(viewer, character).filter(event__gte=event_id)
    before = changes.order_by("id").values_list("before", flat=True).first()
    if before is None:
        return []
    old, new = _facts(viewer, before), _facts(viewer, character.sheet)
    labels = [label for label in {**old, **new} if changed_facts(*_only(label, old, new))]
    causes = _causes(viewer, changes, {label: new.get(label) or "" for label in labels})
    found: dict[int, Happening] = {}
    for label in labels:
        happening = found.setdefault(causes.get(label, 0), Happening())
        happening.facts += changed_facts(*_only(label, old, new))
    _add_lines(viewer, character, found)
    return [found[pk] for pk in sorted(found, key=lambda pk: (not found[pk].line, -pk))]


def _facts(viewer: Viewer, sheet: Any) -> Facts:
    game = viewer.campaign.rulebook
    return game.facts(game.sheet_type.model_validate(sheet))


def _only(label: str, old: Facts, new: Facts) -> tuple[Facts, Facts]:
    return {label: old.get(label, "")}, {label: new.get(label, "")}


def _causes(viewer: Viewer, changes: Any, values: Facts) -> dict[str, int]:
    """For each label, the event that gave it its value. One that a void left has none."""
    columns = ("event", "event__key", "event__verb", "event__result", "before", "after")
    causes: dict[str, int] = {}
    undone = set()
    for pk, key, verb, result, *sheets in changes.order_by("-id").values_list(*columns)[
        :MOST_TRACED
    ]:
        if verb == Verb.UNDO:
            undone.add(result)
        elif key not in undone and len(causes) < len(values):
            was, became = (_facts(viewer, sheet) for sheet in sheets)
            for label, value in values.items():
                if changed_facts(*_only(label, was, became)):
                    stands = verb != Verb.VOID and (became.get(label) or "") == value
                    causes.setdefault(label, pk if stands else 0)
    return causes


def _add_lines(viewer: Viewer, character: Character, found: dict[int, Happening]) -> None:
    lines = access.parts(viewer).filter(post__event__in=list(found), kind=Part.Kind.LINE)
    rows = lines.order_by("id").values_list(
        "post__event", "post__key", "role", "characters", "excerpt"
    )
    for event, key, role, about, text in rows:
        happening = found[event]
        happening.post = happening.post or key
        names_them = character.number in about or (not about and character.name in text)
        if role == Role.NEWS and names_them:
            happening.line = passages.cut(f"{happening.line} {text}")
