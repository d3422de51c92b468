"""Keeping the Wait rows of a procedure in step with its offers."""

from __future__ import annotations

from games import core
from pbp.ledger import Act
from pbp.play.models import Procedure
from pbp.queries.awaited import awaited
from pbp.queries.cast import Cast
from pbp.threads.models import Thread


def update(act: Act, cast: Cast, table: core.AnyTable, row: Procedure, thread: Thread) -> None:
    """A wait that still stands keeps its row, and so is announced and reminded of once."""
    offers = list(table.procedures[row.number].offers(table)) if row.open else []
    wanted = {
        (wait.seat_id, wait.who, wait.what, row.deadline): wait
        for wait in awaited(cast, offers, thread, overdue=row.overdue)
    }
    for wait in row.waits.all():
        if wanted.pop((wait.seat_id, wait.who, wait.what, wait.deadline), None) is None:
            wait.delete()
    for wait in wanted.values():
        wait.campaign, wait.thread_id = act.campaign, row.thread_id
        wait.procedure, wait.deadline = row, row.deadline
        wait.save()
