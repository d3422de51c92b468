"""What of a sheet the other players may know."""

from __future__ import annotations

from games.custom.design import Design, Field, Kind
from games.custom.sheet import Row, Sheet, cell


def reads_secret(design: Design, notation: str, rows: Field | None = None) -> bool:
    return any(each.key in design.secret_keys for each in design.reads(notation, rows))


def is_secret(design: Design, field: Field, rows: Field | None = None) -> bool:
    """For a field, or a column of `rows`. A roll that names a hidden number is hidden with it."""
    secret = field.key in design.secret_keys
    return secret or (field.kind is Kind.ROLL and reads_secret(design, field.roll, rows))


def open_columns(design: Design, rows: Field) -> list[Field]:
    return [column for column in rows.live_columns if not is_secret(design, column, rows)]


def open_sheet(design: Design, sheet: Sheet) -> Sheet:
    """Two sheets that differ only in what is hidden, or removed, give the same."""
    shown = {key: field for key, field in design.fields.items() if not is_secret(design, field)}
    rows = {
        key: _open_rows(design, shown[key], each)
        for key, each in sheet.rows.items()
        if key in shown
    }
    return sheet.but(
        numbers={key: value for key, value in sheet.numbers.items() if key in shown},
        tracks={key: value for key, value in sheet.tracks.items() if key in shown},
        texts={key: value for key, value in sheet.texts.items() if key in shown},
        rows={key: each for key, each in rows.items() if each},
    )


def _open_rows(design: Design, field: Field, rows: tuple[Row, ...]) -> tuple[Row, ...]:
    """A row that says nothing in the open is left out, or it would mark where a secret is."""
    columns = open_columns(design, field)

    def tells(row: Row, column: Field) -> bool:
        value = cell(row, column)
        secret = column.kind is Kind.ROLL and reads_secret(design, str(value), field)
        return value != cell({}, column) and not secret

    kept = ({c.key: cell(row, c) for c in columns if tells(row, c)} for row in rows)
    return tuple(filter(None, kept))
