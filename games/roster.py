"""A table's characters, for a campaign with far more NPCs than any one move or page looks at."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from typing import TypeVar

Who = TypeVar("Who")


class Roster(Mapping[int, Who]):
    """Reads as a dict would. Those who are not `at_hand` are NPCs, made when first asked for.

    `make` gives the same object each time, so that a change shows as another object.
    """

    __slots__ = ("_ids", "_make", "at_hand")

    def __init__(
        self, ids: Collection[int], at_hand: dict[int, Who], make: Callable[[int], Who]
    ) -> None:
        self._ids, self.at_hand, self._make = ids, at_hand, make

    def __getitem__(self, number: int) -> Who:
        return self.at_hand.get(number) or self._make(number)

    def __iter__(self) -> Iterator[int]:
        return iter(self._ids)

    def __len__(self) -> int:
        return len(self._ids)

    def __contains__(self, number: object) -> bool:
        return number in self._ids

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Mapping):
            return NotImplemented
        return len(self) == len(other) and all(
            number in other and self[number] == other[number] for number in changed(self, other)
        )

    def __repr__(self) -> str:
        return repr(dict(self))

    def having(self, number: int, who: Who) -> Roster[Who]:
        return Roster(self._ids, {**self.at_hand, number: who}, self._make)

    def is_from(self, other: Roster[Who]) -> bool:
        """Whether both grew from one roster, and so differ only in those at hand."""
        return self._ids is other._ids and self._make == other._make


def changed(after: Mapping[int, Who], before: Mapping[int, Who]) -> list[int]:
    """The ids in `after` that stand for another object than they did."""
    ids: Collection[int] = after
    if isinstance(after, Roster) and isinstance(before, Roster) and after.is_from(before):
        ids = sorted(after.at_hand.keys() | before.at_hand.keys())
    return [number for number in ids if after[number] is not before.get(number)]
