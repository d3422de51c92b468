"""Queries that are built once and then run with new values.

Django takes several times longer to build a query than the database takes to answer it.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial, wraps
from itertools import count
from typing import Any, ParamSpec, Protocol, TypeVar, cast

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model, QuerySet
from django.utils import timezone

P = ParamSpec("P")
Row = TypeVar("Row")
Value = int | str
Statement = tuple[str, tuple[object, ...]]  # SQL and its parameters

# A stand-in is this plus its place among the values. It fits the narrowest integer column.
_FIRST = 2_047_000_000
_STAND_IN = re.compile(r"2047000\d\d\d")
_matched: set[Hashable] = set()  # calls that were lately compared with a fresh build


class Argument(Protocol):
    """Something that queries are built from, other than a value or a row."""

    def query_shape(self) -> tuple[Hashable, Sequence[int]]:
        """Everything that decides a query's form, and the numbers that only fill it in."""

    def stand_in(self, numbers: Iterator[int]) -> object:
        """One of the same shape that holds these numbers."""


def stand_in_row(model: type[Model], **known: object) -> Any:
    """Reading any other of its fields fails, so no query can be shaped by one unnoticed."""
    names = [field.attname for field in model._meta.concrete_fields if field.attname in known]
    return model.from_db(DEFAULT_DB_ALIAS, names, [known[name] for name in names])


def _split(
    argument: Value | Model | list[int] | Argument | None,
) -> tuple[Hashable, Sequence[Value]]:
    if argument is None or isinstance(argument, bool):
        return argument, ()
    if isinstance(argument, int | str):
        return type(argument).__name__, (argument,)
    if isinstance(argument, Model):
        return type(argument), (argument.pk,)
    if isinstance(argument, list):
        return ("list", len(argument)), argument
    return argument.query_shape()


def _stand_in(argument: Any, numbers: Iterator[int]) -> object:
    if argument is None or isinstance(argument, bool):
        return argument
    if isinstance(argument, Value):
        return type(argument)(next(numbers))
    if isinstance(argument, Model):
        return stand_in_row(type(argument), id=next(numbers))
    if isinstance(argument, list):
        return [next(numbers) for _ in argument]
    return argument.stand_in(numbers)


def _filled(parameter: object, values: Sequence[Value]) -> object:
    """A number may be part of a longer text, such as a pattern. Text must be all of it."""
    if isinstance(parameter, int):
        return values[parameter - _FIRST] if 0 <= parameter - _FIRST < len(values) else parameter
    if not isinstance(parameter, str):
        return parameter
    if _STAND_IN.fullmatch(parameter):
        return str(values[int(parameter) - _FIRST])
    return _STAND_IN.sub(lambda found: f"{values[int(found[0]) - _FIRST]:d}", parameter)


def _shallow(original: object) -> Any:
    """Not `copy.copy`, which would run a queryset."""
    twin = object.__new__(type(original))
    twin.__dict__.update(original.__dict__)
    return twin


class _Plan:
    def __init__(self, queryset: QuerySet[Any, Any]) -> None:
        self._queryset = queryset
        self._compiler: Any = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        self._sql, self._parameters = self._compiler.as_sql()
        columns = [each[0] for each in self._compiler.select[: self._compiler.col_count]]
        converters = self._compiler.get_converters(columns)
        self._compiler.get_converters = lambda columns: converters
        if _STAND_IN.search(self._sql) or getattr(queryset, "_known_related_objects", None):
            raise TypeError("A stand-in would be left in this query or its rows")

    def statement(self, values: Sequence[Value]) -> Statement:
        return self._sql, tuple(_filled(each, values) for each in self._parameters)

    def run(self, statement: Statement) -> list[Any]:
        compiler = _shallow(self._compiler)
        compiler.connection = connections[DEFAULT_DB_ALIAS]  # this thread's
        compiler.as_sql = lambda: statement
        queryset: Any = _shallow(self._queryset)
        queryset._query = _shallow(queryset.query)
        queryset.query.get_compiler = lambda *args, **kwargs: compiler
        return list(queryset)


def _check(name: str, statement: Statement, build: Callable[[], Any], call: Hashable) -> None:
    """Once for each call, hour and time zone, since nothing else may change what is built."""

    def refuse(*_: object) -> None:
        raise TypeError(f"{name} cannot be prepared, since it reads the database.")

    hour = timezone.now().replace(minute=0, second=0, microsecond=0)
    if (case := (call, hour, timezone.get_current_timezone())) in _matched:
        return
    with connections[DEFAULT_DB_ALIAS].execute_wrapper(refuse):
        fresh = build()
    sql, parameters = fresh.query.sql_with_params()
    if statement != (sql, tuple(parameters)):
        raise TypeError(
            f"{name} cannot be prepared, since its query depends on more than its arguments' "
            f"plain values. It would run {statement}, and should run {(sql, parameters)}."
        )
    if len(_matched) >= 50_000:
        _matched.clear()
    _matched.add(case)


def prepared(build: Callable[P, QuerySet[Any, Row]]) -> Callable[P, list[Row]]:
    """Gives the rows of `build`'s query, calling it once for each shape of its arguments.

    It takes numbers, text, rows, short lists of ids and `Argument`s, and may only put them in
    the query. Only None, a bool or an `Argument`'s shape may decide anything. It must not compute
    with an argument or read the clock: `settings.CHECK_PREPARED` catches both.
    """
    plans: dict[Hashable, _Plan] = {}

    @wraps(build)
    def run(*args: P.args, **kwargs: P.kwargs) -> list[Row]:
        split = [_split(argument) for argument in cast(Any, args)]
        values = [value for _, each in split for value in each]
        odd = any(isinstance(value, int) and not 0 <= value < _FIRST for value in values)
        if odd or kwargs or len(values) > 100:
            return list(build(*args, **kwargs))
        shape = tuple(shape for shape, _ in split)
        if shape not in plans:
            numbers = count(_FIRST)
            stand_ins: Any = [_stand_in(argument, numbers) for argument in args]
            plans[shape] = _Plan(build(*stand_ins, **kwargs))
        statement = plans[shape].statement(values)
        if settings.CHECK_PREPARED:
            fresh = partial(build, *args, **kwargs)
            _check(build.__qualname__, statement, fresh, (plans[shape], *values))
        return plans[shape].run(statement)

    return run
