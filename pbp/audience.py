"""Who may see a thing, as a string that a column can hold and a query can search.

EVERYONE is empty. Anything else lists seat numbers, and `g` for whoever is a GM now: ",3,7,g,".
"""

from collections.abc import Iterable, Sequence
from typing import Protocol

EVERYONE = ""
NOBODY = ","
GMS = ",g,"


def _joined(members: Iterable[str]) -> str:
    return "," + "".join(f"{member}," for member in sorted(set(members)))


def _members(audience: str) -> set[str]:
    return set(audience.split(",")) - {""}


def of(seats: Iterable[int], *, gms: bool = True) -> str:
    return _joined([*map(str, seats), *("g" if gms else "")])


def seats(audience: str) -> set[int]:
    return {int(member) for member in _members(audience) - {"g"}}


def both(first: str, second: str) -> str:
    if EVERYONE in (first, second):
        return first or second
    return _joined(_members(first) & _members(second))


def covers(outer: str, inner: str) -> bool:
    """Whether everyone in `inner` is in `outer` too."""
    return both(outer, inner) == inner


def any_of(audiences: Iterable[str]) -> str:
    audiences = list(audiences)
    return EVERYONE if EVERYONE in audiences else _joined(_members("".join(audiences)))


class _Part(Protocol):
    @property
    def audience(self) -> str: ...
    @property
    def html(self) -> str: ...


def seeing_a_change(old: Sequence[_Part], new: Sequence[_Part]) -> str:
    """Those to whom a text in these new parts reads differently."""

    def differs(mark: str) -> bool:
        before, after = (
            "".join(part.html for part in parts if not part.audience or mark in part.audience)
            for parts in (old, new)
        )
        return before != after

    if differs("no mark"):
        return EVERYONE
    named = seats("".join({part.audience for part in (*old, *new)}))
    changed = [seat for seat in named if differs(f",{seat},")]
    return of(changed, gms=bool(changed) or differs(GMS))
