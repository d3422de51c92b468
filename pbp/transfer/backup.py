"""A whole site in one file.

A backup names the migrations that its rows were written under. It is restored by building that
schema, filling it and migrating on, so it opens in any later release, on either database.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from games.refusal import Refusal
from pbp import files
from pbp.imports.models import PIECES
from pbp.transfer import archive, database
from pbp.transfer.database import Model
from pbp.transfer.progress import Say, counted
from pbp.writing.models import Image

Migration = tuple[str, str]  # an app and a name
UNSAVED = {"notices.accountmail"}  # its links are secrets, and a restore would mail them again


def _models(loader: MigrationLoader, migrations: Iterable[Migration]) -> dict[str, Model]:
    """The tables as those migrations left them, whatever the code's models are now."""
    apps = loader.project_state([each for each in migrations if each in loader.graph.nodes]).apps
    return {
        model._meta.label_lower: model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.managed and not model._meta.proxy
    }


def unknown(loader: MigrationLoader, migrations: Iterable[Migration]) -> str:
    """The first of these that this release has never heard of."""
    strangers = set(migrations) - set(loader.disk_migrations)
    return ".".join(min(strangers)) if strangers else ""


def write(path: Path, say: Say) -> archive.Manifest:
    with archive.creating(path, archive.BACKUP) as out:
        missing = fill(out, say)
    for name in missing:
        say(f"The upload {name} is missing from the site, so the backup lacks it.")
    return out.manifest


def fill(out: archive.Writer, say: Say) -> list[str]:
    """Gives the uploads that a row names, but that were not there to save."""
    wanted: set[str] = set()
    with database.snapshot():
        loader = MigrationLoader(connection)
        out.manifest.migrations = sorted(loader.applied_migrations)
        out.manifest.secret_key = settings.SECRET_KEY
        for name, model in _models(loader, out.manifest.migrations).items():
            names = list(database.columns(model))
            rows = model._base_manager.none() if name in UNSAVED else model._base_manager.all()
            out.table(name, names, database.read(rows, names, say))
            if name == Image._meta.label_lower:
                # Before an upgrade, the table may lack a column.
                found = rows.values(*{"campaign_id", "key", "pdf_name"}.intersection(names))
                wanted = {Image(**row).path for row in found}
    # A file is stored before the row that names it, so all that the snapshot needs is here.
    with files.patiently():
        for name in counted(_uploads(""), say, "Saving uploads", every=200):
            with suppress(FileNotFoundError), default_storage.open(name) as content:
                out.upload(name, content)
                wanted.discard(name)
    return sorted(wanted)


def _uploads(folder: str) -> Iterator[str]:
    try:
        folders, names = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    yield from (folder + name for name in sorted(names))
    for name in sorted(folders):
        if f"{folder}{name}/" != PIECES:  # up to 1 GB each, and gone within a day
            yield from _uploads(f"{folder}{name}/")


def load(source: archive.Reader, say: Say) -> None:
    """Fill an empty database, and leave it at the backup's schema."""
    executor, manifest = MigrationExecutor(connection), source.manifest
    if stranger := unknown(executor.loader, manifest.migrations):
        raise archive.newer(f"it has the migration {stranger}")
    models = _models(executor.loader, manifest.migrations)
    expected = {name: set(database.columns(model)) for name, model in models.items()}
    if not models or expected != {name: set(it.columns) for name, it in manifest.tables.items()}:
        raise archive.damaged("its tables are not those of its migrations")
    wanted = set(manifest.migrations)
    every = executor.migration_plan(executor.loader.graph.leaf_nodes())
    executor.migrate([], [step for step in every if (step[0].app_label, step[0].name) in wanted])
    tables = [model._meta.db_table for model in models.values()]
    try:
        with transaction.atomic():
            if connection.vendor == "postgresql":
                # Adding a foreign key makes it immediate for the rest of the transaction.
                database.execute("SET CONSTRAINTS ALL DEFERRED")
            # A migration may have made rows of its own, which the backup holds too.
            for sql in connection.ops.sql_flush(no_style(), tables):
                database.execute(sql)
            for name, model in models.items():
                _fill(model, source, name, say)
            connection.check_constraints()
            for sql in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
                database.execute(sql)
    except (IntegrityError, DataError, ValidationError, TypeError, OverflowError) as error:
        cause = str(error).splitlines()[0].rstrip(".")
        raise Refusal(f"The backup's rows do not fit the database: {cause}.") from error


def _fill(model: Model, source: archive.Reader, name: str, say: Say) -> None:
    """In plain SQL, so that no default or automatic date replaces what was saved."""
    fields, quote = database.columns(model), connection.ops.quote_name
    names = ", ".join(quote(str(field.column)) for field in fields.values())
    marks = ", ".join(["%s"] * len(fields))
    sql = f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES ({marks})"
    rows = counted(source.rows(name), say, f"Restoring {model._meta.verbose_name_plural}")
    with connection.cursor() as cursor:
        values = (
            [it.get_db_prep_save(it.to_python(row[key]), cursor.db) for key, it in fields.items()]
            for row in rows
        )
        for batch in database.batches(values):
            cursor.executemany(sql, batch)
