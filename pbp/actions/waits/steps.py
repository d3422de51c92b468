"""Keeping the Wait rows of procedures in step with their offers."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import datetime

from games import core
from pbp.ledger import Act
from pbp.play.models import Procedure, Wait
from pbp.queries.awaited import awaited
from pbp.queries.cast import Cast
from pbp.threads.models import Thread

Step = tuple[core.AnyTable, Procedure, Thread]  # a procedure's row, its table and its thread


def _key(wait: Wait) -> tuple[int | None, int | None, str, str, datetime | None]:
    return wait.procedure_id, wait.seat_id, wait.who, wait.what, wait.deadline


def update(act: Act, cast: Cast, steps: Iterable[Step]) -> None:
    """A wait that still stands keeps its row, and so is announced and reminded of once."""
    rows, wanted = [], {}
    for table, row, thread in steps:
        rows.append(row.pk)
        offers = list(table.procedures[row.number].offers(table)) if row.open else []
        for wait in awaited(cast, offers, thread, overdue=row.overdue):
            wait.campaign, wait.thread_id = act.campaign, row.thread_id
            wait.procedure, wait.deadline = row, row.deadline
            wanted[_key(wait)] = wait
    standing = Wait.objects.filter(procedure__in=rows)
    if over := [wait.pk for wait in standing if wanted.pop(_key(wait), None) is None]:
        Wait.objects.filter(pk__in=over).delete()
    Wait.objects.bulk_create(wanted.values())
