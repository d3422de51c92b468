"""Fetching a few small related rows as one column of another query, so that they cost none."""

from __future__ import annotations

from typing import Any

from django.db.models import Func, QuerySet, Subquery, TextField, Value
from django.db.models.functions import Cast, Concat


class _Joined(Func):
    """Not an `Aggregate`, for which Django would group the rows."""

    template = "STRING_AGG(%(expressions)s, ' ')"
    output_field = TextField()

    def as_sqlite(self, compiler: Any, connection: Any, **more: Any) -> Any:
        template = "GROUP_CONCAT(%(expressions)s, ' ')"
        return self.as_sql(compiler, connection, template=template, **more)


def by_seat(rows: QuerySet[Any], column: str) -> Subquery:
    """Each row's seat, and one value that holds no space."""
    seat, value = (Cast(name, TextField()) for name in ("seat", column))
    pair = Concat(seat, Value(":"), value, output_field=TextField())
    return Subquery(rows.values(joined=_Joined(pair)), TextField())


def unpacked(column: str | None) -> list[tuple[int, str]]:
    """Seats' ids and their values, in the order in which the seats were taken."""
    pairs = (each.partition(":") for each in (column or "").split())
    return sorted((int(seat), value) for seat, _, value in pairs)
