"""The backend itself. Nothing in it outlives a transaction, as PgBouncer requires."""

import pickle
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import islice
from tempfile import SpooledTemporaryFile
from typing import Any

import psycopg
from django.core.signals import request_finished, request_started
from django.db import Error, transaction
from django.db.backends.postgresql import base
from django.dispatch import receiver

from pbp.postgres import silence

LONGEST = 30  # seconds for one statement of a request, on a server that is busy but alive
_ROWS = 10  # at once: a row can be megabytes

_request = threading.local()


@receiver([request_started, request_finished])
def _note_request(signal: object, **_: object) -> None:
    _request.open = signal is request_started


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.execute_wrappers.append(self._execute_watched)

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        with silence.outage.connecting():
            connection = super().get_new_connection(conn_params)
            try:
                # PgBouncer lets a client in even when it has no server for it.
                with silence.limit(connection, max(conn_params["connect_timeout"], silence.DOUBT)):
                    connection.autocommit = True
                    connection.execute("SELECT 1")
            except psycopg.Error:
                connection.close()
                raise
        return connection

    def is_usable(self) -> bool:
        with silence.limit(self.connection, silence.DOUBT):
            return self.connection is not None and super().is_usable()

    def commit(self) -> None:
        with self.watched():
            super().commit()

    def rollback(self) -> None:
        with self.watched():
            super().rollback()

    def chunked_cursor(self) -> Any:
        return super().chunked_cursor() if self.in_atomic_block else _Spool(self)

    @contextmanager
    def watched(self) -> Iterator[None]:
        """Only in a request: a command may take as long as it needs."""
        if self.connection is None or not getattr(_request, "open", False):
            yield
            return
        with self.wrap_database_errors, silence.limit(self.connection, LONGEST, self._alive):
            yield

    def _execute_watched(self, execute: Callable[..., Any], *args: Any) -> Any:
        with self.watched():
            return execute(*args)

    def _alive(self) -> bool:
        """A slow statement is not a silent server, and a second connection tells which it is."""
        with suppress(Error), closing(self.copy()) as other:
            other.ensure_connection()
        return not silence.outage.silent


class _Spool:
    """The cursor of `iterator()` outside a transaction. Django's would leave its rows in the
    server's session, which PgBouncer then gives to someone else, so these wait in a file."""

    def __init__(self, database: DatabaseWrapper) -> None:
        self._database = database
        self._file = SpooledTemporaryFile(256 * 1024)  # noqa: SIM115 (Django closes a cursor)
        self._rows: Iterator[Any] = iter(())

    def execute(self, sql: str, params: Any = None) -> None:
        database, batches = self._database, 0
        with transaction.atomic(database.alias), database.chunked_cursor() as cursor:
            cursor.execute(sql, params)
            while True:
                with database.watched():
                    rows = cursor.fetchmany(_ROWS)
                pickle.dump(rows, self._file)
                batches += 1
                if len(rows) < _ROWS:
                    break
        self._file.seek(0)
        self._rows = (row for _ in range(batches) for row in pickle.load(self._file))

    def fetchmany(self, size: int) -> list[Any]:
        return list(islice(self._rows, size))

    def close(self) -> None:
        self._file.close()
