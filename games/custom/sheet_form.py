"""The form that a design makes for a sheet, and the reading of its answers."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import groupby

from games import fields
from games.custom import checking, limits
from games.custom.design import Design, Field, Kind, Section
from games.custom.sheet import Numbers, Row, Sheet, cell, keeping, numbers, spending, with_track
from games.custom.sheet_secrets import is_secret
from games.fields import Choice, Group, Layout, Number, Option, Text, Values
from games.refusal import BadFields, Refusal

HIDDEN = "Hidden from the other players."
_STEP = "Details"  # the name's own step, so that making a character is one page
_IN_SECTION = (Kind.NUMBER, Kind.TRACK, Kind.TEXT)
_ALONE = (Kind.FORMATTED, Kind.ROWS)  # each is edited in a form of its own
_MANY_LISTS = 20  # past this, each has one blank row, to keep the form small
_WAYS = (
    Option("", "No change"),
    Option("spend", "Lose or mark"),
    Option("regain", "Regain or clear"),
)


def name_of(field: Field) -> str:
    """In the form. A design from a file may have a key such as `name`."""
    marked = field.kind is Kind.TRACK and field.counts == "up"
    return f"v-{field.key}-marked" if marked else f"v-{field.key}"


def _turned(track: Field) -> Field:
    """As a form may have it that was drawn before the GM turned it round."""
    return track.but(counts="up" if track.counts == "down" else "down")


def part_of(section: Section) -> str:
    """The key of a section's form, or none if it has nothing to ask."""
    return f"s-{section.key}" if any(f.kind in _IN_SECTION for f in section.live_fields) else ""


def layout(design: Design, sheet: Sheet, *, npc: bool) -> Layout:
    asking = _Asking(design, sheet, npc=npc)
    groups = []
    for section in design.live_sections:
        own = [field for field in section.live_fields if field.kind in _IN_SECTION]
        runs = [
            Group(
                "",
                [asking.ask(field) for field in run],
                layout="stack" if kind is Kind.TEXT else "grid",
                making=kind is not Kind.TRACK,
            )
            for kind, run in groupby(own, lambda field: field.kind)
        ]
        if runs:
            groups.append(Group(section.name, runs, key=part_of(section), step=_STEP))
        groups += [
            Group(field.name, [asking.ask(field)], key=name_of(field), step=_STEP)
            for field in section.live_fields
            if field.kind in _ALONE
        ]
    return groups


def unasked(design: Design, sheet: Sheet) -> Layout:
    """Fields as an older form may have them, and the steps of long tracks."""
    asking = _Asking(design, sheet, npc=False)
    found = [
        replace(asking.ask(field), hint="The GM has removed this. It keeps its value.")
        for field in _valued(design)
        if field.key not in design.fields
    ]
    for track in (field for field in design.fields.values() if field.kind is Kind.TRACK):
        former = name_of(_turned(track))
        label = f"{track.name}, in boxes {'left' if track.counts == 'up' else 'marked'}"
        hint = "The GM has turned this track round since the form was opened."
        found.append(Number(former, label, 0, limits.BOXES, required=False, hint=hint))
        for name in (name_of(track), former):
            by = Number(f"{name}-by", "The amount", 1, limits.BOXES, required=False)
            found += [by, Choice(f"{name}-way", track.name, _WAYS)]
    return found


def _valued(design: Design) -> list[Field]:
    """Those that hold a value, even if they are removed."""
    every = (field for section in design.sections for field in section.fields)
    return [field for field in every if field.kind in (*_IN_SECTION, *_ALONE)]


class _Asking:
    def __init__(self, design: Design, sheet: Sheet, *, npc: bool) -> None:
        self.design, self.sheet, self.npc = design, sheet, npc
        self.worked = numbers(design, sheet)
        lists = sum(field.kind is Kind.ROWS for field in design.fields.values())
        self.spare = 4 if lists <= _MANY_LISTS else 1

    def _hidden(self, field: Field, rows: Field | None = None) -> bool:
        return not self.npc and is_secret(self.design, field, rows)

    def ask(self, field: Field) -> fields.Field:
        name, label = name_of(field), field.name
        most = self.worked.most.get(field.key)
        hints = [f"Of {most}." * (most is not None), HIDDEN * self._hidden(field), field.hint]
        hint = " ".join(filter(None, hints))
        if field.kind in (Kind.NUMBER, Kind.TRACK):
            value = _number_shown(self.worked, self.sheet, field)
            low, high = (0, limits.BOXES) if field.kind is Kind.TRACK else _RANGE
            return Number(name, label, low, high, value, required=value is not None, hint=hint)
        if field.kind is not Kind.ROWS:
            text, formatted = self.sheet.texts.get(field.key, ""), field.kind is Kind.FORMATTED
            long = formatted or "\n" in text or len(text) > limits.TEXT  # it was once formatted
            limit = limits.FORMATTED if long else limits.TEXT
            return Text(name, label, text, limit=limit, lines=long, formatted=formatted, hint=hint)
        asked = [column for column in field.columns if _is_typed(column)]
        live = [column for column in asked if not column.removed]
        return fields.Rows(
            name,
            label,
            [self._column(field, column) for column in live],
            [
                {c.key: _cell_shown(self.design, field, row, c) for c in live}
                for row in self.sheet.rows.get(field.key, ())
            ],
            most=limits.ROWS,
            spare=self.spare,
            former=[self._column(field, column) for column in asked if column.removed],
            hint=hint,
        )

    def _column(self, rows: Field, column: Field) -> Text | Number:
        label = column.name + " (hidden)" * (self._hidden(column, rows) and not self._hidden(rows))
        if column.kind is Kind.NUMBER:
            return Number(column.key, label, *_RANGE, required=False, hint=column.hint)
        limit = limits.FORMULA if column.kind is Kind.ROLL else limits.TEXT
        hint = column.hint or (self._example() if column.kind is Kind.ROLL else "")
        return Text(column.key, label, limit=limit, hint=hint)

    def _example(self) -> str:
        first = next((f for f in self.design.fields.values() if f.kind is Kind.NUMBER), None)
        return f"such as 2d6+{{{first.name}}}" if first else "such as 2d6+1"


_RANGE = (-limits.NUMBER, limits.NUMBER)


def _is_typed(column: Field) -> bool:
    return not (column.kind is Kind.ROLL and column.roll)


def _cell_shown(design: Design, rows: Field, row: Row, column: Field) -> int | str:
    """A typed roll has its numbers' present names, if they fit."""
    value = cell(row, column)
    if column.kind is Kind.ROLL and len(now := design.spelt(str(value), rows)) <= limits.FORMULA:
        return now
    return value


def _number_shown(worked: Numbers, sheet: Sheet, field: Field) -> int | None:
    if field.kind is Kind.TRACK:
        kept = sheet.tracks.get(field.key)
        return worked.values.get(field.key, None if kept is None else abs(kept))
    return worked.values.get(field.key, sheet.numbers.get(field.key, field.initial))


def read(design: Design, before: Sheet, values: Values) -> Sheet:
    """Only what differs from the form as it was drawn is stored."""
    sheet, worked, errors = before, numbers(design, before), {}

    @contextmanager
    def noting(name: str) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            errors[name] = refusal.message

    # Tracks come last, since the same form may change their maximums.
    for field in sorted(_valued(design), key=lambda field: field.kind is Kind.TRACK):
        if name_of(field) in values:
            with noting(name_of(field)):
                sheet = _with_answer(design, sheet, worked, field, values)
        if field.kind is not Kind.TRACK or field.key not in design.fields:
            continue
        former = name_of(_turned(field))
        if (boxes := values.maybe_number(former)) is not None:
            with noting(former):
                most = _checked_most(design, sheet, field, boxes)
                sheet = with_track(design, sheet, field.key, most - boxes)
        for name in (name_of(field), former):
            if way := values.text(f"{name}-way"):
                boxes = values.number(f"{name}-by") or 1
                sheet = spending(design, sheet, field.key, boxes if way == "spend" else -boxes)
    if errors:
        raise BadFields(errors)
    _check_size(design, before, sheet)
    return sheet


def _with_answer(
    design: Design, sheet: Sheet, worked: Numbers, field: Field, values: Values
) -> Sheet:
    key, name = field.key, name_of(field)
    if field.kind is Kind.ROWS:
        rows = _rows(design, field, sheet.rows.get(key, ()), values.rows(name))
        kept = {each: value for each, value in sheet.rows.items() if each != key}
        same = rows == sheet.rows.get(key, ())
        return sheet if same else sheet.but(rows=kept | ({key: rows} if rows else {}))
    if field.kind in (Kind.TEXT, Kind.FORMATTED):
        text, old = values.text(name), sheet.texts.get(key, "")
        if text == fields.tidy(old, lines=True):
            return sheet
        others = {each: value for each, value in sheet.texts.items() if each != key}
        return sheet.but(texts=others | ({key: text} if text else {}))
    number = values.maybe_number(name)
    if number is None or number == _number_shown(worked, sheet, field):
        return sheet
    if field.kind is Kind.NUMBER:
        return sheet.but(numbers=sheet.numbers | {key: number})
    if key not in design.fields:
        return keeping(sheet, field, number)
    _checked_most(design, sheet, field, number)
    return with_track(design, sheet, key, number)


def _checked_most(design: Design, sheet: Sheet, track: Field, boxes: int) -> int:
    if boxes > (most := numbers(design, sheet).most[track.key]):
        raise Refusal(f"{track.name} goes up to {most}.")
    return most


def _rows(
    design: Design, field: Field, old: tuple[Row, ...], answers: list[fields.Row]
) -> tuple[Row, ...]:
    """Each row keeps the cells that the form did not ask, such as those of removed columns."""
    rows = []
    for place, answer in enumerate(answers, 1):
        row = {} if answer.origin is None else dict(old[answer.origin])
        for column in (column for column in field.columns if column.key in answer.cells):
            given = answer.cells[column.key]
            value = column.initial if given is None else given
            drawn, sent = (
                _cell_shown(design, field, r, column) for r in (row, {column.key: value})
            )
            if sent == drawn and (answer.origin is not None or value == ""):
                continue
            row[column.key] = value
            if value and column.kind is Kind.ROLL and not column.removed:
                try:
                    checking.check_roll(design, str(value), field)
                except Refusal as refusal:
                    raise Refusal(f"{field.name}, row {place}: {refusal.message}") from None
        rows.append(row)
    return tuple(rows)


def kept_unseen(design: Design, before: Sheet, after: Sheet) -> list[str]:
    """The removed fields and columns in which an edit has put something."""

    def held(sheet: Sheet, key: str) -> object:
        stores = (sheet.numbers, sheet.tracks, sheet.texts, sheet.rows)
        return [each[key] for each in stores if key in each]

    def cells(sheet: Sheet, rows: Field, column: Field) -> set[int | str]:
        return {cell(row, column) for row in (*sheet.rows.get(rows.key, ()), {})}

    gone = (field for field in _valued(design) if field.key not in design.fields)
    return [f.name for f in gone if held(after, f.key) != held(before, f.key)] + [
        f"{column.name} (in {rows.name})"
        for rows in design.fields.values()
        for column in rows.columns
        if column.removed and cells(after, rows, column) - cells(before, rows, column)
    ]


def _size(design: Design, sheet: Sheet) -> tuple[int, int]:
    """Its rows and its characters. Removed fields do not count, since no player can empty them."""
    lists = [(design.fields[key], rows) for key, rows in sheet.rows.items() if key in design.fields]
    texts = [text for key, text in sheet.texts.items() if key in design.fields]
    texts += [str(r.get(c.key, "")) for f, rows in lists for r in rows for c in f.live_columns]
    return sum(len(rows) for _, rows in lists), sum(map(len, texts))


def _check_size(design: Design, before: Sheet, after: Sheet) -> None:
    limited = (
        (limits.SHEET_ROWS, "rows in all its lists"),
        (limits.SHEET_TEXT, "characters of text"),
    )
    for (most, what), was, now in zip(
        limited, _size(design, before), _size(design, after), strict=True
    ):
        if now > max(most, was):
            raise Refusal(f"A sheet can have {most:,} {what}, and this would have {now:,}.")
