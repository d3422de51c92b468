"""A design: the sheet's fields, how rolls are read, and the conditions. It is the game's settings.

A sheet holds its values by key, and nothing here is ever deleted, only marked `removed`. So no
change of design touches a sheet. `checking.py` says whether a design may be saved.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from enum import StrEnum
from functools import cached_property
from graphlib import TopologicalSorter
from hashlib import sha256
from itertools import count
from typing import Literal, Self

from games.custom import formulas, limits
from games.fields import fold
from games.frozen import Frozen, Stored
from games.results import Mood

NO_OUTCOMES = "none"


class Kind(StrEnum):
    """The values are stored."""

    NUMBER = "number"
    DERIVED = "derived"
    TEXT = "text"
    FORMATTED = "formatted"
    TRACK = "track"
    ROWS = "rows"
    ROLL = "roll"


NUMERIC = (Kind.NUMBER, Kind.DERIVED, Kind.TRACK)  # what a formula may name
COLUMN_KINDS = (Kind.TEXT, Kind.NUMBER, Kind.ROLL)


def new_key(name: str, taken: Collection[str]) -> str:
    """Made from the first name, so that an NPC kept from another design finds its fields."""
    keys = ("k" + sha256(f"{n} {fold(name)}".encode()).hexdigest()[:7] for n in count())
    return next(key for key in keys if key not in taken)


class Field(Frozen):
    key: str  # never changes, and is unique among all of a design's fields and columns
    kind: Kind
    name: str
    hint: str = ""
    hidden: bool = False  # from the other players
    removed: bool = False
    former: tuple[str, ...] = ()  # earlier names, which rolls that players typed may still use
    initial: int = 0  # a number's, on a new sheet
    formula: str = ""  # a derived number's value, or a track's maximum
    # Notation with `{names}` and `(formulas)`. A number that has one is rolled by tapping it.
    # A column's may name its row's numbers. If a column of rolls has none, each row has its own.
    roll: str = ""
    outcomes: str = ""  # the key of the bands that read its roll: the first if empty
    counts: Literal["down", "up"] = "down"  # a track starts full and is spent, or empty and marked
    refills: bool = False  # a track goes back to its start when the session closes
    boost: int = 0  # what spending from a track adds to a roll; 0 if it cannot be spent
    cost: int = 1  # boxes for one boost
    columns: tuple[Field, ...] = ()

    @property
    def live_columns(self) -> list[Field]:
        return [column for column in self.columns if not column.removed]

    def former_once_called(self, name: str) -> tuple[str, ...]:
        others = (each for each in (*self.former, self.name) if fold(each) != fold(name))
        return tuple(others)[-limits.FORMER_NAMES :]


class Section(Frozen):
    key: str
    name: str
    fields: tuple[Field, ...] = ()
    removed: bool = False  # and so are its fields, whatever they say

    @property
    def live_fields(self) -> list[Field]:
        return [] if self.removed else [field for field in self.fields if not field.removed]


class Band(Frozen):
    name: str
    least: int | None = None  # it runs from here up to the next band; the lowest has none
    mood: Literal[Mood.GOOD, Mood.EVEN, Mood.BAD] = Mood.EVEN


class Outcomes(Frozen):
    """Bands, lowest first, of a roll's total, or of its margin: by how much it beat its target."""

    key: str
    name: str
    by: Literal["total", "margin"] = "total"
    bands: tuple[Band, ...] = ()


class Condition(Frozen):
    key: str
    name: str
    hint: str = ""
    modifier: int = 0  # on each test of whoever has it
    removed: bool = False


class Mechanics(Frozen):
    """What every roll has in common."""

    # What a +1 is: one more on the total (or on a target to roll under), or one more die.
    bonus: Literal["total", "dice"] = "total"
    # Advantage is one more die with the worst dropped, or a bonus of `advantage_bonus`.
    advantage: Literal["none", "die", "bonus"] = "die"
    advantage_bonus: int = 1
    help: Literal["none", "advantage", "bonus"] = "bonus"  # what each ally's help gives
    help_bonus: int = 1
    empty_pool: str = ""  # what a pool of 0 rolls; if empty, it rolls nothing and totals 0
    plain_roll: str = ""  # for a test of nothing on the sheet
    initiative: str = ""  # the roll for turn order; if empty, the order can only be set


class Design(Stored):
    start: str = ""  # the key of its starting point, or empty until the GM has chosen one
    sections: tuple[Section, ...] = ()
    outcomes: tuple[Outcomes, ...] = ()
    conditions: tuple[Condition, ...] = ()
    mechanics: Mechanics = Mechanics()

    def but(self, **changes: object) -> Self:
        """Not a copy, which would keep what was worked out from the old one."""
        kept = {name: getattr(self, name) for name in type(self).model_fields}
        return self.model_validate(kept | changes)

    @property
    def live_sections(self) -> list[Section]:
        return [section for section in self.sections if not section.removed]

    @property
    def live_conditions(self) -> list[Condition]:
        return [condition for condition in self.conditions if not condition.removed]

    @cached_property
    def fields(self) -> dict[str, Field]:
        """Those on the sheet, by key and in order."""
        return {field.key: field for section in self.sections for field in section.live_fields}

    def every_field(self) -> Iterator[Field]:
        """With the columns, and all that was removed."""
        for section in self.sections:
            for field in section.fields:
                yield field
                yield from field.columns

    @property
    def blank(self) -> bool:
        """With no sheet at all, the game shows nothing mechanical."""
        return not (self.fields or self.mechanics.plain_roll or self.mechanics.initiative)

    @cached_property
    def _by_name(self) -> dict[str, Field]:
        fields = self.fields.values()
        former = {fold(name): field for field in fields for name in field.former}
        return former | {fold(field.name): field for field in fields}

    def named(self, name: str, rows: Field | None = None) -> Field | None:
        """What `{name}` means. In one of `rows`, the row's own numbers come first."""
        own = [c for c in rows.live_columns if c.kind is Kind.NUMBER] if rows else []
        folded = fold(name)
        found = self._by_name.get(folded)
        return next((c for c in own if fold(c.name) == folded), None) or (
            found or next((c for c in own if folded in map(fold, c.former)), None)
        )

    def name_now(self, name: str, rows: Field | None = None) -> str:
        """How `{name}` is written today, even if its field has since been removed."""
        field = self.named(name, rows)
        if field is None:
            every = (*(rows.columns if rows else ()), *(f for s in self.sections for f in s.fields))
            known = (f for f in every if fold(name) in map(fold, (f.name, *f.former)))
            gone = next((each.name for each in known if each.kind in NUMERIC), name)
            return name if self.named(gone, rows) else gone
        return field.name if self.named(field.name, rows) is field else name

    def spelt(self, text: str, rows: Field | None = None) -> str:
        """A formula or a roll, with each name as its field has it today."""
        return formulas.HOLE.sub(lambda hole: f"{{{self.name_now(hole[1], rows)}}}", text)

    def reads(self, text: str, rows: Field | None = None) -> list[Field]:
        """The fields that a formula or a roll names."""
        found = (self.named(name, rows) for name in formulas.names_in(text))
        return [field for field in found if field]

    @cached_property
    def numeric(self) -> list[Field]:
        """Each after those that it is worked out from. A circle raises `graphlib.CycleError`."""
        needs = {
            key: [each.key for each in self.reads(field.formula) if each.kind in NUMERIC]
            for key, field in self.fields.items()
            if field.kind in NUMERIC
        }
        return [self.fields[key] for key in TopologicalSorter(needs).static_order()]

    @cached_property
    def secret_keys(self) -> frozenset[str]:
        """The hidden fields and columns, and whatever is worked out from one."""
        secret = {field.key for field in self.every_field() if field.hidden}
        for field in self.fields.values():
            if field.hidden:
                secret.update(column.key for column in field.columns)
        for field in self.numeric:
            if any(each.key in secret for each in self.reads(field.formula)):
                secret.add(field.key)
        return frozenset(secret)

    def outcomes_of(self, key: str) -> Outcomes | None:
        """For a field's `outcomes`. None means a plain total, such as damage."""
        if key == NO_OUTCOMES or not self.outcomes:
            return None
        return next((each for each in self.outcomes if each.key == key), self.outcomes[0])
