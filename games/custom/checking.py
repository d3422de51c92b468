"""Whether a design may be saved. A refusal names the cause, and its `field` the attribute."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from graphlib import CycleError
from itertools import pairwise

from games.custom import formulas, limits, rolls
from games.custom.design import COLUMN_KINDS, NO_OUTCOMES, NUMERIC, Design, Field, Kind, Outcomes
from games.fields import fold, tidy
from games.refusal import Refusal

_KEY = re.compile("[a-z0-9]{1,20}")
_BRACES = frozenset("{}")
_ROLLED = (Kind.NUMBER, Kind.DERIVED, Kind.TRACK, Kind.ROLL)


def check(design: Design) -> None:
    _check_size(design)
    _check_keys(design)
    _check_names("section", [section.name for section in design.live_sections])
    _check_names("field", [field.name for field in design.fields.values()])
    _check_names("set of outcomes", [each.name for each in design.outcomes])
    _check_names("condition", [each.name for each in design.live_conditions])
    for field in design.fields.values():
        with _about(field.name):
            _check_field(design, field)
    _check_no_circle(design)
    for outcomes in design.outcomes:
        with _about(outcomes.name):
            _check_bands(outcomes)
    for condition in design.conditions:
        with _about(condition.name):
            _check_hint(condition.hint)
            _check_range("The modifier", condition.modifier, -99, 99, "modifier")
    _check_mechanics(design)


def check_roll(design: Design, text: str, rows: Field | None = None) -> None:
    """Also for a roll that a player types in one of `rows`."""
    if len(text) > limits.FORMULA:
        raise Refusal(f"A roll can be {limits.FORMULA} characters; this is {len(text):,}.")
    _check_reads(design, text, rows)
    rolls.check(text)


@contextmanager
def _about(name: str = "", attribute: str = "") -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        message = f"{name}: {refusal.message}" if name else refusal.message
        raise Refusal(message, attribute or refusal.field) from None


def _at_most(most: int, found: int, what: str) -> None:
    if found > most:
        raise Refusal(f"A design can have {most:,} {what}, and this would have {found:,}.")


def _check_size(design: Design) -> None:
    live = sum(1 + len(field.live_columns) for field in design.fields.values())
    _at_most(limits.SECTIONS, len(design.live_sections), "sections")
    _at_most(limits.FIELDS, live, "fields and columns")
    _at_most(limits.OUTCOMES, len(design.outcomes), "sets of outcomes")
    _at_most(limits.CONDITIONS, len(design.live_conditions), "conditions")
    # One limit on all that is kept, so that a removal itself is never refused.
    kept = len(design.sections) + len(design.conditions) + len(list(design.every_field()))
    _at_most(limits.KEPT, kept, "sections, fields and conditions, counting the removed ones")


def _check_keys(design: Design) -> None:
    """Only a design from outside can fail this."""
    for keyed in (design.every_field(), design.sections, design.outcomes, design.conditions):
        for key, times in Counter(each.key for each in keyed).items():
            if times > 1 or not _KEY.fullmatch(key):
                raise Refusal(f"The key “{key[:20]}” is malformed, or is used twice.")


def _check_names(what: str, names: Iterable[str]) -> None:
    seen: set[str] = set()
    for name in names:
        if len(name) > limits.NAME:
            raise Refusal(
                f"A name can be {limits.NAME} characters, and “{name[:20]}…” is {len(name):,}.",
                "name",
            )
        if not (folded := fold(name)):
            raise Refusal(f"Each {what} needs a name.", "name")
        if name != tidy(name) or _BRACES.intersection(folded):
            raise Refusal(f"A name is one line with no {{ or }}, unlike “{name}”.", "name")
        if folded in seen:
            raise Refusal(f"There is already a {what} called “{name}”.", "name")
        seen.add(folded)


def _check_hint(hint: str) -> None:
    if len(hint) > limits.HINT:
        raise Refusal(f"A hint can be {limits.HINT} characters; this is {len(hint):,}.", "hint")


def _check_range(what: str, number: int, low: int, high: int, attribute: str) -> None:
    if not low <= number <= high:
        raise Refusal(f"{what} must be a whole number from {low} to {high}.", attribute)


def _check_reads(design: Design, text: str, rows: Field | None = None) -> None:
    for name in formulas.names_in(text):
        field = design.named(name, rows)
        if field is None:
            now = design.name_now(name, rows)
            gone = any(fold(each.name) == fold(now) for each in _removed(design))
            raise Refusal(
                f"It uses {{{now}}}, which is removed from the sheet."
                if gone
                else f"There is no number called “{name}” on the sheet."
            )
        if field.kind not in NUMERIC:
            raise Refusal(f"“{field.name}” is not a number or a track, so it cannot be used here.")


def _removed(design: Design) -> Iterator[Field]:
    live = {column.key for field in design.fields.values() for column in field.live_columns}
    return (f for f in design.every_field() if f.key not in live and f.key not in design.fields)


def _check_field(design: Design, field: Field, rows: Field | None = None) -> None:
    _check_hint(field.hint)
    _check_range("Its first value", field.initial, -limits.NUMBER, limits.NUMBER, "initial")
    _check_range("What spending adds", field.boost, 0, 99, "boost")
    _check_range("The cost", field.cost, 1, 99, "cost")
    with _about(attribute="formula"):
        _check_formula(design, field)
    with _about(attribute="roll"):
        if field.roll and field.kind not in _ROLLED:
            raise Refusal("Only a number, a track or a roll can be rolled.")
        if field.roll:
            check_roll(design, field.roll, rows)
        elif field.kind is Kind.ROLL and not rows:
            raise Refusal("Say what it rolls, as in 1d20+{Agility}.")
    if field.columns and field.kind is not Kind.ROWS:
        raise Refusal("Only a list of rows has columns.")
    if field.kind is Kind.ROWS:
        _check_columns(design, field)
    if field.outcomes not in ("", NO_OUTCOMES) and not _KEY.fullmatch(field.outcomes):
        raise Refusal("Its outcomes are unknown.", "outcomes")


def _check_formula(design: Design, field: Field) -> None:
    if field.kind not in (Kind.DERIVED, Kind.TRACK):
        if field.formula:
            raise Refusal("Only a derived number or a track has a formula.")
        return
    track = field.kind is Kind.TRACK
    if not field.formula:
        raise Refusal(
            "Say how many boxes it has, as a number or a formula."
            if track
            else f"Give it a formula, such as {formulas.EXAMPLE}."
        )
    formulas.parse(field.formula)
    _check_reads(design, field.formula)
    fixed = track and not formulas.names_in(field.formula)
    if fixed and not 1 <= formulas.evaluate(field.formula, lambda _: 0) <= limits.BOXES:
        raise Refusal(f"A track has from 1 to {limits.BOXES} boxes.")


def _check_columns(design: Design, rows: Field) -> None:
    columns = rows.live_columns
    if not 1 <= len(columns) <= limits.COLUMNS:
        raise Refusal(f"A list of rows has from 1 to {limits.COLUMNS} columns.", "columns")
    _check_names("column", [column.name for column in columns])
    for column in columns:
        with _about(column.name):
            if column.kind not in COLUMN_KINDS:
                raise Refusal("A column holds text, a number or a roll.", "kind")
            _check_field(design, column, rows)


def _check_no_circle(design: Design) -> None:
    try:
        design.numeric  # noqa: B018
    except CycleError as error:
        first, *rest = [design.fields[key].name for key in reversed(error.args[1])]
        circle = f"{first} needs {', which needs '.join(rest)}"
        raise Refusal(f"That formula is circular: {circle}.", "formula") from None


def _check_bands(outcomes: Outcomes) -> None:
    bands = outcomes.bands
    if not 2 <= len(bands) <= limits.BANDS:
        raise Refusal(f"A set of outcomes has from 2 to {limits.BANDS} bands.", "bands")
    with _about(attribute="bands"):
        _check_names("band", [band.name for band in bands])
    starts: Sequence[int] = [band.least for band in bands[1:] if band.least is not None]
    if bands[0].least is not None or len(starts) < len(bands) - 1:
        raise Refusal("Each band but the lowest needs the number where it starts.", "bands")
    for start in starts:
        _check_range("A band’s start", start, -limits.NUMBER, limits.NUMBER, "bands")
    if any(low >= high for low, high in pairwise(starts)):
        raise Refusal("Each band must start above the one before it.", "bands")


def _check_mechanics(design: Design) -> None:
    mechanics = design.mechanics
    _check_range("Advantage’s bonus", mechanics.advantage_bonus, 1, 99, "advantage_bonus")
    _check_range("Help’s bonus", mechanics.help_bonus, 1, 99, "help_bonus")
    if mechanics.help == "advantage" and mechanics.advantage == "none":
        raise Refusal("Help cannot give advantage in a game that has none.", "help")
    for attribute, what in (
        ("empty_pool", "The roll for a pool of 0"),
        ("plain_roll", "The plain roll"),
        ("initiative", "The roll for turn order"),
    ):
        with _about(what, attribute):
            if text := getattr(mechanics, attribute):
                check_roll(design, text)
            if attribute == "empty_pool" and formulas.names_in(text):
                raise Refusal("It cannot use the sheet’s numbers.")
