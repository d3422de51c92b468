"""The questions that a move or a sheet asks, and the reading of their answers."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any, ClassVar, Literal

from games import rows
from games.refusal import BadFields, Refusal
from games.typed_text import INVISIBLE as INVISIBLE
from games.typed_text import fold as fold
from games.typed_text import normalized as normalized
from games.typed_text import tidy as tidy


@dataclass(frozen=True, slots=True)
class Row:
    cells: Mapping[str, int | str | None]  # by column: only those that were sent
    origin: int | None  # its place in the field's `initial`, or None if it is new


Value = int | str | bool | tuple[str, ...] | list[Row] | None
Answers = Mapping[str, Sequence[str]]


@dataclass(frozen=True, slots=True)
class Option:
    value: str
    label: str
    blocked: str = ""  # why it cannot be chosen now
    behind: str = ""  # in a list of ticks, the title of the fold that it shares


@dataclass(frozen=True, slots=True)
class Field:
    kind: ClassVar[str]
    name: str
    label: str
    _: KW_ONLY
    hint: str = ""

    def read(self, answers: Sequence[str]) -> Value:
        raise NotImplementedError

    def prefilled(self) -> list[str]:
        """The answers that a browser sends when the field is left as shown."""
        raise NotImplementedError


@dataclass(frozen=True, slots=True)
class Number(Field):
    kind = "number"
    low: int = 0
    high: int = 99
    initial: int | None = None
    required: bool = True

    def read(self, answers: Sequence[str]) -> int | None:
        text = fold(answers[0]).replace(" ", "") if answers else ""
        if not text and not self.required:
            return None
        if not re.fullmatch(r"[+-]?[0-9]{1,9}", text) or not self.low <= int(text) <= self.high:
            raise Refusal(f"{self.label} must be a whole number from {self.low} to {self.high}.")
        return int(text)

    def prefilled(self) -> list[str]:
        return [] if self.initial is None else [str(self.initial)]


@dataclass(frozen=True, slots=True)
class Text(Field):
    kind = "text"
    initial: str = ""
    required: bool = False
    limit: int = 200
    lines: bool = False
    suggestions: Sequence[str] = ()  # offered while typing, and lend their spelling to a match
    formatted: bool = False  # on a sheet: the site checks it for the filter `prose`

    def read(self, answers: Sequence[str]) -> str:
        text = tidy(answers[0], lines=self.lines) if answers else ""
        if self.required and not text:
            raise Refusal(f"{self.label} is needed.")
        if len(text) > self.limit:
            raise Refusal(f"{self.label} can be {self.limit:,} characters; this is {len(text):,}.")
        folded = fold(text)
        return next((known for known in self.suggestions if fold(known) == folded), text)

    def prefilled(self) -> list[str]:
        return [self.initial]


def _allowed(label: str, options: Sequence[Option], value: str) -> str:
    option = next((option for option in options if option.value == value), None)
    if option is None:
        stale = " What you chose is no longer one of them." if value else ""
        raise Refusal(f"{label}: choose one of the options shown.{stale}")
    if option.blocked:
        raise Refusal(option.blocked)
    return value


@dataclass(frozen=True, slots=True)
class Choice(Field):
    """One of several. To make it optional, give it an option whose value is empty."""

    kind = "choice"
    options: Sequence[Option] = ()
    initial: str | None = None  # the first that is not blocked, if none
    radio: bool = False
    buttons: bool = False  # each option but an empty one is a button that sends the form
    gone: str = ""  # the refusal for an answer that is no longer among them
    former: Sequence[tuple[str, str]] = ()  # an earlier form's value, and its option's today

    @property
    def wordy(self) -> bool:
        """Whether its options need a phone's whole width."""
        return any(len(option.label) > 28 for option in self.options)

    def lacks(self, answer: str) -> bool:
        return all(option.value != answer for option in self.options)

    def read(self, answers: Sequence[str]) -> str:
        answer = answers[0] if answers else ""
        if self.gone and self.lacks(answer):
            raise Refusal(self.gone)
        return _allowed(self.label, self.options, answer)

    def prefilled(self) -> list[str]:
        if self.initial is not None:
            return [self.initial]
        return [option.value for option in self.options if not option.blocked][:1]


@dataclass(frozen=True, slots=True)
class Choices(Field):
    kind = "choices"
    options: Sequence[Option] = ()
    initial: Sequence[str] = ()

    def read(self, answers: Sequence[str]) -> tuple[str, ...]:
        return tuple(_allowed(self.label, self.options, value) for value in dict.fromkeys(answers))

    def prefilled(self) -> list[str]:
        return list(self.initial)


@dataclass(frozen=True, slots=True)
class Flag(Field):
    kind = "flag"
    initial: bool = False
    blocked: str = ""
    button: str = ""  # what the reply box's button says while it is ticked

    def read(self, answers: Sequence[str]) -> bool:
        ticked = bool(answers and answers[0])
        if ticked and self.blocked:
            raise Refusal(self.blocked)
        return ticked

    def prefilled(self) -> list[str]:
        return ["on"] if self.initial else []


@dataclass(frozen=True, slots=True)
class Rows(Field):
    """A list whose rows can be added, removed and reordered. `games/rows.py` has its answer."""

    kind = "rows"
    columns: Sequence[Text | Number] = ()
    initial: Sequence[Mapping[str, int | str]] = ()
    most: int = 60
    spare: int = 4  # blank rows, for a browser with no script to add them
    former: Sequence[Text | Number] = ()  # columns that only a form drawn earlier sends

    def read(self, answers: Sequence[str]) -> list[Row]:
        if (typed := rows.unpacked(answers)) is None:
            raise Refusal(f"{self.label} cannot be read. Type its rows again.")
        drawn, read = self.typed(self.prefilled()), []
        for place, row in enumerate(typed, 1):
            origin = rows.origin(row, len(drawn))
            if rows.is_blank(row) and (origin is None or not rows.is_blank(drawn[origin])):
                continue
            try:
                sent = (each for each in (*self.columns, *self.former) if each.name in row)
                read.append(Row({each.name: each.read([row[each.name]]) for each in sent}, origin))
            except Refusal as refusal:
                raise Refusal(f"{self.label}, row {place}: {refusal.message}") from None
        if len(read) > max(self.most, len(drawn)):
            raise Refusal(f"{self.label} can have {self.most} rows; this is {len(read):,}.")
        return read

    def prefilled(self) -> list[str]:
        return rows.packed(
            {rows.FROM: str(place), **{c.name: str(row.get(c.name, "")) for c in self.columns}}
            for place, row in enumerate(self.initial)
        )

    def typed(self, answers: Sequence[str]) -> list[rows.Typed]:
        """The rows to draw. A cell that was not sent is as it stands."""
        drawn = rows.unpacked(self.prefilled()) or []
        return [
            row if (origin := rows.origin(row, len(drawn))) is None else drawn[origin] | row
            for row in rows.unpacked(answers) or []
        ]

    def columns_of(self, typed: Sequence[rows.Typed]) -> list[Text | Number]:
        return [*self.columns, *(c for c in self.former if any(c.name in row for row in typed))]


@dataclass(frozen=True, slots=True)
class Group:
    """Fields that belong together: down the page, side by side in a row, or in a compact grid."""

    kind: ClassVar[str] = "group"
    title: str
    fields: Sequence[Field | Group]
    _: KW_ONLY
    layout: Literal["stack", "row", "grid"] = "stack"
    folded: bool = False  # behind its title until opened
    hint: str = ""
    # The rest is for a sheet's form: see `games/sections.py`.
    key: str = ""  # names a section in addresses and templates; if empty, its title does
    making: bool = True  # it is asked of a new character
    step: str = ""  # the title of a step of making that it shares; if empty, it has its own
    whole_only: bool = False  # only the form of the whole sheet asks it


Layout = Sequence[Field | Group]


class Later(Layout):
    """Fields, at least one, that are made when first read: most offers are only ever a button."""

    def __init__(self, make: Callable[[], Layout]) -> None:
        self._make = make

    @cached_property
    def _made(self) -> Layout:
        return self._make()

    def __getitem__(self, place: Any) -> Any:
        return self._made[place]

    def __len__(self) -> int:
        return len(self._made)

    def __bool__(self) -> bool:
        return True

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(self._made)


def flatten(layout: Iterable[Field | Group]) -> Iterator[Field]:
    for item in layout:
        if isinstance(item, Group):
            yield from flatten(item.fields)
        else:
            yield item


def prefilled(layout: Layout) -> dict[str, list[str]]:
    return {field.name: field.prefilled() for field in flatten(layout)}


class Returned(dict[str, list[str]]):
    """A form's answers, with those that it was prefilled with when it was drawn."""

    def __init__(self, answers: Mapping[str, list[str]], shown: Answers) -> None:
        super().__init__(answers)
        self.shown = shown


def returned(layout: Layout, answers: Answers) -> Returned:
    """These answers, as a form that has just been drawn would send them."""
    return Returned({name: list(answer) for name, answer in answers.items()}, prefilled(layout))


def same(first: Sequence[str], second: Sequence[str]) -> bool:
    """Whether two answers to a field differ only in spacing, or in the order of their ticks."""
    return sorted(filter(None, map(tidy, first))) == sorted(filter(None, map(tidy, second)))


def outdated(layout: Layout, answers: Answers) -> list[Field]:
    """The fields that were left as drawn, and that the game would now prefill otherwise."""
    shown = answers.shown if isinstance(answers, Returned) else None
    if shown is None:
        return []
    return [
        field
        for field in flatten(layout)
        # A choice that was only ever first in its list is not the game's, but the person's.
        if not (isinstance(field, Choice) and field.initial is None and field.name in shown)
        and same(given := answers.get(field.name, ()), shown.get(field.name, ()))
        and not same(given, field.prefilled())
    ]


def brought_up_to_date(layout: Layout, answers: Answers) -> dict[str, list[str]]:
    """An untouched prefilled value is never an override: it follows the game."""
    given = {name: list(answer) for name, answer in answers.items()}
    for field in flatten(layout):
        if isinstance(field, Choice) and field.former and field.name in given:
            given[field.name] = [dict(field.former).get(each, each) for each in given[field.name]]
    return given | prefilled(outdated(layout, answers))


def filled(layout: Layout, changes: Mapping[str, object]) -> dict[str, list[str]]:
    """A form as shown but for these values, for a script that plays as a person would."""
    answers = prefilled(layout)
    for name, value in changes.items():
        if name not in answers:
            raise KeyError(f"no field {name!r} among {list(answers)}")
        many = value if isinstance(value, list | tuple) else [value]
        if listed := [each for each in many if isinstance(each, Mapping)]:  # those of a `Rows`
            many = rows.packed({key: str(cell) for key, cell in row.items()} for row in listed)
        given = [each for each in many if each is not None and each is not False]
        answers[name] = ["on" if each is True else str(each) for each in given]
    return answers


@dataclass(frozen=True, slots=True)
class Values:
    """Checked answers. A field that the form did not ask reads as empty."""

    values: Mapping[str, Value]
    narrated: bool = False  # the move came with prose
    stepwise: bool = False  # no form sent it, and its sender will make the GM's routine moves too

    def __contains__(self, name: str) -> bool:
        return name in self.values

    def number(self, name: str) -> int:
        return self.maybe_number(name) or 0

    def maybe_number(self, name: str) -> int | None:
        """A number field, or a choice whose values are numbers."""
        value = self.values.get(name)
        return int(value) if isinstance(value, int | str) and value != "" else None

    def text(self, name: str) -> str:
        value = self.values.get(name)
        return value if isinstance(value, str) else ""

    def flag(self, name: str) -> bool:
        return self.values.get(name) is True

    def many(self, name: str) -> tuple[str, ...]:
        value = self.values.get(name)
        return value if isinstance(value, tuple) else ()

    def rows(self, name: str) -> list[Row]:
        value = self.values.get(name)
        return value if isinstance(value, list) else []


def read(layout: Layout, answers: Answers, *, narrated: bool = False) -> Values:
    values: dict[str, Value] = {}
    errors: dict[str, str] = {}
    answers = brought_up_to_date(layout, answers)
    for field in flatten(layout):
        try:
            values[field.name] = field.read(answers.get(field.name, ()))
        except Refusal as refusal:
            errors[field.name] = refusal.message
    if errors:
        raise BadFields(errors)
    return Values(values, narrated)
