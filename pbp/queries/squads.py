"""Squads: NPC rows that share a name and a sheet, and that the GM handles as one."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from pbp.characters.models import Character


@dataclass
class Entry:
    """One row of a list of characters: a squad, or someone on their own."""

    members: list[Character]

    @property
    def first(self) -> Character:
        return self.members[0]

    @property
    def name(self) -> str:
        return self.first.squad or self.first.name

    @property
    def label(self) -> str:
        return f"{self.name} ×{len(self.members)}" if self.first.squad else self.name


def entries(characters: Iterable[Character]) -> list[Entry]:
    """In the order given, without those who were cut from a squad's head count."""
    found: dict[str | int, Entry] = {}
    for who in characters:
        if not who.cut:
            found.setdefault(who.squad or who.number, Entry([])).members.append(who)
    for entry in found.values():
        entry.members.sort(key=lambda who: who.number)
    return list(found.values())


def rows_of(character: Character) -> list[Character]:
    """Everyone who shares its sheet, cut or not. Among them is the very object that was given."""
    if not character.squad:
        return [character]
    rows = Character.objects.filter(campaign=character.campaign_id, squad=character.squad)
    return [character if who == character else who for who in rows.order_by("number")]


def entry_of(character: Character) -> Entry:
    return Entry([who for who in rows_of(character) if not who.cut] or [character])


def name_in(squad: str, member: Character) -> str:
    """What a member is called once its squad has this name. It keeps its number."""
    return f"{squad} {member.name.rpartition(' ')[2][:9]}"
