"""A sheet as labelled values, from which its history is told."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from games.custom.design import Design, Field, Kind
from games.custom.sheet import Row, Sheet, cell, conditions_of, numbers
from games.custom.sheet_secrets import is_secret, open_columns, open_sheet
from games.words import Entry, Items


def facts(design: Design, sheet: Sheet, *, secrets: bool = True) -> dict[str, str]:
    """Formatted text is left out, as notes are in every game."""
    found: dict[str, str] = {}
    seen: Counter[str] = Counter()
    for label, value in _each(design, sheet if secrets else open_sheet(design, sheet), secrets):
        seen[label] += 1
        found[label if seen[label] == 1 else f"{label} ({seen[label]})"] = value
    return found


def _each(design: Design, sheet: Sheet, secrets: bool) -> Iterator[tuple[str, str]]:
    worked = numbers(design, sheet)
    for key, field in design.fields.items():
        if not secrets and is_secret(design, field):
            continue
        if key in worked.most:
            yield field.name, f"{worked.values[key]} of {worked.most[key]}"
        elif key in worked.values:
            yield field.name, str(worked.values[key])
        elif field.kind is Kind.TEXT:
            yield field.name, sheet.texts.get(key, "")
        elif field.kind is Kind.ROWS:
            yield from _rows(design, field, sheet.rows.get(key, ()), secrets)
    yield "Conditions", Items.of(each.name for each in conditions_of(design, sheet))


def _rows(
    design: Design, field: Field, rows: tuple[Row, ...], secrets: bool
) -> Iterator[tuple[str, str]]:
    """A fact for each row, so that a change to a long list is short. Hidden cells are apart."""
    shown = open_columns(design, field)
    hidden = [column for column in field.live_columns if secrets and column not in shown]
    heading = next((c for c in shown or hidden if c.kind is Kind.TEXT), None)

    def told(row: Row, columns: list[Field]) -> str:
        given = (c for c in columns if c is not heading and cell(row, c) != "")
        return ", ".join(f"{column.name} {cell(row, column)}" for column in given)

    for place, row in enumerate(rows, 1):
        label = f"{field.name}: {(heading and cell(row, heading)) or f'row {place}'}"
        yield label, Entry(told(row, shown))
        if hidden:
            yield f"{label}, hidden", told(row, hidden)
