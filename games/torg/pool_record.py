"""How a pool of possibilities came to its size, so that it can be worked out without one step."""

from __future__ import annotations

from games.core import Frozen

MOST_POSSIBILITIES = 999
MOST_STEPS = 60  # pools that carry over are never refilled, so their record would never end


class PoolStep(Frozen):
    change: int = 0
    at_least: int = 0  # a close's refill
    exactly: int | None = None  # the GM's number, or an edit of the sheet
    spent_on: tuple[int, int] | None = None  # a procedure, and the session
    plea: int | None = None  # the Glory card that awarded it

    def applied(self, pool: int) -> int:
        if self.exactly is not None:
            return self.exactly
        return max(self.at_least, min(MOST_POSSIBILITIES, pool + self.change))


class PoolRecord(Frozen):
    """Empty unless taking back some spend or award would make a difference."""

    start: int = 0
    steps: dict[int, PoolStep] = {}
    cut_short: bool = False  # its oldest steps have been folded into `start`

    def replayed(self) -> int:
        pool = self.start
        for key in sorted(self.steps):
            pool = self.steps[key].applied(pool)
        return pool

    def brought_to(self, pool: int) -> PoolRecord:
        """With whatever has changed behind its back."""
        if not self.steps:
            return PoolRecord(start=pool)
        return self if self.replayed() == pool else self.adding(PoolStep(exactly=pool))

    def adding(self, step: PoolStep) -> PoolRecord:
        record = self.but(steps={**self.steps, max(self.steps, default=0) + 1: step})
        if len(record.steps) <= MOST_STEPS:
            return record
        oldest = min(self.steps)
        start = self.steps[oldest].applied(self.start)
        return record.without(oldest).but(start=start, cut_short=True)

    def spend(self, procedure: int, session: int) -> int | None:
        found = (key for key, step in self.steps.items() if step.spent_on == (procedure, session))
        return max(found, default=None)

    def award(self, plea: int) -> int | None:
        return next((key for key, step in self.steps.items() if step.plea == plea), None)

    def without(self, key: int) -> PoolRecord:
        return self.but(steps={n: step for n, step in self.steps.items() if n != key})

    def to_keep(self) -> PoolRecord:
        unspent = self.but(steps={n: step for n, step in self.steps.items() if not step.spent_on})
        unearned = self.but(steps={n: step for n, step in self.steps.items() if step.plea is None})
        if self.cut_short:  # a step in `start` may be taken back too
            unspent, unearned = unspent.but(start=MOST_POSSIBILITIES), unearned.but(start=0)
        # These are the most and the least that any voids could leave.
        return PoolRecord() if unspent.replayed() == unearned.replayed() else self
