"""The rolls that one sheet has: the design's, its rows', and the plain roll."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from games.custom.design import Design, Field, Kind
from games.custom.sheet import Row, Sheet
from games.fields import Choice, Option, fold
from games.frozen import Frozen

PLAIN = "A plain roll"


class SheetRoll(Frozen):
    """A test keeps a copy."""

    name: str  # unique on its sheet, and the answer to `skill` that chooses it
    text: str
    outcomes: str = ""  # as a field's
    keys: tuple[str, ...] = ()  # the fields that its name and its text come from
    rows: str = ""  # the key of its list, if it is a row's
    row: Row = {}  # that row's numbers


def of_design(design: Design) -> dict[str, SheetRoll]:
    """Those that everyone has."""
    found = {
        field.name: SheetRoll(
            name=field.name, text=field.roll, outcomes=field.outcomes, keys=(field.key,)
        )
        for field in design.fields.values()
        if field.roll
    }
    if design.mechanics.plain_roll and PLAIN not in found:
        found[PLAIN] = SheetRoll(name=PLAIN, text=design.mechanics.plain_roll)
    return found


def choice(design: Design, options: Sequence[Option]) -> Choice:
    """Of rolls by name. A form that is open while one is renamed still means that one."""
    names = [option.value for option in options]
    former = {was: field.name for field in design.fields.values() for was in field.former}
    renamed = (c for rows in lists_with_rolls(design) for c in _rolled_columns(rows) if c.former)
    for column in renamed:
        for name in names:
            if name.endswith(f": {column.name}"):
                former |= {name.removesuffix(column.name) + was: name for was in column.former}
    taken = {*names, *(field.name for section in design.sections for field in section.fields)}
    return Choice(
        "skill",
        "Roll",
        options,
        gone="That roll is no longer on the sheet.",
        former=[(was, now) for was, now in former.items() if was not in taken],
    )


def lists_with_rolls(design: Design) -> list[Field]:
    return [field for field in design.fields.values() if _rolled_columns(field)]


def _rolled_columns(rows: Field) -> list[Field]:
    columns = rows.live_columns if rows.kind is Kind.ROWS else []
    return [column for column in columns if column.roll or column.kind is Kind.ROLL]


def on_sheet(design: Design, sheet: Sheet) -> dict[str, SheetRoll]:
    return of_design(design) | in_rows(design, sheet)


def in_rows(design: Design, sheet: Sheet) -> dict[str, SheetRoll]:
    return {roll.name: roll for _, _, roll in _in_rows(design, sheet)}


def of_rows(design: Design, sheet: Sheet, rows: Field) -> list[dict[str, SheetRoll]]:
    """For each row of one list, its rolls by the keys of their columns."""
    found: list[dict[str, SheetRoll]] = [{} for _ in sheet.rows.get(rows.key, ())]
    for place, column, roll in _in_rows(design, sheet):
        if roll.rows == rows.key:
            found[place][column.key] = roll
    return found


def _in_rows(design: Design, sheet: Sheet) -> Iterator[tuple[int, Field, SheetRoll]]:
    if not any(sheet.rows.values()):
        return
    taken = {fold(name): 1 for name in (PLAIN, *(field.name for field in design.fields.values()))}
    for rows in lists_with_rolls(design):
        rolled = _rolled_columns(rows)
        titles = [column for column in rows.live_columns if column.kind is Kind.TEXT][:1]
        for place, row in enumerate(sheet.rows.get(rows.key, ())):
            title = "".join(str(row.get(column.key, "")) for column in titles)[:60]
            numbers: Row = {key: value for key, value in row.items() if isinstance(value, int)}
            for column in rolled:
                if not (text := column.roll or str(row.get(column.key, ""))):
                    continue
                name = title or f"{rows.name} {place + 1}"
                name += f": {column.name}" if len(rolled) > 1 else ""
                while (folded := fold(name)) in taken:
                    taken[folded] += 1
                    name += f" ({taken[folded]})"
                taken[folded] = 1
                roll = SheetRoll(
                    name=name,
                    text=text,
                    outcomes=column.outcomes,
                    keys=(rows.key, column.key, *(each.key for each in titles)),
                    rows=rows.key,
                    row=numbers,
                )
                yield place, column, roll
