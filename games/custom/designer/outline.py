"""The design as a list of its parts, each with the tokens of its edits."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from games.custom import limits
from games.custom.design import Design, Field, Kind, Section
from games.custom.designer import wording
from games.designing import Item, Link
from games.words import count

_ADDS = {
    Kind.NUMBER: ("Numbers", "Attributes or skills, which a tap can roll"),
    Kind.TRACK: ("A track", "Boxes up to a maximum: hit points, stress, luck"),
    Kind.TEXT: ("A line of text", "A calling, a home, a motto"),
    Kind.FORMATTED: ("Formatted text", "Paragraphs and lists, as in a post"),
    Kind.ROLL: ("A roll", "Dice that use the sheet’s numbers"),
    Kind.DERIVED: ("A derived number", "Worked out from the others by a formula"),
    Kind.ROWS: ("A list of rows", "Gear, weapons or spells, in columns"),
}
_NO_ROLLS = "Not in use. To call for rolls with no sheet, give a plain roll here."


def outline(design: Design) -> list[Item]:
    mechanics = Item(
        "mechanics",
        "Bonuses, help and turn order",
        _NO_ROLLS if design.blank else wording.about_mechanics(design.mechanics),
        edit="edit-mechanics",
    )
    outcomes = [
        _editable(f"outcomes-{each.key}", each.name, " · ".join(wording.ranges(each)))
        for each in design.outcomes
    ]
    conditions = [
        _editable(f"condition-{each.key}", each.name, wording.about_condition(each))
        for each in design.live_conditions
    ]
    parts = [
        Item(
            "sheet",
            "The sheet",
            "" if design.live_sections else "There is no sheet. Add a section to begin one.",
            items=_ordered([_section(design, each) for each in design.live_sections]),
            adds=[Link("add-section", "Add a section")],
        ),
        Item(
            "rolls",
            "Rolls",
            "A roll is read by the first outcomes, unless its field says otherwise."
            if len(outcomes) > 1
            else "",
            items=[mechanics, *_ordered(outcomes)],
            adds=[Link("add-outcomes", "Add outcomes")],
        ),
        Item(
            "conditions",
            "Conditions",
            "What you can give a character when you rule on a test.",
            items=_ordered(conditions),
            adds=[Link("add-condition", "Add a condition")],
        ),
    ]
    if removed := list(_removed(design)):
        kept = "Off the sheet, but every character’s values are kept."
        parts.append(Item("removed", "Removed", kept, items=removed, folded=True))
    return parts


def _editable(anchor: str, name: str, about: str = "") -> Item:
    return Item(
        anchor, name, about, edit=f"edit-{anchor}", up=f"up-{anchor}", down=f"down-{anchor}"
    )


def _ordered(items: Sequence[Item], *, first: bool = True, last: bool = True) -> list[Item]:
    """Without the steps that would lead nowhere."""
    items = list(items)
    if items and first:
        items[0] = replace(items[0], up="")
    if items and last:
        items[-1] = replace(items[-1], down="")
    return items


def _section(design: Design, section: Section) -> Item:
    anchor, sections = f"section-{section.key}", design.live_sections
    fields = [_field(design, each) for each in section.live_fields]
    return replace(
        _editable(anchor, section.name),
        items=_ordered(fields, first=section is sections[0], last=section is sections[-1]),
        adds=[Link(f"{kind}-{anchor}", *words) for kind, words in _ADDS.items()],
    )


def _field(design: Design, field: Field, *, column: bool = False) -> Item:
    anchor = f"field-{field.key}"
    room = field.kind is Kind.ROWS and len(field.live_columns) < limits.COLUMNS
    adds = [Link(f"{kind}-{anchor}", f"A {word} column") for kind, word in wording.COLUMNS.items()]
    return replace(
        _editable(anchor, field.name, wording.about_field(field, column=column)),
        hidden=field.hidden if column else field.key in design.secret_keys,
        items=_ordered([_field(design, each, column=True) for each in field.live_columns]),
        adds=adds if room else (),
    )


def _removed(design: Design) -> Iterator[Item]:
    def gone(anchor: str, name: str, about: str) -> Item:
        return Item(anchor, name[: limits.NAME], about, restore=f"restore-{anchor}")

    for section in design.sections:
        if section.removed:
            fields = count(sum(not each.removed for each in section.fields), "field")
            yield gone(f"section-{section.key}", section.name, f"Section, with {fields}")
        for field in section.fields:
            if field.key not in design.fields:
                yield gone(f"field-{field.key}", field.name, wording.KINDS[field.kind].capitalize())
                continue
            for column in field.columns:
                if column.removed:
                    yield gone(f"field-{column.key}", column.name, f"Column of {field.name}")
    for condition in design.conditions:
        if condition.removed:
            yield gone(f"condition-{condition.key}", condition.name, "Condition")
