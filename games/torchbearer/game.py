"""Torchbearer, as the site meets it."""

from collections.abc import Iterator, Mapping

from games.core import Game, Offer, Onlooker, Procedure
from games.fields import Layout, Values
from games.torchbearer import (
    awards,
    camp,
    grind,
    levels,
    lifestyle,
    light,
    ordinary,
    pile,
    regaining,
    session,
    sheet_form,
    spells,
    tallies,
    things,
    views,
)
from games.torchbearer.conditions import Condition
from games.torchbearer.conflict import procedure as conflict
from games.torchbearer.death import Death
from games.torchbearer.old_lines import WORDINGS
from games.torchbearer.pregens import PREGENS
from games.torchbearer.sheet import Rating, Sheet, rated
from games.torchbearer.skills import NATURE
from games.torchbearer.state import ORDERS, Party, Phase, Settings, Shared, Table


class Torchbearer(Game[Sheet, Party, Shared, Settings]):
    key = "torchbearer"
    name = "Torchbearer"
    blurb = "Desperate delving by failing light, with pools of six-sided dice."
    sheet_type = Sheet
    party_type = Party
    shared_type = Shared
    settings_type = Settings
    procedure_types = (ordinary.OpenTest, conflict.Conflict, Death)
    pregens = PREGENS
    orders = ORDERS
    npc_number = "Nature"
    sample_roll = "4D Ob2"
    old_wordings = WORDINGS
    tallies = tallies.FIELDS

    def quick_npc(self, number: int) -> Sheet:
        return Sheet(ratings=rated({NATURE: max(1, min(number, sheet_form.HIGHEST_NPC))}))

    def sheet_fields(self, sheet: Sheet, *, npc: bool) -> Layout:
        return sheet_form.fields(sheet, npc=npc)

    def read_sheet(self, sheet: Sheet, values: Values) -> Sheet:
        return sheet_form.read(sheet, values)

    def sheet_view(self, table: Table, character: int) -> views.SheetView:
        return views.sheet_view(table, character)

    def facts(self, sheet: Sheet) -> Mapping[str, str]:
        return views.facts(sheet)

    def table_facts(self, table: Table) -> Mapping[str, str]:
        return views.table_facts(table)

    def bearing_on_rolls(self, table: Table, character: int) -> object:
        """The phase sets a roll's price, and the house rule a trait's. No light or turn counts."""
        who, party = table.characters[character], table.party
        if who.npc:
            return None
        return party.phase, party.stint, table.settings.by_the_book and bool(who.sheet.traits)

    def copied(self, sheet: Sheet) -> Sheet:
        unmarked = {name: Rating(value=r.value, base=r.base) for name, r in sheet.ratings.items()}
        sheet = sheet.but(ratings=unmarked, spent_fate=0, spent_persona=0, rested=(), prologue=0)
        return sheet.with_traits_ready().but(conditions=(), tried=(), bill=(), taxed=0, checks=0)

    def hurt(self, settings: Settings, sheet: Sheet) -> str:
        return ", ".join(each for each in sheet.conditions if each != Condition.FRESH)

    def has_fallen(self, settings: Settings, sheet: Sheet) -> bool:
        return sheet.has(Condition.DEAD)

    def tallied(self, procedure: Procedure) -> Mapping[tuple[int, str], int]:
        return tallies.of(procedure)

    def offers(self, table: Table) -> Iterator[Offer]:
        yield from ordinary.offers(table)
        yield conflict.offer(table)
        for part in (
            grind,
            light,
            camp,
            spells,
            levels,
            regaining,
            awards,
            lifestyle,
            pile,
            things,
        ):
            yield from part.offers(table)

    def status(self, table: Table, onlooker: Onlooker) -> views.Status:
        return views.status(table, onlooker)

    def moment(self, table: Table) -> str:
        party = table.party
        return f"Turn {party.turn}" if party.phase is Phase.ADVENTURE else party.phase.capitalize()

    def closing(self, table: Table) -> Offer:
        return session.closing(table)
