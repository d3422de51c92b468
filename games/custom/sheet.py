"""A character's values, by the keys of the design's fields. It keeps those of removed fields."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from games.custom import formulas, limits
from games.custom.design import Condition, Design, Field, Kind
from games.frozen import Stored

Row = dict[str, int | str]  # by the keys of its columns


class Sheet(Stored):
    numbers: dict[str, int] = {}
    # Boxes left, or minus the boxes marked, so that an old sheet reads right if its track is turned
    # round. A track that is not here stands at its start.
    tracks: dict[str, int] = {}
    texts: dict[str, str] = {}
    rows: dict[str, tuple[Row, ...]] = {}
    conditions: tuple[str, ...] = ()
    usual: int | None = None  # a quick NPC's value for each of the `scores` that it lacks
    kept_as: dict[str, str] = {}  # in a GM's library, which has no design: its values by name


@dataclass(frozen=True, slots=True)
class Numbers:
    """All of a sheet's numbers, worked out under one design."""

    values: dict[str, int]  # by key. A track's is its filled boxes
    most: dict[str, int]  # each track's maximum


def numbers(design: Design, sheet: Sheet) -> Numbers:
    values: dict[str, int] = {}
    most: dict[str, int] = {}
    lacks = (f.kind is Kind.NUMBER and f.key not in sheet.numbers for f in design.numeric)
    rated = {f.key for f in scores(design)} if sheet.usual is not None and any(lacks) else set()

    def value_of(name: str) -> int:
        named = design.named(name)
        return values.get(named.key, 0) if named else 0

    for field in design.numeric:
        if field.kind is Kind.NUMBER:
            usual = sheet.usual if field.key in rated else None
            values[field.key] = sheet.numbers.get(
                field.key, field.initial if usual is None else usual
            )
        elif field.kind is Kind.DERIVED:
            values[field.key] = formulas.evaluate(field.formula, value_of)
        else:
            boxes = max(0, min(limits.BOXES, formulas.evaluate(field.formula, value_of)))
            most[field.key], values[field.key] = boxes, _filled(field, sheet, boxes)
    return Numbers(values, most)


def _filled(track: Field, sheet: Sheet, most: int) -> int:
    if (kept := sheet.tracks.get(track.key)) is None:
        return start_of(track, most)
    boxes = min(most, abs(kept))
    return boxes if (kept < 0) == (track.counts == "up") else most - boxes


def start_of(track: Field, most: int) -> int:
    return most if track.counts == "down" else 0


def feeding(design: Design, texts: list[str]) -> list[Field]:
    """The numbers that these rolls or formulas read, directly or through derived ones."""
    read = {field.key for text in texts for field in design.reads(text)}
    for field in reversed(design.numeric):
        if field.key in read and field.kind is Kind.DERIVED:
            read.update(each.key for each in design.reads(field.formula))
    return [f for f in design.fields.values() if f.key in read and f.kind is Kind.NUMBER]


def scores(design: Design) -> list[Field]:
    """What a quick NPC's one number sets: the largest family of rolled numbers that start alike.

    A level or a maximum of hit points is on another scale, and so keeps its initial value.
    """
    rolled = feeding(design, [field.roll for field in design.fields.values()])
    if not rolled:
        return []
    [(initial, _)] = Counter(field.initial for field in rolled).most_common(1)
    family = {field.key for field in rolled if field.initial == initial}
    for section in design.sections:
        if any(field.key in family and field.roll for field in section.live_fields):
            family.update(field.key for field in section.live_fields if field.roll)
    return [field for field in rolled if field.key in family]


def begun(design: Design, sheet: Sheet) -> Sheet:
    """With every number stored, so that no later change to an initial value reaches it."""
    values = numbers(design, sheet).values
    own = {key: values[key] for key, field in design.fields.items() if field.kind is Kind.NUMBER}
    return sheet.but(numbers=sheet.numbers | own, kept_as={})


def with_track(design: Design, sheet: Sheet, key: str, filled: int) -> Sheet:
    """With that many boxes filled, or as near as the track allows."""
    worked = numbers(design, sheet)
    most = worked.most[key]
    filled = max(0, min(most, filled))
    if filled == worked.values[key]:  # it may keep more than a shortened track shows
        return sheet
    track = design.fields[key]
    return keeping(sheet, track, None if filled == start_of(track, most) else filled)


def keeping(sheet: Sheet, track: Field, filled: int | None) -> Sheet:
    """Whatever the track's length, which is unknown once it is removed. None is its start."""
    others = {each: boxes for each, boxes in sheet.tracks.items() if each != track.key}
    if filled is None or (track.counts == "up" and not filled):
        return sheet.but(tracks=others)
    return sheet.but(tracks=others | {track.key: -filled if track.counts == "up" else filled})


def unspent(design: Design, sheet: Sheet, key: str) -> int:
    """The boxes left to spend: those filled, or on a track that counts up, those still empty."""
    worked = numbers(design, sheet)
    filled = worked.values[key]
    return filled if design.fields[key].counts == "down" else worked.most[key] - filled


def is_out(design: Design, sheet: Sheet) -> bool:
    """Its life is taken to be the first track that neither refills nor can be spent."""
    tracks = (field for field in design.fields.values() if field.kind is Kind.TRACK)
    life = next((track for track in tracks if not (track.refills or track.boost)), None)
    return bool(life and life.key in sheet.tracks and not unspent(design, sheet, life.key))


def spending(design: Design, sheet: Sheet, key: str, boxes: int) -> Sheet:
    """With a track moved that far from its start. A negative number gives boxes back."""
    step = -boxes if design.fields[key].counts == "down" else boxes
    return with_track(design, sheet, key, numbers(design, sheet).values[key] + step)


def with_condition(sheet: Sheet, key: str) -> Sheet:
    return sheet if key in sheet.conditions else sheet.but(conditions=(*sheet.conditions, key))


def without_condition(sheet: Sheet, key: str) -> Sheet:
    return sheet.but(conditions=tuple(each for each in sheet.conditions if each != key))


def conditions_of(design: Design, sheet: Sheet) -> list[Condition]:
    return [each for each in design.live_conditions if each.key in sheet.conditions]


def cell(row: Row, column: Field) -> int | str:
    """A number in a column of numbers, and otherwise text."""
    value = row.get(column.key, "")
    if column.kind is Kind.NUMBER:
        return value if isinstance(value, int) else column.initial
    return str(value)
