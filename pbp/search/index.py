"""The full-text indexes of posts' and pages' `words`: FTS5 on SQLite, and GIN on PostgreSQL."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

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


class Index(NamedTuple):
    name: str
    table: str

    @property
    def triggers(self) -> dict[str, str]:
        name, table = self
        add = f"INSERT INTO {name}(rowid, words) VALUES (new.id, new.words);"
        remove = f"INSERT INTO {name}({name}, rowid, words) VALUES ('delete', old.id, old.words);"
        return {
            f"{name}_insert": f"AFTER INSERT ON {table} BEGIN {add} END",
            f"{name}_delete": f"AFTER DELETE ON {table} BEGIN {remove} END",
            f"{name}_update": f"AFTER UPDATE OF words ON {table} BEGIN {remove} {add} END",
        }


POSTS = Index(NAME, "threads_part")
PAGES = Index(f"{NAME}_of_pages", "notebook_pagepart")


def create(database: BaseDatabaseWrapper, of: Index = POSTS) -> None:
    with database.cursor() as cursor:
        if database.vendor == "postgresql":
            vector = _VECTOR.format("words")
            cursor.execute(f"CREATE INDEX {of.name} ON {of.table} USING gin ({vector})")
            return
        cursor.execute(
            f"CREATE VIRTUAL TABLE {of.name} USING fts5(words, content='{of.table}', "
            "content_rowid='id', tokenize='ascii', columnsize=0)"
        )
    mend(database.alias)


def drop(database: BaseDatabaseWrapper, of: Index = POSTS) -> None:
    with database.cursor() as cursor:
        if database.vendor == "postgresql":
            cursor.execute(f"DROP INDEX {of.name}")
            return
        for trigger in of.triggers:
            cursor.execute(f"DROP TRIGGER IF EXISTS {trigger}")
        cursor.execute(f"DROP TABLE {of.name}")


def rebuild(database: BaseDatabaseWrapper, of: Index = POSTS) -> None:
    """Work out every part's words again."""
    drop(database, of)
    read = f"SELECT id, text, html FROM {of.table} WHERE id > %s ORDER BY id LIMIT {_BATCH}"
    with database.cursor() as cursor:
        cursor.execute(read, [0])
        while rows := cursor.fetchall():
            fresh = [(indexed(text, html), pk) for pk, text, html in rows]
            cursor.executemany(f"UPDATE {of.table} SET words = %s WHERE id = %s", fresh)
            cursor.execute(read, [rows[-1][0]])
    if database.vendor == "postgresql":
        # A restore migrates in one transaction, where pending checks would block the new index.
        database.check_constraints()
    create(database, of)


def mend(using: str, **signal: Any) -> None:
    """Runs after every migration: on SQLite, altering a table loses its triggers."""
    database = connections[using]
    if database.vendor != "sqlite":
        return
    with transaction.atomic(using), database.cursor() as cursor:
        cursor.execute("SELECT name FROM sqlite_master")
        present = {name for (name,) in cursor.fetchall()}
        for each in (POSTS, PAGES):
            if each.name in present and not present.issuperset(each.triggers):
                for trigger, body in each.triggers.items():
                    cursor.execute(f"CREATE TRIGGER IF NOT EXISTS {trigger} {body}")
                cursor.execute(f"INSERT INTO {each.name}({each.name}) VALUES ('rebuild')")


def holding(term: Term, of: Index = POSTS) -> Q:
    """A filter on parts. A term's words hold no quote or backslash, so none needs escaping."""
    if connection.vendor == "postgresql":
        every = " & ".join(f"'{word}'" for word in term.words) + (":*" if term.stem else "")
        spaced = Concat(Value(" "), F("words"), output_field=TextField())
        return _on_postgresql(every) & Q(Contains(spaced, term.spaced))
    return _on_sqlite(f'"{" ".join(term.words)}"' + ("*" if term.stem else ""), of)


def holding_any(words: Sequence[str], of: Index = POSTS) -> Q:
    if connection.vendor == "postgresql":
        return _on_postgresql(" | ".join(f"'{word}'" for word in words))
    return _on_sqlite(" OR ".join(f'"{word}"' for word in words), of)


def _on_postgresql(query: str) -> Q:
    vector = Func(F("words"), template=_VECTOR.format("%(expressions)s"))
    template = "%(expressions)s::tsquery"
    return Q(
        Func(
            vector, Value(query), template=template, arg_joiner=" @@ ", output_field=BooleanField()
        )
    )


def _on_sqlite(query: str, of: Index) -> Q:
    return Q(pk__in=RawSQL(f"SELECT rowid FROM {of.name} WHERE {of.name} MATCH %s", [query]))
