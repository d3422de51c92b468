"""Scratch folders, and turning an upload's pieces back into its files."""

from __future__ import annotations

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path, PurePosixPath, PureWindowsPath

from django.conf import settings
from django.core.files.storage import default_storage

from games.refusal import Refusal
from pbp import files
from pbp.actions.imports import jobs
from pbp.actions.imports.uploading import Listed
from pbp.imports.models import Job
from pbp.keys import short_key
from pbp.transfer.old_games.staging import Report

LOST = "The site no longer has the files. Bring them again: nothing will be added twice."


def _scratch() -> Path:
    """In the data folder, since the system's own may be in memory."""
    return Path(settings.DATA_DIR) / "importing"


@contextmanager
def scratch(key: str) -> Iterator[Path]:
    for killed in _scratch().glob(f"{key}-*"):
        shutil.rmtree(killed, ignore_errors=True)
    _scratch().mkdir(mode=0o700, exist_ok=True)
    folder = _scratch() / f"{key}-{short_key()}"
    folder.mkdir()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def clear_old_scratch() -> None:
    """Of a process that was killed, and whose job went on elsewhere or not at all."""
    for folder in _scratch().glob("*"):
        with suppress(FileNotFoundError):
            if time.time() - folder.stat().st_mtime > jobs.KEPT.total_seconds():
                shutil.rmtree(folder, ignore_errors=True)


def _pieces(job: Job, report: Report) -> Iterator[BytesIO]:
    for done, name in enumerate(job.pieces):
        report("Fetching the files", done, len(job.pieces))
        try:
            with default_storage.open(name) as piece:
                yield BytesIO(piece.read())
        except (FileNotFoundError, files.Forbidden):
            break
    raise Refusal(LOST)


def _within(folder: Path, path: str) -> Path:
    parts = PurePosixPath(path).parts
    anywhere = PureWindowsPath(path)  # which takes either slash, and knows drives
    if not parts or anywhere.anchor or ".." in anywhere.parts:
        raise Refusal(f"“{path}” is not a name that a file in an upload can have.")
    return folder.joinpath(*parts)


def unpack(job: Job, scratch: Path, report: Report) -> list[tuple[str, Path]]:
    """As `reading.read` takes them. With any folder among them, all are one folder."""
    if not job.files:
        raise Refusal(LOST)
    listed = [Listed(*each) for each in job.files]
    root, found = scratch / "upload", []
    together = any("/" in each.path for each in listed)
    pieces, piece = _pieces(job, report), BytesIO()
    for number, (name, left, changed) in enumerate(listed):
        path = _within(root if together else root / str(number), name)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            file = path.open("xb")
        except OSError as error:
            raise Refusal(f"“{name}” could not be unpacked: {error.strerror}.") from error
        with file:
            while left:
                if not (content := piece.read(left)):
                    piece = next(pieces)
                left -= file.write(content)
        if 0 < changed < time.time() * 1000:  # a page's “Yesterday” is read from when it was saved
            os.utime(path, (changed / 1000, changed / 1000))
        found.append((name, path))
    return [("the folder", root)] if together else found
