"""The full-text index of `Part.words`: FTS5 on SQLite, and a GIN index on PostgreSQL."""

from __future__ import annotations

from typing import Any

from django.db import connection, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import BooleanField, F, Func, Q, Value
from django.db.models.expressions import RawSQL

from pbp.search.words import Term

NAME = "search_index"

_ADD = f"INSERT INTO {NAME}(rowid, words) VALUES (new.id, new.words);"
_REMOVE = f"INSERT INTO {NAME}({NAME}, rowid, words) VALUES ('delete', old.id, old.words);"
_TRIGGERS = {
    f"{NAME}_insert": f"AFTER INSERT ON threads_part BEGIN {_ADD} END",
    f"{NAME}_delete": f"AFTER DELETE ON threads_part BEGIN {_REMOVE} END",
    f"{NAME}_update": f"AFTER UPDATE OF words ON threads_part BEGIN {_REMOVE} {_ADD} END",
}


def create(database: BaseDatabaseWrapper) -> None:
    with database.cursor() as cursor:
        if database.vendor == "postgresql":
            cursor.execute(
                f"CREATE INDEX {NAME} ON threads_part USING gin (to_tsvector('simple', words))"
            )
            return
        cursor.execute(
            f"CREATE VIRTUAL TABLE {NAME} USING fts5(words, content='threads_part', "
            "content_rowid='id', tokenize='ascii', columnsize=0)"
        )
    mend(database.alias)


def drop(database: BaseDatabaseWrapper) -> None:
    with database.cursor() as cursor:
        if database.vendor == "postgresql":
            cursor.execute(f"DROP INDEX {NAME}")
            return
        for trigger in _TRIGGERS:
            cursor.execute(f"DROP TRIGGER IF EXISTS {trigger}")
        cursor.execute(f"DROP TABLE {NAME}")


def mend(using: str, **signal: Any) -> None:
    """Runs after every migration: on SQLite, altering a table loses its triggers."""
    database = connections[using]
    if database.vendor != "sqlite":
        return
    with transaction.atomic(using), database.cursor() as cursor:
        cursor.execute("SELECT name FROM sqlite_master")
        present = {name for (name,) in cursor.fetchall()}
        if NAME in present and not present.issuperset(_TRIGGERS):
            for trigger, body in _TRIGGERS.items():
                cursor.execute(f"CREATE TRIGGER IF NOT EXISTS {trigger} {body}")
            cursor.execute(f"INSERT INTO {NAME}({NAME}) VALUES ('rebuild')")


def holding(term: Term) -> Q:
    """A filter on parts. A term's words are only letters and digits, so none needs escaping."""
    if connection.vendor == "postgresql":
        query = " <-> ".join(f"'{word}'" for word in term.words) + (":*" if term.stem else "")
        match = Func(
            F("words"),
            Value(query),
            template="to_tsvector('simple', %(expressions)s)",
            arg_joiner=") @@ to_tsquery('simple', ",
            output_field=BooleanField(),
        )
        return Q(match)
    query = f'"{" ".join(term.words)}"' + ("*" if term.stem else "")
    return Q(pk__in=RawSQL(f"SELECT rowid FROM {NAME} WHERE {NAME} MATCH %s", [query]))
