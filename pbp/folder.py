"""The data folder: the database, uploads and keys, readable by their owner only."""

import os
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_data_path

from games.refusal import Refusal

DATABASE = "pbp.sqlite3"
KEY = "secret_key"
RESTORING = "restoring"  # there only while a restore is unfinished


def path(default_name: str = "pbp") -> Path:
    chosen = os.environ.get("PBP_DATA_DIR", "").strip()
    return Path(chosen).expanduser().resolve() if chosen else user_data_path(default_name, False)


def make(folder: Path) -> None:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise Refusal(
            f"Cannot write in the data folder {folder}: {error.strerror}. "
            "Set PBP_DATA_DIR to a folder that this user can write in."
        ) from error


def secret_key(folder: Path, first: str = "") -> str:
    """The site's key, made on first use."""
    file = folder / KEY
    if not file.exists():
        make(folder)
        handle, draft = tempfile.mkstemp(dir=folder)
        try:
            with os.fdopen(handle, "w") as out:
                out.write(first or secrets.token_urlsafe(48))
                out.flush()
                os.fsync(handle)
            if not file.exists():
                Path(draft).replace(file)
        finally:
            Path(draft).unlink(missing_ok=True)
    return file.read_text().strip()


def keep_private(folder: Path) -> None:
    """A copied folder, or one that `manage.py` made, may have come with wider permissions."""
    for file in (folder / KEY, *folder.glob(f"{DATABASE}*")):
        with suppress(FileNotFoundError):
            if file.stat().st_mode & 0o077:
                file.chmod(0o600)


@contextmanager
def restoring(folder: Path, backup: Path) -> Iterator[None]:
    """Hold an empty folder for a restore, and leave it as it was if that fails."""
    existed = folder.exists()
    spared = {folder / "lost+found", backup.resolve()}
    if found := set(folder.iterdir()) - spared if folder.is_dir() else set():
        raise Refusal(
            f"A backup is restored into an empty data folder, and {folder} holds "
            f"{min(found).name}. Move that folder aside, or set PBP_DATA_DIR to a new one."
        )
    make(folder)
    (folder / RESTORING).touch(exist_ok=False)
    try:
        yield
    except BaseException:
        for made in set(folder.iterdir()) - spared:
            if made.is_dir():
                shutil.rmtree(made)
            else:
                made.unlink()
        if not existed:
            folder.rmdir()
        raise
    (folder / RESTORING).unlink()


def check_whole(folder: Path) -> None:
    """A restore that was killed may have left old seeds in place."""
    if (folder / RESTORING).exists():
        raise Refusal(
            f"A restore into {folder} has not finished. If it was cut short, "
            "empty that folder and run `pbp restore` again."
        )
