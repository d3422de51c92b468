"""Starting Django for a command. Imports wait until then, so the dice commands need none of it."""

import gc
import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from importlib.util import find_spec

from games.refusal import Refusal
from pbp import folder

_PREPARING = 7_062_701  # any number, for PostgreSQL's advisory lock
ONE_CONNECTION = (
    "DATABASE_URL allows one connection at a time, and the site needs more. "
    "Raise PgBouncer's pool size, or the user's connection limit."
)
_EXTRAS = [
    ("DATABASE_URL", ("postgres", "psql", "pgsql"), "psycopg", "postgres"),
    ("PBP_S3_BUCKET", ("",), "storages", "s3"),
]


def say(message: str) -> None:
    """Progress, kept apart from a command's answer."""
    print(message, file=sys.stderr, flush=True)


def _setting(name: str) -> str:
    return folder.unquoted(os.environ.get(name, ""))


def missing_extras() -> dict[str, str]:
    """A sentence for each setting that needs something that is not installed."""
    return {
        setting: f"{setting} needs the {module} module, which is not installed. "
        f'Install pbp with its “{extra}” extra: pip install ".[{extra}]"'
        for setting, starts, module, extra in _EXTRAS
        if (value := _setting(setting))
        and value.lower().startswith(starts)
        and not find_spec(module)
    }


def _storage_errors() -> tuple[type[Exception], ...]:
    """botocore is installed only with the s3 extra, which a site with a bucket has."""
    if not _setting("PBP_S3_BUCKET"):
        return ()
    from botocore.exceptions import BotoCoreError, ClientError

    return BotoCoreError, ClientError


def _set_up() -> None:
    """Imported objects are never garbage, and collecting among them is a fifth of a start."""
    import django

    gc.disable()
    django.setup()
    gc.freeze()
    gc.set_threshold(20_000)  # or every page would be interrupted several times
    gc.enable()


@contextmanager
def django_site(*, restoring: bool = False) -> Iterator[None]:
    """Set Django up, and turn a bad setting or an unreachable database into a sentence."""
    from django.core.exceptions import ImproperlyConfigured
    from django.db import Error, connections

    if missing := missing_extras():
        raise Refusal(" ".join(missing.values()))
    os.umask(0o077)
    os.environ["DJANGO_SETTINGS_MODULE"] = "pbp.settings"
    signal.signal(signal.SIGTERM, _stop)
    if not restoring:
        folder.check_whole(folder.path())
    try:
        _set_up()
        try:
            yield
        finally:
            connections.close_all()
    except ImproperlyConfigured as error:
        raise Refusal(f"A setting is wrong. {error}") from error
    except Error as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise Refusal(f"The database could not be used: {cause}.") from error
    except _storage_errors() as error:
        raise Refusal(f"The bucket for uploads could not be used: {error}") from error


def _stop(number: int, frame: object) -> None:
    """Unwind, so that half-done work is taken back."""
    raise SystemExit(128 + number)


@contextmanager
def existing_site(*, current: bool = True) -> Iterator[None]:
    """For commands that must not make a new site in a mistyped folder."""
    none = f"There is no site in {folder.path()}. Set PBP_DATA_DIR and DATABASE_URL as for serving."
    if not _setting("DATABASE_URL") and not (folder.path() / folder.DATABASE).exists():
        raise Refusal(none)
    with django_site():
        started, behind = schema()
        if not started:
            raise Refusal(none)
        if current and behind:
            raise Refusal("The database is from an older release. Run `pbp prepare` first.")
        yield


def schema() -> tuple[bool, bool]:
    """Whether the database has been set up, and whether it has migrations to come."""
    from django.db import connection
    from django.db.migrations.loader import MigrationLoader

    from pbp.transfer import backup

    loader = MigrationLoader(connection)
    if stranger := backup.unknown(loader, loader.applied_migrations):
        raise Refusal(
            f"The database is from a newer release of pbp (it has the migration {stranger}). "
            "Upgrade again, or restore the backup that was taken before the upgrade."
        )
    applied = set(loader.applied_migrations)
    return bool(applied), bool(set(loader.graph.nodes) - applied)


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    """Processes that share a PostgreSQL may all be started together.

    Behind PgBouncer only a transaction can hold a lock, so one stays open on a second connection.
    """
    from django.db import Error, connection

    if connection.vendor != "postgresql":
        yield
        return
    connection.ensure_connection()
    with closing(connection.copy()) as holder, holder.cursor() as cursor:
        holder.set_autocommit(False)
        waited = False
        while True:
            cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
            cursor.execute("SELECT pg_try_advisory_xact_lock(%s)", [_PREPARING])
            if cursor.fetchone()[0]:
                break
            holder.rollback()  # waiting in the server would use up PgBouncer's pool
            if not waited:
                say("Waiting for another process that is preparing the database.")
            waited = True
            time.sleep(0.2)
        if not connection.is_usable():
            raise Refusal(ONE_CONNECTION)
        try:
            yield
        finally:
            with suppress(Error):  # or PgBouncer would drop its own connection
                holder.rollback()


def migrate() -> None:
    from django.core.management import call_command

    call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
    call_command("createcachetable", verbosity=0)


def prepare_database() -> None:
    """Bring the database up to this release, backing it up first if that will change it."""
    from django.conf import settings
    from django.db import connection

    from pbp.limits import counting
    from pbp.transfer import backup

    folder.make(settings.DATA_DIR)
    with _one_at_a_time():
        started, behind = schema()
        if started and behind:
            name = f"before-upgrade-{datetime.now(UTC):%Y%m%d-%H%M%S}.zip"
            path = settings.DATA_DIR / "backups" / name
            path.parent.mkdir(mode=0o700, exist_ok=True)
            say(f"Backing up to {path} before upgrading the database.")
            backup.write(path, say)
        if behind or "cache" not in connection.introspection.table_names():
            migrate()
        elif not counting.is_running(connection):
            counting.recount(connection)
    folder.keep_private(settings.DATA_DIR)


def prepare() -> None:
    """Bring the database and the static files up to this release."""
    from pbp.commands import static
    from pbp.queries import missing_games

    prepare_database()
    for sentence in missing_games.for_the_host(missing_games.campaigns()):
        say(sentence)
    with _one_at_a_time():
        static.collect()
