"""The order in which conditions are recovered."""

from typing import Annotated

from games.references import Who, one_of
from games.refusal import Refusal
from games.torchbearer.conditions import HARDSHIPS, Condition
from games.torchbearer.deeds import recorded
from games.torchbearer.state import Phase, Table


def forbidden(table: Table, character: int, condition: Condition) -> str:
    sheet, name = table.sheet(character), table.name(character)
    if table.party.phase is Phase.ADVENTURE:
        return "Recovery takes a camp or a town."
    if not sheet.has(condition):
        return f"{name} is not {condition}."
    if condition in sheet.tried:
        return f"{name} has had the one attempt at {condition} in this {table.party.phase}."
    for earlier in HARDSHIPS[: HARDSHIPS.index(condition)]:
        either_order = earlier is Condition.INJURED
        if sheet.has(earlier) and earlier not in sheet.tried and not either_order:
            return f"Recovery goes in order, and {earlier} comes first."
    return ""


def attempt(table: Table, character: int, condition: Condition) -> Table:
    if reason := forbidden(table, character, condition):
        raise Refusal(reason)
    return _tried(table, character, condition)


@recorded("try", lambda table, who, _: ["phase", f"{who}.conditions", f"{who}.tried"])
def _tried(table: Table, character: Who, name: Annotated[str, one_of(*Condition)]) -> Table:
    sheet, condition = table.sheet(character), Condition(name)
    if forbidden(table, character, condition):
        return table
    return table.with_sheet(character, sheet.but(tried=(*sheet.tried, condition)))
