"""A campaign's characters from one query, each made into a model only when it is asked for."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from functools import cached_property, partial
from typing import Any, NamedTuple

from django.db import DEFAULT_DB_ALIAS
from django.db.models import Field, IntegerField, QuerySet, TextField
from django.db.models.functions import Cast

from pbp.campaigns.models import Campaign
from pbp.characters.models import Character
from pbp.prepared import prepared


class Row(NamedTuple):
    """A character as stored, with its JSON as text and its flags as numbers."""

    number: int
    npc: int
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
    cut: int
    face: str
    shown_as: str
    languages: str


_JSON, _FLAGS = ("sheet", "orders", "languages"), ("npc", "cut")
# Read as the database has them, since converting each of thousands of values is most of the cost.
_RAW: dict[str, Field[Any, Any]] = {
    **dict.fromkeys(_JSON, TextField()),
    **dict.fromkeys(_FLAGS, IntegerField()),
}
_as_row = partial(tuple.__new__, Row)


@prepared
def _rows(campaign: Campaign) -> QuerySet[Any]:
    columns = (Cast(name, _RAW[name]) if name in _RAW else name for name in Row._fields)
    return Character.objects.filter(campaign=campaign).order_by("number").values_list(*columns)


class CharacterRows(Mapping[int, Character]):
    """By number. Going through the values makes every model: prefer `played` or `rows`."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        # As they were loaded, whatever has been done to their models since.
        self.rows = {row.number: row for row in map(_as_row, _rows(campaign))}
        self.made: dict[int, Character] = {}
        # All but the NPCs that are only the GMs'.
        self.played = [self[n] for n, row in self.rows.items() if row.seat_id or not row.npc]

    def __getitem__(self, number: int) -> Character:
        if number not in self.made:
            values = self.rows[number]._asdict()
            values["campaign_id"] = self._campaign.pk
            values |= {name: json.loads(values[name]) for name in _JSON}
            values |= {name: bool(values[name]) for name in _FLAGS}
            names = [field.attname for field in Character._meta.concrete_fields]
            who = Character.from_db(DEFAULT_DB_ALIAS, names, [values[name] for name in names])
            who.campaign = self._campaign
            self.made[number] = who
        return self.made[number]

    def __iter__(self) -> Iterator[int]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def __contains__(self, number: object) -> bool:
        return number in self.rows

    def of_squad(self, name: str) -> list[Character]:
        return [self[n] for n, row in self.rows.items() if row.squad == name] if name else []

    @cached_property
    def _numbers(self) -> dict[int, int]:
        return {row.id: number for number, row in self.rows.items()}

    def with_pk(self, pk: int | None) -> Character | None:
        number = self._numbers.get(pk) if pk else None
        return None if number is None else self[number]
