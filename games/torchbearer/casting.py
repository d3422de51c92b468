"""Bringing a spell to a test, which uses it up."""

from games.fields import Option
from games.references import Who
from games.refusal import Refusal
from games.results import Role
from games.torchbearer.bout import Side
from games.torchbearer.deeds import recorded
from games.torchbearer.sheet import Sheet, Spell
from games.torchbearer.state import Table


def option(sheet: Sheet, spell: Spell) -> Option:
    blocked = "" if spell.name in sheet.prepared else f"{spell.name} is not prepared."
    return Option(spell.name, f"{spell.name} ({spell.skill})", blocked)


def options(side: Side) -> list[Option]:
    """The spells of the skill that is being tested."""
    sheet, terms = side.who.sheet, side.attempt.terms
    spells = () if terms.recovers else sheet.spells
    return [option(sheet, spell) for spell in spells if spell.skill == terms.skill]


def cast(table: Table, character: int, spell: str) -> Table:
    if spell not in table.sheet(character).prepared:
        raise Refusal(f"{spell} is not prepared.", "spell")
    line = f"{table.name(character)} casts a spell, which is used up: {spell}."
    return _use_up(table, character, spell).say(line, about=[character], role=Role.STEP)


@recorded("cast", lambda table, character, spell: [f"{character}.prepared"])
def _use_up(table: Table, character: Who, spell: str) -> Table:
    sheet = table.sheet(character)
    return table.with_sheet(character, sheet.with_prepared({*sheet.prepared} - {spell}))
