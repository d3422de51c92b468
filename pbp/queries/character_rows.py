"""A campaign's characters from one query, each made into a model only when it is asked for."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from django.db import DEFAULT_DB_ALIAS
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from pbp.campaigns.models import Campaign
from pbp.characters.models import Character
from pbp.prepared import prepared


class Row(NamedTuple):
    """A character as stored, with its JSON still as text."""

    number: int
    npc: bool
    seat_id: int | None
    id: int
    name: str
    party_id: int
    status: str
    sheet: str
    version: int
    orders: str
    portrait: str
    squad: str
    cut: bool


_JSON = ("sheet", "orders")


@prepared
def _rows(campaign: Campaign) -> QuerySet[Any]:
    columns = (Cast(name, TextField()) if name in _JSON else name for name in Row._fields)
    return Character.objects.filter(campaign=campaign).order_by("number").values_list(*columns)


class CharacterRows(Mapping[int, Character]):
    """By number. Going through the values makes every model: prefer `played` or `rows`."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self._found = {values[0]: values for values in _rows(campaign)}
        self.made: dict[int, Character] = {}
        # All but the NPCs that are only the GMs'.
        self.played = [self[n] for n, values in self._found.items() if values[2] or not values[1]]

    def __getitem__(self, number: int) -> Character:
        if number not in self.made:
            values = self.row(number)._asdict() | {"campaign_id": self._campaign.pk}
            values |= {name: json.loads(values[name]) for name in _JSON}
            names = [field.attname for field in Character._meta.concrete_fields]
            who = Character.from_db(DEFAULT_DB_ALIAS, names, [values[name] for name in names])
            who.campaign = self._campaign
            self.made[number] = who
        return self.made[number]

    def __iter__(self) -> Iterator[int]:
        return iter(self._found)

    def __len__(self) -> int:
        return len(self._found)

    def __contains__(self, number: object) -> bool:
        return number in self._found

    def row(self, number: int) -> Row:
        """As it was loaded, whatever has been done to its model since."""
        return Row._make(self._found[number])

    @cached_property
    def rows(self) -> list[Row]:
        return list(map(Row._make, self._found.values()))

    def of_squad(self, name: str) -> list[Character]:
        return [self[row.number] for row in self.rows if row.squad == name] if name else []

    @cached_property
    def _numbers(self) -> dict[int, int]:
        return {values[3]: number for number, values in self._found.items()}

    def with_pk(self, pk: int | None) -> Character | None:
        number = self._numbers.get(pk) if pk else None
        return None if number is None else self[number]
