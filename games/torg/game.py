"""Torg as the site sees it."""

from collections.abc import Iterable, Iterator, Mapping

from games.core import AnyTable, Game, Offer, Onlooker
from games.fields import Layout, Values
from games.refusal import Refusal
from games.torg import (
    care,
    house_rules,
    npc_sheets,
    possibilities,
    rounds,
    sheet_form,
    table_facts,
    turns,
    views,
)
from games.torg.action import counter, opening
from games.torg.action.procedure import Action
from games.torg.action.volley import Volley
from games.torg.blow import Blow
from games.torg.blows import changing, resisting
from games.torg.blows.several import SeveralBlows
from games.torg.blows.state import undone_in_one_line
from games.torg.drama import dealer, hand
from games.torg.drama.cards import Deck
from games.torg.drama.plea import Plea
from games.torg.drama.surplus import Surplus
from games.torg.drama.trade import Trade
from games.torg.old_lines import WORDINGS
from games.torg.pool_record import MOST_POSSIBILITIES
from games.torg.pregens import PREGENS
from games.torg.settings import Settings
from games.torg.sheet import Sheet
from games.torg.skills import ATTRIBUTES
from games.torg.table import Party, Torg
from games.torg.task import rulings as task_rulings
from games.torg.task import steps as task_steps


class TorgGame(Game[Sheet, Party, Deck, Settings]):
    key = "torg"
    name = "Torg"
    blurb = "Cinematic war across invading realities: an open-ended d20, possibilities and cards."
    sheet_type = Sheet
    party_type = Party
    shared_type = Deck
    settings_type = Settings
    procedure_types = (Action, Volley, Blow, SeveralBlows, Plea, Trade, Surplus, turns.Turn)
    pregens = PREGENS
    orders = (*counter.ORDERS, resisting.ORDER)
    npc_number = "Value of every attribute and skill"
    sample_roll = "torg 12 dn10"
    has_squads = True
    npc_kit = npc_sheets.KIT
    old_wordings = WORDINGS
    unlogged_changes = (
        "Even a new round can, since shock, K and O fade with game time. "
        "To alter a blow, use “Change a blow” on the sheet."
    )

    def quick_npc(self, number: int) -> Sheet:
        attributes = dict.fromkeys(ATTRIBUTES, min(99, max(1, number)))
        return Sheet(stormer=False, possibilities=0, attributes=attributes, versatile=True)

    def sheet_fields(self, sheet: Sheet, *, npc: bool) -> Layout:
        return sheet_form.fields(sheet, npc=npc)

    def read_sheet(self, sheet: Sheet, values: Values) -> Sheet:
        return self.read_sheet_under(Settings(), sheet, values)

    def read_sheet_under(self, settings: Settings, sheet: Sheet, values: Values) -> Sheet:
        return sheet_form.read(sheet, values, settings.allowance)

    def copied(self, sheet: Sheet) -> Sheet:
        """Unhurt, in no scene, and with what the original has spent this session."""
        pool = min(MOST_POSSIBILITIES, sheet.possibilities + sheet.spent)
        blank = {name: getattr(Sheet(), name) for name in npc_sheets.OF_PLAY}
        return sheet.but(possibilities=pool, **blank)

    def equipped(self, sheet: Sheet, values: Values) -> Sheet:
        return npc_sheets.equipped(sheet, values)

    def following(self, member: Sheet, before: Sheet, after: Sheet) -> Sheet:
        return npc_sheets.following(member, before, after)

    def hurt(self, settings: Settings, sheet: Sheet) -> str:
        return npc_sheets.hurt(settings, sheet)

    def has_fallen(self, settings: Settings, sheet: Sheet) -> bool:
        return bool(sheet.helpless(settings))

    def has_in_scene(self, party: Party, npc: int) -> bool:
        return npc in party.cast

    def sheet_view(self, table: Torg, character: int) -> views.SheetView:
        return views.sheet_view(table, character)

    def facts(self, sheet: Sheet) -> Mapping[str, str]:
        return views.facts(sheet)

    def table_facts(self, table: Torg) -> Mapping[str, str]:
        return table_facts.labelled(table)

    def bearing_on_rolls(self, table: Torg, character: int) -> object:
        return table_facts.bearing_on_rolls(table, character)

    def offers(self, table: Torg) -> Iterator[Offer]:
        return self._offers(table, table.characters)

    def scene_offers(self, table: Torg) -> Iterator[Offer]:
        onstage = {*(who.id for who in table.heroes), *table.party.cast}
        return self._offers(table, [who for who in sorted(onstage) if who in table.characters])

    def offstage_offers(self, table: Torg, character: int) -> Iterator[Offer]:
        who = table.characters[character]
        if who.npc and character not in table.party.cast:
            yield from care.offers(table, who)

    def _offers(self, table: Torg, about: Iterable[int]) -> Iterator[Offer]:
        yield from task_steps.offers(table)
        yield from opening.offers(table)
        yield turns.round_offer(table)
        yield from task_rulings.offers(table)
        yield from rounds.offers(table)
        yield from changing.scene_offers(table)
        for number in about:
            yield from care.offers(table, table.characters[number])
        yield from house_rules.offers(table)
        if table.settings.drama_deck:
            yield from dealer.offers(table)
            for who in table.players:
                yield from hand.offers(table, who)

    def status(self, table: Torg, onlooker: Onlooker) -> views.Status:
        return views.status(table, onlooker)

    def moment(self, table: Torg) -> str:
        party = table.party
        return f"Round {party.round.number}" if party.round else f"Scene {party.scene}"

    def closing(self, table: Torg) -> Offer:
        return possibilities.closing(table)

    def void(self, table: Torg, entry: int) -> AnyTable:
        if entry in table.shared.draws:
            raise Refusal(
                "A draw from the Drama Deck cannot be voided: its card has been seen, and every "
                "later draw counts on it. You can change the round or award a card instead."
            )
        return undone_in_one_line(super().void(table, entry))
