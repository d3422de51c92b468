"""What has become of a character since some event: its sheet then against its sheet now."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from django.utils.text import Truncator

from games.results import Role
from games.words import Entry, Items
from pbp import access
from pbp.access import Viewer
from pbp.campaigns.verbs import Verb
from pbp.characters.models import Character
from pbp.queries.sheet_history import LONGEST, changed_facts, sees_whole_sheet
from pbp.threads.models import Part

MOST_TRACED = 60  # of a sheet's latest changes, in search of where each value came from
Facts = Mapping[str, str]
_COUNT = re.compile(r" ×([0-9]{1,9})\b")


@dataclass
class Happening:
    """The net changes to the facts that one event was the last to change."""

    facts: list[str] = field(default_factory=list)
    notable: bool = False  # the game told of it as news
    post: str = ""  # a key, unless it is out of the viewer's sight


def since(viewer: Viewer, character: Character, event_id: int) -> list[Happening]:
    """It is net, so whatever was undone, voided or mended since leaves nothing to tell."""
    changes = access.sheet_changes(viewer, character).filter(event__gte=event_id)
    before = changes.order_by("id").values_list("before", flat=True).first()
    if before is None or not sees_whole_sheet(viewer, character):
        return []
    old, new = _facts(viewer, before), _facts(viewer, character.sheet)
    labels = [label for label in {**old, **new} if changed_facts(*_only(label, old, new))]
    causes = _causes(viewer, changes, {label: new.get(label) or "" for label in labels})
    found: dict[int, Happening] = {}
    for label in labels:
        happening = found.setdefault(causes.get(label, 0), Happening())
        happening.facts += _net(label, old, new)
    _add_posts(viewer, character, found)
    return [found[pk] for pk in sorted(found, key=lambda pk: (not found[pk].notable, -pk))]


def _facts(viewer: Viewer, sheet: Any) -> Facts:
    game = viewer.campaign.rulebook
    return game.facts(game.sheet_type.model_validate(sheet))


def _only(label: str, old: Facts, new: Facts) -> tuple[Facts, Facts]:
    return {label: old[label]} if label in old else {}, {label: new[label]} if label in new else {}


def _net(label: str, old: Facts, new: Facts) -> list[str]:
    """Of a list, only what came and went."""
    values = old.get(label), new.get(label)
    if not any(isinstance(value, Items) for value in values):
        if values[1] and not values[0] and not isinstance(values[1], Entry):
            return [f"{label}: now {Truncator(values[1]).chars(LONGEST)}"]
        return changed_facts(*_only(label, old, new))
    was, now = (_counted(value) for value in values)
    ways = {"gained": now - was, "lost": was - now}
    told = [
        f"{way} "
        + ", ".join(_named(item, n, max(was[item], now[item])) for item, n in items.items())
        for way, items in ways.items()
        if items
    ]
    return [f"{label}: {'; '.join(told) or 'rearranged'}"]


def _counted(value: str | None) -> Counter[str]:
    found: Counter[str] = Counter()
    for item in value.items if isinstance(value, Items) else ():
        count = _COUNT.search(item)
        found[_COUNT.sub("", item, count=1)] += int(count[1]) if count else 1
    return found


def _named(item: str, count: int, out_of: int) -> str:
    return f"{item} ×{count}" if out_of > 1 else item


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


def _add_posts(viewer: Viewer, character: Character, found: dict[int, Happening]) -> None:
    lines = access.parts(viewer).filter(post__event__in=list(found), kind=Part.Kind.LINE)
    rows = lines.order_by("id").values_list(
        "post__event", "post__key", "role", "characters", "excerpt"
    )
    for event, key, role, about, text in rows:
        happening = found[event]
        happening.post = happening.post or key
        names_them = character.number in about or (not about and character.name in text)
        happening.notable |= role == Role.NEWS and names_them
