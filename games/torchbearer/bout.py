"""One roll-off, against an Ob or versus. A test holds one; a conflict holds one after another."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Self

from games.core import Frozen, Procedure
from games.references import one_of
from games.torchbearer.attempt import Attempt, Use, hits
from games.torchbearer.outcome import Outcome, judge, judge_versus
from games.torchbearer.state import Character, Table


class Bout(Frozen):
    attempts: tuple[Attempt, ...] = ()
    versus: bool = False
    # Who spends first in a versus: the one behind when the dice fell.
    first: Annotated[int | None, one_of(None, 0, 1)] = None
    tie_stands: bool = False

    def with_attempt(self, index: int, attempt: Attempt) -> Self:
        return self.but(attempts=(*self.attempts[:index], attempt, *self.attempts[index + 1 :]))

    def owes_gift(self, index: int) -> bool:
        offered = self.versus and self.attempts[1 - index].picks.use is Use.OPPONENT
        return offered and not self.attempts[index].gifted

    @property
    def begun(self) -> bool:
        return any(attempt.pool for attempt in self.attempts)

    @property
    def rolled(self) -> bool:
        return all(a.rolled and not self.owes_gift(i) for i, a in enumerate(self.attempts))

    def may_spend(self, index: int) -> bool:
        """It is that side's moment to spend or stand."""
        attempt = self.attempts[index]
        if attempt.stood or not attempt.rolled:
            return False
        if not self.versus:
            return True
        return self.first is not None and (self.first == index or self.attempts[self.first].stood)

    def outcome(self, index: int) -> Outcome | None:
        """As things stand, once there is something to compare."""
        mine = self.attempts[index]
        if not self.versus:
            return judge(mine.score, mine.ob) if mine.rolled and mine.ob is not None else None
        if not self.rolled:
            return None
        theirs = self.attempts[1 - index]
        outcome = judge_versus(mine.score, theirs.score)
        if not outcome.tied:
            return outcome
        rounds = zip(mine.tiebreakers, theirs.tiebreakers, strict=False)
        margin = bool(theirs.conceded) - bool(mine.conceded)
        margin = margin or next((hits(a) - hits(b) for a, b in rounds if hits(a) != hits(b)), 0)
        return Outcome(outcome.successes, margin, tied=not margin)

    @property
    def outcomes(self) -> list[Outcome]:
        return [found for index in range(len(self.attempts)) if (found := self.outcome(index))]

    @property
    def standing(self) -> bool:
        return self.rolled and all(attempt.stood for attempt in self.attempts)

    @property
    def tied(self) -> bool:
        return self.standing and not self.tie_stands and any(o.tied for o in self.outcomes)

    @property
    def decided(self) -> bool:
        return self.standing and len(self.outcomes) == len(self.attempts) and not self.tied

    @property
    def entries(self) -> list[int]:
        return [entry for attempt in self.attempts for entry in attempt.entries]

    @property
    def lights_lit(self) -> int | None:
        """The party's count when the last side rolled."""
        return max((a.lights_lit for a in self.attempts if a.lights_lit is not None), default=None)

    @property
    def stage(self) -> str:
        spenders = [str(index) for index in range(len(self.attempts)) if self.may_spend(index)]
        if spenders:
            return "spend " + " ".join(spenders)
        if self.tied:
            return f"tie {min(len(attempt.tiebreakers) for attempt in self.attempts)}"
        return "help" if any(attempt.asked for attempt in self.attempts) else "roll"


class Rolling(Procedure):
    """A procedure that has dice on the table."""

    bout: Bout = Bout()

    def sides(self, table: Table) -> Iterator[Side]:
        return (Side(table, self, index) for index in range(len(self.bout.attempts)))

    def involved(self) -> frozenset[int]:
        rollers = {attempt.who for attempt in self.bout.attempts if attempt.who is not None}
        helpers = {way.helper for attempt in self.bout.attempts for way in attempt.helps}
        return frozenset(rollers | helpers)

    def reopen(self, table: Table) -> tuple[Table, Self]:
        """Take back whatever followed from the bout's result, since that is about to change."""
        return table, self

    def now(self, table: Table) -> Self:
        """This procedure as it stands on a later table."""
        found = table.procedures[self.id]
        assert isinstance(found, type(self))
        return found


@dataclass(frozen=True, slots=True)
class Side:
    """An attempt, with all that a move needs to read and replace it."""

    table: Table
    owner: Rolling
    index: int = 0

    @property
    def bout(self) -> Bout:
        return self.owner.bout

    @property
    def attempt(self) -> Attempt:
        return self.bout.attempts[self.index]

    @property
    def who(self) -> Character:
        return self.table.characters[self.attempt.roller]

    @property
    def name(self) -> str:
        return "Whoever volunteers" if self.attempt.who is None else self.who.name

    @property
    def npc(self) -> bool:
        return self.attempt.who is not None and self.who.npc

    @property
    def lenders(self) -> tuple[str, ...]:
        """Whose dice are in the pool. Halving can leave fewer dice than helpers."""
        pool = self.attempt.pool
        return tuple(map(self.table.name, pool.helpers[: pool.dice])) if pool else ()

    @property
    def opponent(self) -> Side | None:
        return Side(self.table, self.owner, 1 - self.index) if self.bout.versus else None

    def but(self, table: Table | None = None, /, **changes: object) -> Side:
        """With changes to the attempt, written to the table."""
        bout = self.bout.with_attempt(self.index, self.attempt.but(**changes))
        owner = self.owner.but(bout=bout)
        return Side((table or self.table).with_procedure(owner), owner, self.index)
