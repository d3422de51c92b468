"""The full-text index of `Part.words`: FTS5 on SQLite, and a GIN index on PostgreSQL."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from django.db import connection, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import BooleanField, F, Func, Q, TextField, Value
from django.db.models.expressions import RawSQL
from django.db.models.functions import Concat
from django.db.models.lookups import Contains

from pbp.search.passages import indexed
from pbp.search.words import Term

NAME = "search_index"
_BATCH = 500

# Not to_tsvector, which would split words its own way, and forget where a common one stands.
_VECTOR = "array_to_tsvector(string_to_array({}, ' '))"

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
            vector = _VECTOR.format("words")
            cursor.execute(f"CREATE INDEX {NAME} ON threads_part USING gin ({vector})")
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


def rebuild(database: BaseDatabaseWrapper) -> None:
    """Work out every part's words again."""
    drop(database)
    read = f"SELECT id, text, html FROM threads_part WHERE id > %s ORDER BY id LIMIT {_BATCH}"
    with database.cursor() as cursor:
        cursor.execute(read, [0])
        while rows := cursor.fetchall():
            fresh = [(indexed(text, html), pk) for pk, text, html in rows]
            cursor.executemany("UPDATE threads_part SET words = %s WHERE id = %s", fresh)
            cursor.execute(read, [rows[-1][0]])
    if database.vendor == "postgresql":
        # A restore migrates in one transaction, where pending checks would block the new index.
        database.check_constraints()
    create(database)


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
    """A filter on parts. A term's words hold no quote or backslash, so none needs escaping."""
    if connection.vendor == "postgresql":
        every = " & ".join(f"'{word}'" for word in term.words) + (":*" if term.stem else "")
        spaced = Concat(Value(" "), F("words"), output_field=TextField())
        return _on_postgresql(every) & Q(Contains(spaced, term.spaced))
    return _on_sqlite(f'"{" ".join(term.words)}"' + ("*" if term.stem else ""))


def holding_any(words: Sequence[str]) -> Q:
    if connection.vendor == "postgresql":
        return _on_postgresql(" | ".join(f"'{word}'" for word in words))
    return _on_sqlite(" OR ".join(f'"{word}"' for word in words))


def _on_postgresql(query: str) -> Q:
    vector = Func(F("words"), template=_VECTOR.format("%(expressions)s"))
    template = "%(expressions)s::tsquery"
    return Q(
        Func(
            vector, Value(query), template=template, arg_joiner=" @@ ", output_field=BooleanField()
        )
    )


def _on_sqlite(query: str) -> Q:
    return Q(pk__in=RawSQL(f"SELECT rowid FROM {NAME} WHERE {NAME} MATCH %s", [query]))
