"""A cast's characters as the rules see them. A sheet is validated once, and only if it is read."""

from __future__ import annotations

import json
from functools import cached_property, lru_cache, partial
from typing import Any

from games import core
from games.roster import Listing
from pbp.characters.models import Character
from pbp.queries.character_rows import CharacterRows

Piece = core.Character[Any]
_ACTIVE = Character.Status.ACTIVE.value


class Npc(core.Character[Any]):
    """Its `sheet` may be given as a `partial`, which is called when the sheet is first read."""

    __slots__ = ("_sheet",)
    _sheet: Any

    @property
    def sheet(self) -> Any:
        if type(self._sheet) is partial:
            object.__setattr__(self, "_sheet", self._sheet())
        return self._sheet

    @sheet.setter
    def sheet(self, sheet: Any) -> None:
        object.__setattr__(self, "_sheet", sheet)


@lru_cache(maxsize=64)
def _orders(text: str) -> frozenset[str]:
    return frozenset(json.loads(text))


def _read(shape: type[core.Stored], text: str) -> core.Stored:
    return shape.model_validate(json.loads(text))


class Pieces:
    """What all the scenes of one cast share: the `Source` of their rosters."""

    def __init__(self, game: core.AnyGame, characters: CharacterRows) -> None:
        self._type, self._characters = game.sheet_type, characters
        self.ids = characters.rows.keys()
        self._sheets: dict[int, tuple[object, core.Stored]] = {}
        self.heroes: dict[tuple[int, bool, bool], tuple[object, Piece]] = {}  # see `Scene`
        self._loaded: dict[int, Piece] = {}

    def sheet(self, who: Character) -> core.Stored:
        return self._validated(who.number, who.sheet)

    def _validated(self, number: int, data: object) -> core.Stored:
        """Saving a sheet gives its model a new dict, which is then read afresh."""
        known = self._sheets.get(number)
        if known is None or known[0] is not data:
            known = self._sheets[number] = data, self._type.model_validate(data)
        return known[1]

    def from_model(self, who: Character) -> Piece:
        """One of the GMs' that has a model, which may have changed since it was loaded."""
        return Npc(
            who.number,
            who.name,
            partial(self._validated, who.number, who.sheet),
            npc=True,
            present=who.status == _ACTIVE,
            orders=frozenset(who.orders),
            squad=who.squad,
        )

    @cached_property
    def in_play(self) -> dict[int, Listing]:
        return {
            who.number: (who.number, who.name, who.squad)
            for who in self._characters.rows.values()
            if who.npc and who.status == _ACTIVE
        }

    def npc(self, number: int) -> Piece:
        """As it was loaded."""
        if number not in self._loaded:
            row = self._characters.rows[number]
            self._loaded[number] = Npc(
                number,
                row.name,
                partial(_read, self._type, row.sheet),
                npc=True,
                present=row.status == _ACTIVE,
                orders=_orders(row.orders),
                squad=row.squad,
            )
        return self._loaded[number]
