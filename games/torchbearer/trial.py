"""A test in progress, against an Ob or versus: its state, its result and its end."""

from __future__ import annotations

from abc import ABC
from typing import Self

from games.references import Who
from games.torchbearer import grind, referee, rewind
from games.torchbearer.afflictions import relieve
from games.torchbearer.attempt import Attempt
from games.torchbearer.bout import Rolling, Side
from games.torchbearer.receipts import Receipt, receipt
from games.torchbearer.state import Table


class Trial(Rolling, ABC):
    stakes: str = ""
    group: int | None = None  # tests called together share one turn
    holds_turn: bool = True  # one test of a group holds it, and hands it on while others are open
    turn_due: int | None = None  # the stint in which a finished test of the group earned the turn
    earned_by: tuple[int, ...] = ()  # the finished tests that earned it
    lights_lit: int | None = None  # the party's count when the last of those was rolled
    turn_taken: int | None = None  # the stint in which this test ended a turn
    judged: Receipt | None = None  # marks, tax and recovery
    reviewed: bool = False  # the GM has seen the roll, and let its trait stand
    ruled: Receipt | None = None
    opened_by: Who | None = None  # the character whose player made it, if the GM did not call it
    follows: int | None = None  # the test whose twist opened it

    @property
    def lead(self) -> Attempt:
        return self.bout.attempts[0]

    def failed(self, table: Table) -> Side | None:
        """The player's side that the GM must rule on, as the dice stand."""
        for side in self.sides(table):
            outcome = self.bout.outcome(side.index)
            if outcome and outcome.margin < 0 and not (side.npc or side.attempt.terms.recovers):
                return side
        return None

    def judge(self, table: Table) -> Table:
        before = table
        for side, outcome in zip(self.sides(table), self.bout.outcomes, strict=True):
            table = referee.announce(table, side, outcome)
            table = referee.mark_and_tax(table, side, outcome, referee.marked(side, outcome))
            if condition := side.attempt.terms.recovers:
                if outcome.passed:
                    table = relieve(table, side.who.id, condition)
                else:
                    table = table.say(f"{side.name} is still {condition}.", about=[side.who.id])
        return table.with_procedure(self.but(judged=receipt(before, table)))

    def finish(self, table: Table, ruled: Receipt | None = None) -> Table:
        test, paid = self.but(ruled=ruled), self.lead.paid
        if paid and not self.lead.free:
            test = test._owing(paid.stint, (self.id,), self.bout.lights_lit)
        return test._close(table)

    def cancel(self, table: Table) -> Table:
        table, test = self.reopen(table)
        table, bout = rewind.unroll(table, test.bout)
        return test.but(bout=bout)._close(table)

    def _owing(self, stint: int | None, tests: tuple[int, ...], lit: int | None) -> Self:
        return self.but(
            turn_due=self.turn_due if stint is None else stint,
            earned_by=tuple(sorted({*self.earned_by, *tests})),
            lights_lit=max((n for n in (self.lights_lit, lit) if n is not None), default=None),
        )

    def _not_owing_for(self, test: int) -> Self:
        others = tuple(each for each in self.earned_by if each != test)
        if others or not self.earned_by:
            return self.but(earned_by=others)
        return self.but(turn_due=None, earned_by=(), lights_lit=None)

    @property
    def _cause(self) -> int:
        """What its turn is known by."""
        return self.group or self.id

    def _close(self, table: Table) -> Table:
        closed = self.but(done=True, turn_due=None, earned_by=(), lights_lit=None)
        heir = next(iter(self._companions(table)), None)
        if heir:
            heir = heir._owing(self.turn_due, self.earned_by, self.lights_lit)
            heir = heir.but(holds_turn=heir.holds_turn or self.holds_turn)
            return table.with_procedure(heir).with_procedure(closed.but(holds_turn=False))
        if self.holds_turn:
            table, taken = grind.end_turn(
                table, self.turn_due, self._cause, self.earned_by, self.lights_lit
            )
            closed = closed.but(turn_taken=taken)
        return table.with_procedure(closed)

    def _companions(self, table: Table) -> list[Trial]:
        return [
            other
            for other in table.procedures.values()
            if isinstance(other, Trial) and self.group is not None and other.group == self.group
            if other.id != self.id and not other.done
        ]

    def _without_sequels(self, table: Table) -> Table:
        """The tests that its twist opened go with the twist, and so do theirs."""
        for number in sorted(table.procedures, reverse=True):
            sequel = table.procedures[number]
            if not isinstance(sequel, Trial) or sequel.follows != self.id:
                continue
            if sequel.bout.begun or not sequel.done:
                table = table.say("The test that its twist opened is cancelled.")
                table = sequel.but(follows=None).cancel(table)
        return table

    def reopen(self, table: Table) -> tuple[Table, Self]:
        table, test = self._without_sequels(table), self
        if turn := grind.taken_by(table, self._cause):  # perhaps by another of its group
            test = test._owing(turn.stint, turn.tests, None).but(holds_turn=True)
        # While one of its group is open, the group has no turn to give back.
        taken = None if self._companions(table) else self.turn_taken
        table = grind.undo_turn(table, self._cause, taken, self.ruled, self.judged)
        for other in self._companions(table):
            table = table.with_procedure(other._not_owing_for(self.id))
        test = test._not_owing_for(self.id)
        return table, test.but(done=False, judged=None, ruled=None, reviewed=False, turn_taken=None)

    def void(self, table: Table, entry: int) -> Table:
        if entry not in self.bout.entries:
            return table
        table, test = self.reopen(table)
        table, bout = rewind.void(table, test.bout, entry)
        return table.with_procedure(test.but(bout=bout))
