"""Gaining and losing a condition."""

from typing import Annotated

from games.references import Who, one_of
from games.torchbearer.conditions import Condition
from games.torchbearer.deeds import recorded
from games.torchbearer.state import Table


def _reads(table: Table, character: int, condition: str) -> list[str]:
    return [f"{character}.conditions"]


@recorded("afflict", _reads)
def afflict(table: Table, character: Who, condition: Annotated[str, one_of(*Condition)]) -> Table:
    sheet, gained = table.sheet(character), Condition(condition)
    if sheet.has(gained):
        return table
    also = ", and no longer Fresh" if sheet.has(Condition.FRESH) else ""
    table = table.with_sheet(character, sheet.gaining(gained))
    return table.say(f"{table.name(character)} is {gained}{also}.", about=[character])


@recorded("relieve", _reads)
def relieve(table: Table, character: Who, condition: Annotated[str, one_of(*Condition)]) -> Table:
    table = table.with_sheet(character, table.sheet(character).losing(Condition(condition)))
    return table.say(f"{table.name(character)} is no longer {condition}.", about=[character])
