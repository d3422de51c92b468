"""The custom game as the site sees it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, Self

from games.core import Offer, Onlooker
from games.custom import own_rolls, status, turns
from games.custom.design import Design
from games.custom.designer import SheetDesigner
from games.custom.open_test import OpenTest
from games.custom.sheet import Sheet
from games.custom.sheet_rules import SheetRules
from games.custom.state import Custom, Party, Shared


class CustomGame(SheetRules):
    key = "custom"
    name = "Any other game"
    blurb = "Design your own sheet, or play with none. The site calls tests and keeps the turns."
    sheet_type = Sheet
    party_type = Party
    shared_type = Shared
    settings_type = Design
    procedure_types = (OpenTest, turns.Turns)
    steps_name_folds = True

    def __init__(self, rules: Mapping[str, Any] | None = None) -> None:
        self._rules = rules or {}

    def under(self, rules: Mapping[str, Any]) -> Self:
        return type(self)(rules)

    @cached_property
    def design(self) -> Design:
        return Design.model_validate(self._rules)

    @property
    def designer(self) -> SheetDesigner:
        return SheetDesigner(self.design)

    @cached_property
    def sample_roll(self) -> str:  # type: ignore[override]
        return own_rolls.sample_roll(self.design)

    def offers(self, table: Custom) -> Iterator[Offer]:
        yield from self.scene_offers(table)
        for who in (*table.players, *table.npcs):
            yield from self.offstage_offers(table, who.id)

    def scene_offers(self, table: Custom) -> Iterator[Offer]:
        yield from own_rolls.offers(table)
        yield from turns.offers(table)

    def status(self, table: Custom, onlooker: Onlooker) -> object:
        return status.status(table, onlooker)

    def moment(self, table: Custom) -> str:
        return turns.moment(table)

    def has_in_scene(self, party: Party, npc: int) -> bool:
        return npc in party.cast

    def table_facts(self, table: Custom) -> Mapping[str, str]:
        return status.table_facts(table)

    def bearing_on_rolls(self, table: Custom, character: int) -> object:
        return table.settings
