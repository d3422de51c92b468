"""The sheet designer: every change that a GM can make to a design, as `games.designing` asks."""

from __future__ import annotations

from dataclasses import dataclass

from games.custom import checking, design_file, limits
from games.custom.design import COLUMN_KINDS, Design, Kind
from games.custom.designer import changes, field_edits, list_edits, roll_edits
from games.custom.designer.outline import outline
from games.custom.designer.starting_again import replacement
from games.custom.sheet import Sheet
from games.custom.sheet_view import view_of
from games.custom.starting_points import STARTS
from games.designing import Edit, Item, Link, Redesign
from games.refusal import Refusal

_WAYS = {"up": -1, "down": 1}


@dataclass(frozen=True)
class SheetDesigner:
    design: Design
    file_bytes = limits.FILE_BYTES
    limits = (
        f"A design can have {limits.SECTIONS} sections, {limits.FIELDS} fields and columns, "
        f"{limits.OUTCOMES} sets of outcomes and {limits.CONDITIONS} conditions, and keep "
        f"{limits.KEPT:,} parts counting the removed ones."
    )

    @property
    def begun(self) -> bool:
        return bool(self.design.start or self.design.sections)

    def starts(self) -> list[Link]:
        return [Link(key, start.name, start.blurb) for key, start in STARTS.items()]

    def outline(self) -> list[Item]:
        return outline(self.design)

    def edit(self, token: str) -> Edit | None:
        """A token is a verb, a kind of part and its key. A kind of field as the verb adds one."""
        design = self.design
        match token.split("-"):
            case ["add", "section"]:
                return list_edits.add_section(design)
            case ["add", "condition"]:
                return list_edits.add_condition(design)
            case ["add", "outcomes"]:
                return roll_edits.outcomes_form(design, None)
            case ["edit", "mechanics"]:
                return roll_edits.mechanics_form(design)
            case [verb, "field", key]:
                return _of_field(design, verb, key)
            case [verb, "section", key]:
                return _of_section(design, verb, key)
            case [verb, "condition", key]:
                return _of_condition(design, verb, key)
            case [verb, "outcomes", key]:
                return _of_outcomes(design, verb, key)
        return None

    def started(self, token: str) -> Redesign:
        if (start := STARTS.get(token)) is None:
            raise Refusal("Choose one of the starting points shown.")
        verb = "Started the design again from" if self.begun else "Chose the starting point"
        return replacement(self.design, start.design, f"{verb} “{start.name}”")

    def loaded(self, content: bytes) -> Redesign:
        return replacement(self.design, design_file.read(content), "Loaded a design from a file")

    def file(self) -> str:
        return design_file.write(self.design)

    def sample(self) -> object:
        return view_of(self.design, Sheet(), secrets=True)

    def check(self) -> None:
        checking.check(self.design)


def _of_field(design: Design, verb: str, key: str) -> Edit | None:
    if (at := changes.find(design, key)) is None:
        return None
    if verb in _WAYS:
        return field_edits.step(design, at, _WAYS[verb])
    if verb in COLUMN_KINDS and at.field.kind is Kind.ROWS and not at.rows:
        return field_edits.add_column(design, at, Kind(verb))
    edits = {
        "edit": field_edits.change,
        "remove": field_edits.remove,
        "restore": field_edits.restore,
    }
    return edits[verb](design, at) if verb in edits else None


def _of_section(design: Design, verb: str, key: str) -> Edit | None:
    if (section := changes.keyed(design.sections, key)) is None:
        return None
    if verb in _WAYS:
        return list_edits.step(design, "sections", f"section-{key}", section.name, _WAYS[verb])
    if verb in list(Kind):
        return field_edits.add(design, section, Kind(verb))
    edits = {
        "edit": list_edits.change_section,
        "remove": list_edits.remove_section,
        "restore": list_edits.restore_section,
    }
    return edits[verb](design, section) if verb in edits else None


def _of_condition(design: Design, verb: str, key: str) -> Edit | None:
    if (condition := changes.keyed(design.conditions, key)) is None:
        return None
    if verb in _WAYS:
        return list_edits.step(
            design, "conditions", f"condition-{key}", condition.name, _WAYS[verb]
        )
    edits = {
        "edit": list_edits.change_condition,
        "remove": list_edits.remove_condition,
        "restore": list_edits.restore_condition,
    }
    return edits[verb](design, condition) if verb in edits else None


def _of_outcomes(design: Design, verb: str, key: str) -> Edit | None:
    if (outcomes := changes.keyed(design.outcomes, key)) is None:
        return None
    if verb in _WAYS:
        return list_edits.step(design, "outcomes", f"outcomes-{key}", outcomes.name, _WAYS[verb])
    if verb == "edit":
        return roll_edits.outcomes_form(design, outcomes)
    return roll_edits.remove_outcomes(design, outcomes) if verb == "remove" else None
