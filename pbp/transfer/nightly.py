"""A backup each night, in the data folder. A row in the database says whose turn it is."""

from __future__ import annotations

import io
import logging
import os
import re
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import Error, connection, transaction
from django.utils import timezone

from games.refusal import Refusal
from pbp.keys import long_key
from pbp.transfer import archive, backup
from pbp.transfer.progress import silence
from pbp.upkeep.models import NightlyBackup

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

KEPT = 7
HOUR = 4  # UTC
SPARE = 500 * 1000**2  # bytes of the disk that are left to the site
FIRST_PAUSE, LONGEST_PAUSE = timedelta(minutes=10), timedelta(hours=6)
RENEW_SECONDS = 60
_OURS = re.compile(r"nightly-\d{4}-\d\d-\d\d\.zip")

logger = logging.getLogger(__name__)


def back_up_if_due() -> None:
    folder = settings.DATA_DIR / "backups"
    drafts = list(folder.glob(".nightly-*.partial"))  # before the row, which then knows of them all
    state = NightlyBackup.objects.first() or NightlyBackup()
    now = timezone.now()
    for draft in drafts:
        if draft != _draft(folder, state.writer) or not _held(state, now):
            draft.unlink(missing_ok=True)
    if not _due(state, now) or not (writer := _claim()):
        return
    mine = NightlyBackup.objects.filter(writer=writer)
    path = folder / _name(now)
    try:
        with _renewing(writer):
            missing = _write(_draft(folder, writer), path)
        _prune(path)
    except Exception as error:
        trouble = _in_words(error)
        logger.warning("The nightly backup failed, and will be tried again. %s", trouble)
        pause = _pause(state.attempts)
        mine.update(writer="", trouble=trouble, not_before=timezone.now() + pause)
    else:
        done = {"made": now, "path": str(path), "size": path.stat().st_size, "missing": missing}
        mine.update(writer="", trouble="", not_before=None, attempts=0, **done)


def _night(moment: datetime) -> date:
    return (moment.astimezone(UTC) - timedelta(hours=HOUR)).date()


def _name(moment: datetime) -> str:
    return f"nightly-{moment.astimezone(UTC).date()}.zip"


def _draft(folder: Path, writer: str) -> Path:
    return folder / f".nightly-{writer}.partial"


def _pause(attempts: int) -> timedelta:
    return min(FIRST_PAUSE * (1 << min(attempts, 10)), LONGEST_PAUSE)


def _held(state: NightlyBackup, now: datetime) -> bool:
    """A time further off than any pause was set by a wrong clock."""
    until = state.not_before
    return until is not None and now < until <= now + LONGEST_PAUSE + FIRST_PAUSE


def _due(state: NightlyBackup, now: datetime) -> bool:
    # Another machine's clock may be a little ahead, and so already in the next night.
    tonight = (_night(now), _night(now + FIRST_PAUSE))
    return not _held(state, now) and not (state.made and _night(state.made) in tonight)


@transaction.atomic
def _claim() -> str:
    """It counts as a failure until it ends, so that one which kills the site is not hurried."""
    state, _ = NightlyBackup.objects.select_for_update().get_or_create(pk=1)
    now = timezone.now()
    if not _due(state, now):
        return ""
    state.begun, state.writer, state.not_before = now, long_key(), now + _pause(state.attempts)
    state.attempts += 1
    state.save()
    return state.writer


@contextmanager
def _renewing(writer: str) -> Iterator[None]:
    """Keep the turn, from another thread: this one's connection is in a snapshot."""
    ended = threading.Event()

    def renew() -> None:
        while not ended.wait(RENEW_SECONDS):
            until = timezone.now() + FIRST_PAUSE
            mine = NightlyBackup.objects.filter(writer=writer, not_before__lt=until)
            with suppress(Error):  # there are nine more chances
                mine.update(not_before=until)
            connection.close()

    threading.Thread(target=renew, name="backup's turn", daemon=True).start()
    try:
        yield
    finally:
        ended.set()


def _check_room(folder: Path, wanted: int) -> None:
    if (free := shutil.disk_usage(folder).free) - wanted < SPARE:
        raise Refusal(
            f"It would leave under {SPARE // 1000**2:,} MB free on the disk of {folder}, which has "
            f"{free // 1000**2:,} MB. Make room there, or delete older backups."
        )


class _SparingFile(io.FileIO):
    """Stops short of filling its disk."""

    def write(self, data: ReadableBuffer, /) -> int:
        _check_room(Path(str(self.name)).parent, memoryview(data).nbytes)
        return super().write(data)


def _write(draft: Path, path: Path) -> int:
    """Gives the number of uploads that it lacks."""
    folder = path.parent
    folder.mkdir(mode=0o700, exist_ok=True)
    _check_room(folder, sum(last.stat().st_size for last in _newest_first(path)[:1]))
    try:
        draft.touch(mode=0o600, exist_ok=False)
        with io.BufferedWriter(_SparingFile(draft, "w"), 1024**2) as file:
            with archive.writing(file, archive.BACKUP) as out:
                missing = backup.fill(out, silence)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    for name in missing:
        logger.warning("The upload %s is missing, so the backup lacks it.", name)
    return len(missing)


def _newest_first(tonight: Path) -> list[Path]:
    """Those dated after tonight come last, or a wrong clock's would outlast every later one."""
    ours = [it for it in tonight.parent.iterdir() if _OURS.fullmatch(it.name) and it.is_file()]
    return sorted(ours, key=lambda it: (it.name <= tonight.name, it.name), reverse=True)


def _prune(made: Path) -> None:
    """By count and never by age, and only once a new one is whole."""
    for old in _newest_first(made)[KEPT:]:
        try:
            old.unlink(missing_ok=True)
        except OSError as error:
            logger.warning("The old backup %s could not be removed: %s", old, error.strerror)


def _in_words(error: Exception) -> str:
    cause = str(error).strip().partition("\n")[0]
    return (cause if isinstance(error, Refusal) else f"{type(error).__name__}: {cause}")[:500]
