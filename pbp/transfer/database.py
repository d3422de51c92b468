"""Reading and filling whole tables, alike on SQLite and PostgreSQL, in bounded memory."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from django.db import connection, models, transaction

from pbp.queries import sizes
from pbp.transfer.progress import Say, counted

T = TypeVar("T")
Model = type[models.Model]

BATCH = 100  # rows that are written at once, unless they come to more than this:
BATCH_TEXT = 1_000_000
FETCHED = 10  # rows that are read at once, since a post can be megabytes


@contextmanager
def snapshot() -> Iterator[None]:
    """Every read inside sees one moment, and no writer waits for it."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "postgresql":
        with transaction.atomic():
            execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
    else:
        execute("BEGIN DEFERRED")  # `atomic` would take the write lock
        try:
            yield
        finally:
            connection.rollback()


def execute(sql: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(sql)


def columns(model: Model) -> dict[str, models.Field[Any, Any]]:
    fields = model._meta.concrete_fields
    return {field.attname: field for field in fields if not field.generated}


def read(rows: models.QuerySet[Any], names: Sequence[str], say: Say) -> Iterator[Sequence[Any]]:
    values = rows.order_by("pk").values_list(*names).iterator(chunk_size=FETCHED)
    return counted(values, say, f"Saving {rows.model._meta.verbose_name_plural}")


def _room_taken(row: Any) -> int:
    values = vars(row).values() if isinstance(row, models.Model) else row
    return max(sum(len(each) for each in values if isinstance(each, str)), BATCH_TEXT // BATCH)


def batches(rows: Iterable[T]) -> Iterator[list[T]]:
    """Of models, or of lists of their values."""
    return sizes.batches(rows, _room_taken, BATCH_TEXT)
