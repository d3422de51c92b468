"""Keeping what is loaded and drawn at once within a number of bytes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any, TypeVar

from django.db.models import Func, IntegerField, QuerySet, Subquery

T = TypeVar("T")

PAGE_BYTES = 1_500_000  # of a page's list, which leaves room in 2 MB for all that is round it
_MEASURED_AT_ONCE = 5000  # rows
ESCAPED = 5  # the most that a byte of text takes as HTML


class Bytes(Func):
    """A column's size, which the database measures so that the column need not be fetched."""

    template = "OCTET_LENGTH(CAST(%(expressions)s AS TEXT))"
    output_field = IntegerField()

    def as_sqlite(self, compiler: Any, connection: Any, **more: Any) -> Any:
        template = "LENGTH(CAST(%(expressions)s AS BLOB))"
        return self.as_sql(compiler, connection, template=template, **more)


def total(rows: QuerySet[Any], size: Any) -> Subquery:
    """The sum of an expression over these rows, or 0, for use inside another query."""
    template = "(SELECT COALESCE(SUM(summed), 0) FROM (%(subquery)s) sizes)"
    return Subquery(rows.values(summed=size), IntegerField(), template=template)


def batches(
    items: Iterable[T], size: Callable[[T], int], most: int = PAGE_BYTES
) -> Iterator[list[T]]:
    """In order, as many at a time as fit. One that is too large by itself comes alone."""
    batch: list[T] = []
    held = 0
    for item in items:
        more = size(item)
        if batch and held + more > most:
            yield batch
            batch, held = [], 0
        batch.append(item)
        held += more
    if batch:
        yield batch


def fitting(items: Iterable[T], size: Callable[[T], int], most: int = PAGE_BYTES) -> list[T]:
    """The first of the `batches`."""
    return next(batches(items, size, most), [])


def in_batches(rows: QuerySet[Any], size: Any, most: int = PAGE_BYTES) -> Iterator[list[Any]]:
    """Models in order of id, as many at a time as fit. No cursor stays open, so they may be saved.

    `size` is an expression for a row's bytes.
    """
    last = 0
    while True:
        later = rows.filter(pk__gt=last).order_by("pk").values_list("pk", size)
        sizes = list(later[:_MEASURED_AT_ONCE])
        for batch in batches(sizes, lambda row: row[1], most):
            yield sorted(rows.filter(pk__in=[pk for pk, _ in batch]), key=lambda row: row.pk)
        if len(sizes) < _MEASURED_AT_ONCE:
            return
        last = sizes[-1][0]


def each_of(rows: QuerySet[Any], size: Any) -> Iterator[Any]:
    """`in_batches`, one by one."""
    return chain.from_iterable(in_batches(rows, size))


def in_order_of_id(rows: QuerySet[Any]) -> QuerySet[Any]:
    """With no sort, for which SQLite would hold in memory every row that is large."""
    ordered: QuerySet[Any] = rows.model._base_manager.filter(pk__in=rows.values("pk"))
    return ordered.order_by("pk")
