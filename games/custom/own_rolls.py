"""The roll that a player starts from their sheet, and all the table's offers to test."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

from games.core import Character, Dice, Offer, Preview
from games.custom import calling, picks, rolling, rolls, ruling, sheet_rolls, turns, working
from games.custom.design import Design
from games.custom.open_test import OpenTest
from games.custom.sheet import Sheet
from games.custom.sheet_rolls import SheetRoll
from games.custom.state import Custom
from games.custom.working import Worked
from games.fields import Field, Flag, Group, Later, Layout, Option, Values
from games.refusal import Refusal
from games.results import Role

_MOST_SPELLED_OUT = 100  # rolls in the list whose dice are shown beside their names
_ASK = Flag("ask", "Ask for help first", button="Ask for help")


def offers(table: Custom) -> Iterator[Offer]:
    design = table.settings
    if design.blank:
        return
    yield calling.offer(table)
    yield from ruling.unprompted(table)
    common = design.mechanics.plain_roll or any(each.roll for each in design.fields.values())
    for who in table.players:
        if common or sheet_rolls.in_rows(design, who.sheet):
            yield _offer(table, who)


def sample_roll(design: Design) -> str:
    """Dice like those of the design's tests, for the roll builder to start from."""
    fields = (f for f in design.fields.values() if f.key not in design.secret_keys)
    text = design.mechanics.plain_roll or next((each.roll for each in fields if each.roll), "")
    with suppress(Refusal):
        return re.sub(r"\b(1d\w+?)k[hl]1\b", r"\1", rolls.example(text))  # the best of one die
    return "2d6"


def _spelled_out(table: Custom, who: Character[Sheet], roll: SheetRoll) -> str:
    design, known = table.settings, working.numbers_of(table, who.id)
    rows = design.fields.get(roll.rows)
    with suppress(Refusal):
        filled = rolls.fill(design, who.sheet, roll.text, rows=rows, row=roll.row, known=known)
        return f"{roll.name} ({filled.notation or 'no dice'})"
    return roll.name


def _needs_target(design: Design, roll: SheetRoll) -> bool:
    outcomes = design.outcomes_of(roll.outcomes)
    with suppress(Refusal):
        return outcomes is not None and outcomes.by == "margin" and not rolls.has_target(roll.text)
    return False


def _fields(table: Custom, who: Character[Sheet]) -> Layout:
    design = table.settings
    every = sheet_rolls.on_sheet(design, who.sheet).values()
    options = [
        Option(roll.name, _spelled_out(table, who, roll) if n < _MOST_SPELLED_OUT else roll.name)
        for n, roll in enumerate(every)
    ]
    what: list[Field] = [sheet_rolls.choice(design, options)]
    if any(_needs_target(design, roll) for roll in every):
        what.append(picks.target_field())
    helped = design.mechanics.help != "none" and len(table.players) > 1
    return [
        Group("", what, layout="row"),
        picks.fields(design, design.mechanics, working.numbers_of(table, who.id)),
        *([_ASK] if helped else []),
        *turns.ending_fields(table, who.id),
    ]


def _read(table: Custom, who: Character[Sheet], values: Values) -> tuple[OpenTest, Worked]:
    design, target = table.settings, values.maybe_number("target")
    roll = sheet_rolls.on_sheet(design, who.sheet)[values.text("skill")]
    terms, chosen = calling.terms_for(design, roll, target), picks.read(design, values)
    if target is not None and rolls.has_target(roll.text):
        raise Refusal(f"“{roll.name}” has a target of its own, so leave this one empty.", "target")
    test = OpenTest(id=table.next_id, who=who.id, terms=terms, begun="rolled")
    if values.flag(_ASK.name):
        if not terms.is_a_test:
            raise Refusal(f"“{roll.name}” is just a total, which help does not change.", _ASK.name)
        test = test.but(begun="asked", meant=chosen)
    return test, working.work_out(table, test, chosen)


def _offer(table: Custom, who: Character[Sheet]) -> Offer:
    def preview(values: Values) -> Preview:
        test, worked = _read(table, who, values)
        shown = working.preview(test, worked)
        later = [
            "Nothing is rolled or spent yet, and no turn ends. Your choices are kept for the roll."
        ]
        return Preview([*shown.lines, *later], shown.odds) if test.begun == "asked" else shown

    def run(values: Values, dice: Dice) -> Custom:
        test, worked = _read(table, who, values)
        if test.begun == "asked":
            line = f"{who.name} asks for help: {test.label(table.settings)}."
            return table.with_procedure(test).say(line, about=[who.id], role=Role.STEP)
        return turns.end_if_ticked(rolling.roll(table, test, worked, dice), who.id, values)

    return Offer(
        "test",
        "Make a roll",
        run,
        by=who.id,
        fields=Later(lambda: _fields(table, who)),
        preview=preview,
        rolls=True,
        prose="What do you do?",
    )
