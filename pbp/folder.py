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


def unquoted(value: str) -> str:
    """Windows' `set` and Docker's env files leave quotes on a setting."""
    value = value.strip()
    quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "\"'"
    return value[1:-1].strip() if quoted else value


def chosen() -> str:
    """PBP_DATA_DIR. Earlier releases kept its quotes, so a site's folder may have them."""
    value = os.environ.get("PBP_DATA_DIR", "").strip()
    return value if os.path.isdir(value) else unquoted(value)  # noqa: PTH112 (Path("") is a folder)


def path(default_name: str = "pbp") -> Path:
    try:
        return (
            Path(chosen()).expanduser().resolve()
            if chosen()
            else user_data_path(default_name, False)
        )
    except RuntimeError as error:
        raise Refusal(f"PBP_DATA_DIR must be a folder's full path; it is {chosen()!r}.") from error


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
            with os.fdopen(handle, "w", encoding="utf-8") as out:
                out.write(first or secrets.token_urlsafe(48))
                out.flush()
                os.fsync(handle)
            if not file.exists():
                Path(draft).replace(file)
        finally:
            Path(draft).unlink(missing_ok=True)
    if key := file.read_text("utf-8").strip():
        return key
    raise Refusal(f"{file} is empty. Put its key back, or delete it, which signs everyone out.")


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
