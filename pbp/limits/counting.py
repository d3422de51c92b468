"""Running totals of the bytes that each seat and account stores, kept by database triggers.

So no edit, deletion, undo or import can miss them. They are worked out afresh after every
migration, and no backup or export holds them. A seat's totals follow it to whoever claims it.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.db import connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor

BY_SEAT, BY_ACCOUNT = "limits_by_seat", "limits_by_account"
ROW = 200  # bytes, for a row's small columns and its indexes
_PREFIX = "limits_count_"


@dataclass(frozen=True)
class Source:
    """A table whose rows count. In its SQL, `{row}` is a row and `{name}` the bytes in a column."""

    table: str
    owner: str
    kind: str
    size: str
    measured: tuple[str, ...] = ()
    watched: tuple[str, ...] = ()  # the other columns that can change its owner, kind or size
    totals: str = BY_SEAT


_AUTHOR = "(SELECT seat_id FROM threads_post WHERE id = {row}.post_id)"

# People see their own totals, which must not betray what the game keeps from them. So secret
# lines and the game's state count for nothing, all events alike, and sheets and dice in whole kB.
# A change here needs a migration, even an empty one, to replace the triggers.
SOURCES = [
    Source(
        "threads_post",
        "COALESCE({row}.editor_id, {row}.seat_id)",
        "'posts'",
        "{source}",
        ("source",),
        ("editor_id", "seat_id"),
    ),
    Source(
        "threads_part",
        f"COALESCE({{row}}.editor_id, {_AUTHOR})",
        """CASE WHEN {row}."current" THEN 'posts' ELSE 'versions' END""",
        "CASE WHEN {row}.kind = 'prose' OR ({row}.kind = 'line' AND {row}.audience = '') "
        f"THEN {ROW} + {{html}} + {{text}} + {{words}} ELSE 0 END",
        ("html", "text", "words"),
        ("current", "audience", "editor_id"),
    ),
    Source(
        "polls_postpoll",
        "{row}.seat_id",
        "'posts'",
        f"{ROW} + {{question}} + {{options}}",
        ("question", "options"),
    ),
    Source(
        "writing_draft",
        "{row}.seat_id",
        "'drafts'",
        "{body}",
        ("body",),
    ),
    Source(
        "scheduling_scheduledpost",
        "{row}.seat_id",
        "'drafts'",
        "{source}",
        ("source",),
        ("seat_id",),
    ),
    Source(
        "writing_sheetdraft",
        "{row}.seat_id",
        "'drafts'",
        "{sheet} + {answers} + {pages}",
        ("sheet", "answers", "pages"),
    ),
    Source("notebook_pageversion", "{row}.seat_id", "'pages'", "{row}.size", watched=("size",)),
    Source("writing_image", "{row}.seat_id", "'uploads'", "{row}.size", watched=("size",)),
    Source(  # while it is being stored, what it turns into counts in its place
        "imports_job",
        "{row}.seat_id",
        "'uploads'",
        "CASE WHEN {row}.state = 'storing' AND {row}.trouble = '' THEN 0 ELSE {row}.size END",
        watched=("size", "state", "trouble", "seat_id"),
    ),
    Source(
        "maps_map",
        "{row}.seat_id",
        "'records'",
        f"{ROW} + ({{covers}} + {{earlier_covers}}) / 1024 * 1024",
        ("covers", "earlier_covers"),
        ("seat_id",),
    ),
    Source("maps_marker", "{row}.seat_id", "'records'", f"{2 * ROW}"),
    Source("maps_rendering", "{row}.seat_id", "'uploads'", "{row}.size"),
    Source(
        "private_notes_privatenote",
        "{row}.user_id",
        "'notes'",
        "{source} + {html}",
        ("source", "html"),
        totals=BY_ACCOUNT,
    ),
    Source(
        "characters_keptnpc",
        "{row}.user_id",
        "'library'",
        "{sheet} + {portrait}",
        ("sheet", "portrait"),
        totals=BY_ACCOUNT,
    ),
    Source(
        "campaigns_event",
        "{row}.seat_id",
        "'records'",
        f"{2 * ROW} + COALESCE({{row}}.added, 0)",
        watched=("added",),
    ),
    Source(
        "campaigns_change",
        "(SELECT seat_id FROM campaigns_event WHERE id = {row}.event_id)",
        "'records'",
        "CASE WHEN {row}.kind IN ('procedure', 'party') OR {row}.field = 'shared' THEN 0 "
        "ELSE ({before} + {after}) / 1024 * 1024 END",
        ("before", "after"),
    ),
    Source("rolls_entry", _AUTHOR, "'records'", "{body} / 1024 * 1024", ("body",), ("post_id",)),
    Source(
        "rolls_savedroll",
        "{row}.seat_id",
        "'records'",
        f"{ROW} + {{name}} + {{notation}}",
        ("name", "notation"),
    ),
    Source(
        "moderation_report",
        "{row}.reporter_id",
        "'records'",
        f"{ROW} + {{reason}} + {{quoted}}",
        ("reason", "quoted"),
    ),
]


def _add(source: Source, vendor: str, *sides: tuple[str, str, str]) -> str:
    """SQL that adds rows to the totals. Each side is a sign, a name for a row, and its FROM."""
    length = "octet_length({}::text)" if vendor == "postgresql" else "length(CAST({} AS BLOB))"
    selects = []
    for sign, row, origin in sides:
        columns = {name: length.format(f'{row}."{name}"') for name in source.measured}
        sizes = {name: f"COALESCE({sql}, 0)" for name, sql in columns.items()}
        select = f"SELECT {source.owner} AS owner, {source.kind} AS kind, {sign}({source.size})"
        selects.append(f"{select.format(row=row, **sizes)} AS bytes {origin}")
    return (
        f"INSERT INTO {source.totals} (owner, kind, bytes) "
        f"SELECT owner, kind, SUM(bytes) FROM ({' UNION ALL '.join(selects)}) AS counted "
        "WHERE owner IS NOT NULL GROUP BY owner, kind HAVING SUM(bytes) <> 0 "
        f"ON CONFLICT (owner, kind) DO UPDATE SET bytes = {source.totals}.bytes + excluded.bytes"
    )


def _triggers() -> Iterator[tuple[str, Source, str]]:
    for source in SOURCES:
        for change in ("INSERT", "UPDATE", "DELETE"):
            if change != "UPDATE" or source.measured or source.watched:
                yield f"{_PREFIX}{source.table}_{change.lower()}", source, change


def _creating(name: str, source: Source, change: str, vendor: str) -> list[str]:
    rows = {"INSERT": ["new"], "UPDATE": ["old", "new"], "DELETE": ["old"]}[change]
    signs = {"old": "-", "new": "+"}
    if vendor == "sqlite":
        body = _add(source, vendor, *((signs[row], row, "") for row in rows))
        if change == "UPDATE":
            change += " OF " + ", ".join(f'"{each}"' for each in source.measured + source.watched)
        return [f"CREATE TRIGGER {name} AFTER {change} ON {source.table} BEGIN {body}; END"]
    # Once a statement: an import would otherwise leave a dead version of a total for every row.
    body = _add(source, vendor, *((signs[row], "r", f"FROM {row}_rows r") for row in rows))
    tables = " ".join(f"{row} TABLE AS {row}_rows" for row in rows)
    return [
        f"CREATE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql "
        f"AS $$ BEGIN {body}; RETURN NULL; END $$",
        f"CREATE TRIGGER {name} AFTER {change} ON {source.table} REFERENCING {tables} "
        f"FOR EACH STATEMENT EXECUTE FUNCTION {name}()",
    ]


def _present(database: BaseDatabaseWrapper) -> set[str]:
    listing = (
        "SELECT name FROM sqlite_master WHERE type = 'trigger'"
        if database.vendor == "sqlite"
        else "SELECT tgname FROM pg_trigger WHERE pg_table_is_visible(tgrelid)"
    )
    with database.cursor() as cursor:
        cursor.execute(listing)
        return {name for (name,) in cursor.fetchall() if name.startswith(_PREFIX)}


def _stop(database: BaseDatabaseWrapper) -> None:
    drop = "DROP TRIGGER {}" if database.vendor == "sqlite" else "DROP FUNCTION {} CASCADE"
    with transaction.atomic(database.alias), database.cursor() as cursor:
        for name in _present(database):
            cursor.execute(drop.format(name))


def recount(database: BaseDatabaseWrapper) -> None:
    """Start any trigger that is missing, and work out every total from the rows."""
    with transaction.atomic(database.alias), database.cursor() as cursor:
        present = _present(database)
        for name, source, change in _triggers():
            if name not in present:
                for sql in _creating(name, source, change, database.vendor):
                    cursor.execute(sql)
        if database.vendor == "postgresql":  # a server may be writing meanwhile
            cursor.execute(f"LOCK TABLE {BY_SEAT}, {BY_ACCOUNT} IN EXCLUSIVE MODE")
        for totals in (BY_SEAT, BY_ACCOUNT):
            cursor.execute(f"DELETE FROM {totals}")
        for source in SOURCES:
            cursor.execute(_add(source, database.vendor, ("+", "r", f"FROM {source.table} r")))


def is_running(database: BaseDatabaseWrapper) -> bool:
    """False after an upgrade that was cut short."""
    return _present(database) == {name for name, _, _ in _triggers()}


def before_migrating(using: str, plan: list[Any], **signal: Any) -> None:
    """SQLite cannot alter a table that another's trigger reads."""
    if plan:
        _stop(connections[using])


def after_migrating(using: str, **signal: Any) -> None:
    """Also after a flush, which has no plan. The triggers fit only the newest tables."""
    database = connections[using]
    if "plan" in signal:
        executor = MigrationExecutor(database)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            return
    recount(database)
