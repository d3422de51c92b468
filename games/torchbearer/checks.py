"""Earning, spending and giving checks."""

from games.references import Who
from games.refusal import Refusal
from games.results import Role
from games.torchbearer.deeds import recorded
from games.torchbearer.state import Table


@recorded("checks", lambda table, character, number: [f"{character}.checks"])
def change(table: Table, character: Who, number: int) -> Table:
    sheet = table.sheet(character)
    if sheet.checks + number < 0:
        return table
    return table.with_sheet(character, sheet.but(checks=sheet.checks + number))


@recorded("give", lambda table, giver, ally, number: [f"{giver}.checks", f"{ally}.checks"])
def give(table: Table, giver: Who, ally: Who, number: int) -> Table:
    if table.sheet(giver).checks < number:
        return table
    return change(change(table, giver, -number), ally, number)


def lacking(name: str) -> str:
    return f"In camp this costs a check. With none, {name} can only help or use an instinct."


def spend(table: Table, character: int) -> Table:
    name = table.name(character)
    if not table.sheet(character).checks:
        raise Refusal(lacking(name))
    return change(table, character, -1).say(
        f"{name} spends a check.", about=[character], role=Role.STEP
    )
