"""A turn order as it is stored: who is in it, and who has moved this round."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Literal

from games.core import Character
from games.custom.sheet import Sheet
from games.custom.state import Custom
from games.frozen import Frozen
from games.references import Who
from games.results import Role
from games.words import listed

MOST_ENTRANTS = 100
THE_PARTY = "the party"


class Entrant(Frozen):
    """Whoever takes one turn: a character, a squad, or a name with no sheet."""

    id: int
    members: tuple[Who, ...] = ()
    name: str = ""  # if it has no members
    party: bool = False  # on the party's side
    total: int | None = None  # its initiative
    secret: bool = False  # a hidden number went into that
    entry: int | None = None  # of the roll log

    def here(self, table: Custom) -> list[Character[Sheet]]:
        """Its members but for those who are retired, in another party or out of the thread."""
        return [who for who in map(table.characters.__getitem__, self.members) if who.present]

    def in_play(self, table: Custom) -> bool:
        return not self.members or bool(self.here(table))

    def can_move(self, table: Custom) -> bool:
        return not self.members or any(not who.away for who in self.here(table))

    def hero(self, table: Custom) -> int | None:
        """None if the GM plays it."""
        return next((who for who in self.members[:1] if not table.characters[who].npc), None)

    def called(self, table: Custom) -> str:
        if not self.members:
            return self.name
        first, *others = self.here(table) or [table.characters[self.members[0]]]
        return f"{first.squad or first.name} ×{len(others) + 1}" if others else first.name

    def named(self, table: Custom) -> list[int]:
        """The character whose own name `called` gives, if any."""
        here = self.here(table) or [table.characters[who] for who in self.members[:1]]
        return [here[0].id] if len(here) == 1 or (here and not here[0].squad) else []


class Order(Frozen):
    entrants: tuple[Entrant, ...] = ()  # by side, each side's are together
    entered: int = 0  # how many there have ever been, so that no id is used twice
    by_side: bool = False
    rolled: Literal["never", "once", "each_round"] = "never"
    round: int = 1
    moved: tuple[int, ...] = ()  # this round, the latest last
    earlier: tuple[int, ...] = ()  # the same for the last round, for going back
    played: bool = False  # a person has ended a turn this round, and not only the deadline
    unsettled: Literal["", "unset", "voided"] = ""  # why the GM must say what the order is
    recalled: int | None = None  # the GM went back to them, so they move next, wherever they stand
    restarts: int = 0  # each gives whoever is up their full time again

    @property
    def up(self) -> list[Entrant]:
        """Those whose turn it is. There are none at the end of a round."""
        left = [] if self.unsettled else [e for e in self.entrants if e.id not in self.moved]
        first = [each for each in left if each.id == self.recalled] or left[:1]
        return [each for each in left if each.party == first[0].party] if self.by_side else first

    def in_play(self, table: Custom) -> list[Entrant]:
        return [each for each in self.entrants if each.in_play(table)]

    def having_moved(self, entrants: Iterable[Entrant]) -> Order:
        return self.but(moved=(*self.moved, *(each.id for each in entrants)))

    def ended_by_hand(self, entrants: Iterable[Entrant]) -> Order:
        return self.having_moved(entrants).but(played=True)

    def next_round(self) -> Order:
        fresh = self.but(moved=(), played=False, recalled=None)
        return fresh.but(round=self.round + 1, earlier=self.moved)

    def restarted(self) -> Order:
        return self.but(restarts=self.restarts + 1)

    def with_first(self, *, party: bool) -> Order:
        return self.but(entrants=tuple(sorted(self.entrants, key=lambda e: e.party != party)))

    def back(self, table: Custom) -> Order | None:
        """As it was before the last turn that was not skipped, if there was one."""
        able = {each.id: each for each in self.entrants if each.can_move(table)}
        order = self
        if able.keys().isdisjoint(self.moved):
            if self.round == 1 or not able:
                return None
            unknown = (each.id for each in self.entrants if each.id not in self.earlier)
            order = self.but(round=self.round - 1, moved=(*unknown, *self.earlier), earlier=())
        at = max(at for at, each in enumerate(order.moved) if each in able)
        last, moved = able[order.moved[at]], order.moved[:at]
        if self.by_side and not last.hero(table):  # the GM moves for a side all at once
            side = {e.id for e in self.entrants if e.party == last.party and not e.hero(table)}
            moved = tuple(each for each in moved if each not in side)
        return order.but(moved=moved, recalled=last.id).restarted()

    def whose(self, table: Custom) -> str:
        """Such as "Brisa", "the party" or "Ogre and 3 others"."""
        up = [each for each in self.up if each.in_play(table)]
        return THE_PARTY if self.by_side and up and up[0].party else briefly(table, up)

    def told(self, table: Custom) -> tuple[str, list[int]]:
        """The order as a sentence, and the characters whom it names."""
        entrants = self.in_play(table)
        if not self.by_side:
            words = ", ".join(each.called(table) for each in entrants)
            return f"The order: {words or 'nobody'}.", named(table, entrants)
        sides = [
            THE_PARTY if party else names(table, [e for e in entrants if not e.party])
            for party in dict.fromkeys(each.party for each in entrants)
        ]
        others = (each for each in entrants if not each.party)
        return f"The order: {', then '.join(sides) or 'nobody'}.", named(table, others)


def names(table: Custom, entrants: Iterable[Entrant]) -> str:
    return listed(each.called(table) for each in entrants)


def briefly(table: Custom, entrants: list[Entrant]) -> str:
    if len(entrants) > 2:
        return f"{entrants[0].called(table)} and {len(entrants) - 1} others"
    return names(table, entrants)


def named(table: Custom, entrants: Iterable[Entrant]) -> list[int]:
    return [who for each in entrants for who in each.named(table)]


def possessive(name: str) -> str:
    return f"{name}’" if name.endswith("s") else f"{name}’s"


def turn_of(name: str) -> str:
    return f"{possessive(name)} turn"


def say_of(table: Custom, entrants: list[Entrant], sentence: str, role: Role = Role.STEP) -> Custom:
    """`sentence` has `{}` where their names go."""
    text = sentence.format(names(table, entrants))
    return table.say(text, about=named(table, entrants), role=role)


def say_order(table: Custom, order: Order, lead: str, role: Role = Role.NEWS) -> Custom:
    text, about = order.told(table)
    return table.say(f"{lead} {text}", about=about, role=role)


def npcs(table: Custom, order: Order) -> Iterator[int]:
    return (who for each in order.entrants if not each.hero(table) for who in each.members)
