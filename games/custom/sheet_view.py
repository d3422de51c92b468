"""A sheet laid out for its templates. It needs only a design and values, so a preview can too."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from games.custom import formulas, sheet_rolls
from games.custom.design import Condition, Design, Field, Kind, Section
from games.custom.sheet import Numbers, Row, Sheet, cell, conditions_of, numbers
from games.custom.sheet_form import name_of, part_of
from games.custom.sheet_secrets import is_secret, open_columns, open_sheet

MOST_BOXES = 12  # a longer track is shown as a number
_AT_A_GLANCE = {Kind.NUMBER: 24, Kind.TRACK: 8}


@dataclass(frozen=True, slots=True)
class Cell:
    text: str
    kind: Kind
    skill: str = ""  # what starts its roll, if it has one


@dataclass(frozen=True, slots=True)
class Entry:
    """A field with its value."""

    field: Field
    hidden: bool
    value: int = 0
    most: int = 0
    text: str = ""  # for a roll, its notation with the numbers filled in
    skill: str = ""
    columns: tuple[Entry, ...] = ()
    rows: tuple[tuple[Cell, ...], ...] = ()

    @property
    def kind(self) -> Kind:
        """Derived numbers stand among the others."""
        return Kind.NUMBER if self.field.kind is Kind.DERIVED else self.field.kind

    @property
    def part(self) -> str:
        """Its name in the sheet's form."""
        return name_of(self.field)

    @property
    def boxed(self) -> bool:
        return self.most <= MOST_BOXES

    @property
    def empty(self) -> bool:
        return self.kind in (Kind.TEXT, Kind.FORMATTED, Kind.ROWS) and not (self.text or self.rows)


@dataclass(frozen=True, slots=True)
class SectionView:
    section: Section
    entries: tuple[Entry, ...]

    @property
    def part(self) -> str:
        return part_of(self.section)

    def runs(self, *, empties: bool) -> list[tuple[Kind, list[Entry]]]:
        """Neighbours of one kind, which are set together."""
        shown = (entry for entry in self.entries if empties or not entry.empty)
        return [(kind, list(run)) for kind, run in groupby(shown, lambda entry: entry.kind)]


@dataclass(frozen=True, slots=True)
class SheetView:
    sections: tuple[SectionView, ...]
    conditions: tuple[Condition, ...]

    @property
    def has_hidden(self) -> bool:
        entries = (entry for section in self.sections for entry in section.entries)
        return any(each.hidden for entry in entries for each in (entry, *entry.columns))

    def first(self, kind: Kind) -> list[Entry]:
        """As many numbers, or tracks, as suit a glance."""
        every = [e for section in self.sections for e in section.entries if e.kind == kind]
        return every[: _AT_A_GLANCE[kind]]


def view_of(design: Design, sheet: Sheet, *, secrets: bool = True, npc: bool = False) -> SheetView:
    """Without `secrets`, it is what the other players see."""
    sheet = sheet if secrets else open_sheet(design, sheet)
    layout = _Layout(design, sheet, numbers(design, sheet), secrets, npc)
    sections = (
        SectionView(section, tuple(map(layout.entry, filter(layout.shows, section.live_fields))))
        for section in design.live_sections
    )
    return SheetView(
        tuple(each for each in sections if each.entries), tuple(conditions_of(design, sheet))
    )


@dataclass(frozen=True)
class _Layout:
    design: Design
    sheet: Sheet
    worked: Numbers
    secrets: bool
    npc: bool  # all of its sheet is hidden, so nothing is marked

    def shows(self, field: Field) -> bool:
        if field.kind is Kind.ROWS and not field.live_columns:
            return False
        return self.secrets or not is_secret(self.design, field)

    def entry(self, field: Field) -> Entry:
        key = field.key
        entry = Entry(field, self._marked(field), skill=field.name if field.roll else "")
        if field.kind is Kind.ROLL:
            return replace(entry, text=self._filled(field.roll))
        if field.kind in (Kind.TEXT, Kind.FORMATTED):
            return replace(entry, text=self.sheet.texts.get(key, ""))
        if field.kind is not Kind.ROWS:
            return replace(entry, value=self.worked.values[key], most=self.worked.most.get(key, 0))
        columns = field.live_columns if self.secrets else open_columns(self.design, field)
        return replace(
            entry,
            columns=tuple(Entry(c, not entry.hidden and self._marked(c, field)) for c in columns),
            rows=tuple(
                tuple(self._cell(field, place, row, column) for column in columns)
                for place, row in enumerate(self.sheet.rows.get(key, ()))
            ),
        )

    def _marked(self, field: Field, rows: Field | None = None) -> bool:
        return not self.npc and is_secret(self.design, field, rows)

    @cached_property
    def _skills(self) -> dict[tuple[int, str], str]:
        """Only those who see the whole sheet can start its rolls."""
        design, sheet = self.design, self.sheet
        lists = sheet_rolls.lists_with_rolls(design) if self.secrets else []
        return {
            (place, column): roll.name
            for rows in lists
            if sheet.rows.get(rows.key)
            for place, found in enumerate(sheet_rolls.of_rows(design, sheet, rows))
            for column, roll in found.items()
        }

    def _cell(self, rows: Field, place: int, row: Row, column: Field) -> Cell:
        text = str(cell(row, column))
        if column.kind is Kind.ROLL:
            text = self._filled(column.roll or text, rows, row)
        return Cell(text, column.kind, self._skills.get((place, column.key), ""))

    def _filled(self, notation: str, rows: Field | None = None, row: Row | None = None) -> str:
        def value(name: str) -> str:
            field = self.design.named(name, rows)
            if field and rows and field in rows.columns:
                return str(cell(row or {}, field))
            if field is None:
                return f"{{{self.design.name_now(name, rows)}}}"
            return str(self.worked.values.get(field.key, 0))

        return formulas.HOLE.sub(lambda hole: value(hole[1]), notation).replace("+-", "-")
