"""Putting another design in place of the one in use, so that no sheet loses a value.

A field of the same name and kind keeps its key, and so its values. So does one that has been
renamed since. All else is marked removed.
"""

from __future__ import annotations

from collections.abc import Iterable

from games.custom.design import Condition, Design, Field, Kind, Section, new_key
from games.fields import fold


def replaced(current: Design, incoming: Design) -> Design:
    """`incoming` has nothing removed, as one from a file or a starting point."""
    old = [field for section in current.sections for field in section.fields]
    on_sheet_first = sorted(old, key=lambda field: field.key not in current.fields)
    taken = {field.key for field in current.every_field()}
    matched = iter(_matched(on_sheet_first, list(incoming.fields.values()), taken))
    fresh = [
        section.but(fields=tuple(next(matched) for _ in section.fields))
        for section in incoming.sections
    ]
    return incoming.but(
        sections=_sections(current, fresh), conditions=_conditions(current, incoming)
    )


def _likeness(field: Field) -> tuple[str, Kind]:
    return fold(field.name), Kind.TEXT if field.kind is Kind.FORMATTED else field.kind


def _earlier(old: list[Field], new: list[Field]) -> dict[tuple[str, Kind], Field]:
    """Of two alike, the first old one wins. A present name wins over a former one."""
    known = {_likeness(field): field for field in reversed(old)}
    wanted = {_likeness(field) for field in new}
    for field in old:
        if _likeness(field) not in wanted:
            former = (_likeness(field.but(name=name)) for name in reversed(field.former))
            if free := next(
                (each for each in former if each in wanted and each not in known), None
            ):
                known[free] = field
    return known


def _matched(old: list[Field], new: list[Field], taken: set[str]) -> list[Field]:
    """The new ones, each with an old key or an unused one."""
    known = _earlier(old, new)
    fields = []
    for field in new:
        was = known.get(_likeness(field))
        key = was.key if was else new_key(field.name, taken)
        taken.add(key)
        old_columns = sorted(was.columns if was else (), key=lambda column: column.removed)
        columns = _matched(old_columns, list(field.columns), taken)
        columns += _left(old_columns, {column.key for column in columns})
        fields.append(
            field.but(
                key=key,
                columns=tuple(columns),
                former=was.former_once_called(field.name) if was else (),
                hidden=field.hidden or bool(was and was.hidden),  # a file never reveals a secret
            )
        )
    return fields


def _left(old: Iterable[Field], used: set[str]) -> list[Field]:
    return [field.but(removed=True) for field in old if field.key not in used]


def _sections(current: Design, fresh: list[Section]) -> tuple[Section, ...]:
    used = {field.key for section in fresh for field in section.fields}
    rest, taken = list(current.sections), {section.key for section in current.sections}
    sections = []
    for section in fresh:
        was = next((each for each in rest if fold(each.name) == fold(section.name)), None)
        key = was.key if was else new_key(section.name, taken)
        taken.add(key)
        rest = [each for each in rest if each is not was]
        left = _left(was.fields if was else (), used)
        sections.append(section.but(key=key, fields=(*section.fields, *left)))
    for section in rest:
        # Its fields keep their own marks, so that bringing it back brings them too.
        if kept := tuple(field for field in section.fields if field.key not in used):
            sections.append(section.but(removed=True, fields=kept))
    return tuple(sections)


def _conditions(current: Design, incoming: Design) -> tuple[Condition, ...]:
    live_last = sorted(current.conditions, key=lambda each: not each.removed)
    known = {fold(each.name): each.key for each in live_last}
    taken = {each.key for each in current.conditions}
    fresh = []
    for each in incoming.conditions:
        key = known.get(fold(each.name)) or new_key(each.name, taken)
        taken.add(key)
        fresh.append(each.but(key=key))
    used = {each.key for each in fresh}
    return (*fresh, *(e.but(removed=True) for e in current.conditions if e.key not in used))
