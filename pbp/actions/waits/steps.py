"""Keeping the Wait rows of procedures in step with their offers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from operator import attrgetter

from django.db.models import QuerySet

from games import core
from pbp.ledger import Act
from pbp.play.models import Procedure, Wait
from pbp.queries.awaited import awaited
from pbp.queries.cast import Cast
from pbp.threads.models import Thread

Step = tuple[core.AnyTable, Procedure, Thread]  # a procedure's row, its table and its thread
_KEY = ("procedure_id", "seat_id", "who", "what", "deadline")
_key = attrgetter(*_KEY)
_put_off = ContextVar("put_off", default=False)


@contextmanager
def put_off() -> Iterator[None]:
    """For several moves in one action, which must `record.refresh` after the last of them."""
    token = _put_off.set(True)
    try:
        yield
    finally:
        _put_off.reset(token)


def binding(act: Act) -> QuerySet[Wait]:
    """The steps that a character must stay for. A turn simply passes from one who has gone."""
    prompts = [each.kind for each in act.campaign.rulebook.procedure_types if each.only_prompts]
    steps = Wait.objects.filter(campaign=act.campaign, procedure__isnull=False)
    return steps.exclude(procedure__kind__in=prompts)


def update(act: Act, cast: Cast, steps: Iterable[Step]) -> None:
    """A wait that still stands keeps its row, and so is announced and reminded of once."""
    rows, wanted = [], {}
    for table, row, thread in steps:
        if row.open and _put_off.get():
            continue
        rows.append(row.pk)
        offers = list(table.procedures[row.number].offers(table)) if row.open else []
        for wait in awaited(cast, offers, thread, overdue=row.overdue):
            wait.campaign, wait.thread_id = act.campaign, row.thread_id
            wait.procedure, wait.deadline = row, row.deadline
            wanted[_key(wait)] = wait
    standing = Wait.objects.filter(procedure__in=rows).values_list("pk", *_KEY)
    if over := [row[0] for row in standing if wanted.pop(row[1:], None) is None]:
        Wait.objects.filter(pk__in=over).delete()
    Wait.objects.bulk_create(wanted.values())
