"""A table's characters. A campaign can have far more NPCs than any one move or page looks at."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from operator import is_not
from typing import Any, Generic, Protocol, TypeVar

MOST_IN_PARTY = 50  # player characters in play: each may have a say in every open test

SheetT = TypeVar("SheetT")
T = TypeVar("T")
Listing = tuple[int, str, str]  # an NPC's id, name and squad


@dataclass(frozen=True, slots=True)
class Character(Generic[SheetT]):
    id: int
    name: str
    sheet: SheetT
    npc: bool = False  # played by the GM, and its numbers are hidden
    present: bool = True  # in this party and able to read this scene
    away: bool = False  # its player is away, so nothing optional waits for them
    orders: frozenset[str] = frozenset()
    aside: bool = False  # in this party, but unable to read this scene
    unplayed: bool = False  # it has no player, so it counts as away and the GM makes its choices
    squad: str = ""  # the name of an NPC's squad, whose members share a sheet but not its damage


Characters = Mapping[int, Character[SheetT]]


class Source(Protocol):
    """Where a roster gets the NPCs that it does not have at hand."""

    @property
    def ids(self) -> Collection[int]:
        """Of all the characters, in order."""

    @property
    def in_play(self) -> Mapping[int, Listing]: ...

    def npc(self, number: int, /) -> Character[Any]:
        """The same object each time, so that a change shows as another object."""


class Roster(Mapping[int, Character[SheetT]]):
    """Reads as a dict would. All who are not NPCs are `at_hand`, in order."""

    __slots__ = ("at_hand", "source", "worked_out")

    def __init__(self, at_hand: dict[int, Character[SheetT]], source: Source) -> None:
        self.at_hand, self.source = at_hand, source
        self.worked_out: dict[object, tuple[tuple[object, ...], Any]] = {}

    def __getitem__(self, number: int) -> Character[SheetT]:
        return self.at_hand.get(number) or self.source.npc(number)

    def __iter__(self) -> Iterator[int]:
        return iter(self.source.ids)

    def __len__(self) -> int:
        return len(self.source.ids)

    def __contains__(self, number: object) -> bool:
        return number in self.source.ids

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Mapping):
            return NotImplemented
        return len(self) == len(other) and all(
            number in other and self[number] == other[number] for number in changed(self, other)
        )

    def __repr__(self) -> str:
        return repr(dict(self))


def once(everyone: Characters[Any], key: object, make: Callable[[], T], *inputs: object) -> T:
    """For what each of many open tests asks about everyone. `inputs` are all else that it reads."""
    if not isinstance(everyone, Roster):
        return make()
    known = everyone.worked_out.get(key)
    if known is None or any(map(is_not, known[0], inputs)):
        known = everyone.worked_out[key] = inputs, make()
    made: T = known[1]
    return made


def heroes(everyone: Characters[SheetT]) -> list[Character[SheetT]]:
    some = everyone.at_hand if type(everyone) is Roster else everyone
    return [who for who in some.values() if not who.npc]


def listed(everyone: Characters[SheetT]) -> list[Listing]:
    if not isinstance(everyone, Roster):
        return [(w.id, w.name, w.squad) for w in everyone.values() if w.npc and w.present]
    at_hand = everyone.at_hand
    rest = [each for number, each in everyone.source.in_play.items() if number not in at_hand]
    return sorted(rest + listed(at_hand))


def having(everyone: Characters[SheetT], number: int, who: Character[SheetT]) -> Characters[SheetT]:
    if isinstance(everyone, Roster):
        return Roster({**everyone.at_hand, number: who}, everyone.source)
    return {**everyone, number: who}


def changed(after: Characters[SheetT], before: Characters[SheetT]) -> list[int]:
    ids: Collection[int] = after
    if isinstance(after, Roster) and isinstance(before, Roster) and after.source is before.source:
        ids = sorted(after.at_hand.keys() | before.at_hand.keys())
    return [number for number in ids if after[number] is not before.get(number)]
