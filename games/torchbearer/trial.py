"""A test in progress, against an Ob or versus: its state, its result and its end."""

from __future__ import annotations

from abc import ABC
from typing import Self

from games.torchbearer import grind, referee, rewind
from games.torchbearer.attempt import Attempt
from games.torchbearer.bout import Rolling, Side
from games.torchbearer.receipts import Receipt, receipt, refund
from games.torchbearer.state import Table, relieve


class Trial(Rolling, ABC):
    stakes: str = ""
    group: int | None = None  # tests called together share one turn
    holds_turn: bool = True  # one test of a group holds it, and hands it on while others are open
    turn_due: int | None = None  # the stint in which a finished test of the group earned the turn
    turn_taken: int | None = None  # the stint in which this test ended a turn
    judged: Receipt | None = None  # marks, tax and recovery
    reviewed: bool = False  # the GM has seen the roll, and let its trait stand
    ruled: Receipt | None = None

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
        due, paid = self.turn_due, self.lead.paid
        if paid and not self.lead.free:
            due = paid.stint
        return self.but(ruled=ruled)._close(table, due)

    def cancel(self, table: Table) -> Table:
        table, test = self.reopen(table.say("The GM cancels the test."))
        table, bout = rewind.unroll(table, test.bout)
        return test.but(bout=bout)._close(table, self.turn_due)

    def _close(self, table: Table, due: int | None) -> Table:
        closed = self.but(done=True)
        heir = next(iter(self._companions(table)), None)
        if heir:
            heir = heir.but(
                holds_turn=heir.holds_turn or self.holds_turn,
                turn_due=heir.turn_due if due is None else due,
            )
            return table.with_procedure(heir).with_procedure(closed.but(holds_turn=False))
        if self.holds_turn:
            table, taken = grind.end_turn(table, due)
            closed = closed.but(turn_taken=taken)
        return table.with_procedure(closed)

    def _companions(self, table: Table) -> list[Trial]:
        return [
            other
            for other in table.procedures.values()
            if isinstance(other, Trial) and self.group is not None and other.group == self.group
            if other.id != self.id and not other.done
        ]

    def reopen(self, table: Table) -> tuple[Table, Self]:
        table = grind.undo_turn(table, self.turn_taken)
        table = refund(refund(table, self.ruled), self.judged)
        return table, self.but(done=False, judged=None, ruled=None, reviewed=False, turn_taken=None)

    def void(self, table: Table, entry: int) -> Table:
        if entry not in self.bout.entries:
            return table
        table, test = self.reopen(table)
        table, bout = rewind.void(table, test.bout, entry)
        return table.with_procedure(test.but(bout=bout))
