"""A starting point or a file in place of the design, with what that adds, keeps and removes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from games.custom import replacing
from games.custom.design import Design, Field
from games.custom.designer import wording
from games.custom.designer.changes import some
from games.custom.designer.finishing import finished
from games.custom.formulas import HOLE
from games.designing import Redesign
from games.fields import fold
from games.words import count

_MOST_NAMED = 40


def replacement(design: Design, incoming: Design, summary: str) -> Redesign:
    after = replacing.replaced(design, incoming)
    made = finished(design, after, summary, notes=list(_differences(design, after)))
    kept = len(design.fields.keys() & after.fields.keys())
    rest = [f"Kept, with every character’s values: {count(kept, 'field')}."] if kept else []
    return replace(made, notes=[*made.notes, *rest])


def _parts(design: Design) -> dict[str, str]:
    """The names of all that holds a value, by key."""
    names = {}
    for field in design.fields.values():
        names[field.key] = field.name
        names |= {each.key: f"{each.name} (in {field.name})" for each in field.live_columns}
    return names | {f"condition-{e.key}": f"{e.name} (condition)" for e in design.live_conditions}


def _workings(design: Design, field: Field, rows: Field | None) -> wording.Facts:
    """With keys in place of names, so that a rename changes nothing."""

    def keyed(text: str) -> str:
        return HOLE.sub(lambda name: getattr(design.named(name[1], rows), "key", name[0]), text)

    unnamed = field.but(name="", formula=keyed(field.formula), roll=keyed(field.roll))
    return wording.of_field(design, unnamed)


def _details(design: Design) -> dict[str, wording.Facts]:
    """What could differ in a part that is kept, by the same keys."""
    fields = {}
    for section in design.sections:
        for field in section.fields:
            fields[field.key] = _workings(design, field, None)
            fields |= {each.key: _workings(design, each, field) for each in field.columns}
    return fields | {f"condition-{e.key}": wording.of_condition(e) for e in design.conditions}


def _differences(before: Design, after: Design) -> Iterator[str]:
    old, new = _parts(before), _parts(after)
    known = {each.key for each in before.every_field()}
    known |= {f"condition-{each.key}" for each in before.conditions}
    was, now = _details(before), _details(after)
    called = {each.key: fold(each.name) for each in before.every_field() if each.key in old}
    renamed = (e for e in after.every_field() if called.get(e.key) not in (None, fold(e.name)))
    for words, names in (
        ("Renamed, with their values", [f"{old[each.key]} to {each.name}" for each in renamed]),
        ("Removed, until you bring them back", [old[key] for key in old if key not in new]),
        ("Changed in how they work", [new[k] for k in new if k in old and was[k] != now[k]]),
        ("Added", [new[key] for key in new if key not in known]),
        ("Brought back, with their values", [new[k] for k in new if k in known and k not in old]),
    ):
        if names:
            yield f"{words}: {some(names, _MOST_NAMED)}."
    if after.blank:
        yield "There will be no sheet, tests or turn order."
        return
    if before.outcomes != after.outcomes:
        yield f"The outcomes become: {some([each.name for each in after.outcomes])}."
    if before.mechanics != after.mechanics:
        yield f"Rolls will work like this. {wording.about_mechanics(after.mechanics)}."
