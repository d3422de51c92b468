"""The ZIP file that holds a backup or an export. It needs no Django. See docs/backups.md."""

from __future__ import annotations

import json
import os
import re
import shutil
import stat
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Any, NoReturn

from pydantic import BaseModel, ValidationError

from games.refusal import Refusal

MANIFEST = "manifest.json"
UPLOADS = "uploads/"
LONGEST_ROW = 16 * 1024 * 1024
_LEAVES = re.compile(r"^/|^[A-Za-z]:|\\|(^|/)\.\.(/|$)|[\x00-\x1f]")
# What zipfile raises, by the part of the file that is broken.
_BROKEN = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)


@dataclass(frozen=True)
class Kind:
    name: str
    version: int
    called: str
    opened_by: str
    limit: int | None = None  # bytes, unpacked


BACKUP = Kind("pbp-backup", 1, "a backup of a whole site", "pbp restore")
EXPORT = Kind("pbp-campaign", 1, "an export of one campaign", "pbp import", limit=1024**3)


class Table(BaseModel):
    columns: list[str]
    rows: int


class Manifest(BaseModel):
    format: str
    version: int
    made: datetime
    tables: dict[str, Table]
    uploads: int
    migrations: list[tuple[str, str]] = []  # a backup's schema
    secret_key: str = ""  # only in a backup


def damaged(cause: str) -> Refusal:
    return Refusal(f"The file is damaged: {cause.rstrip('.')}.")


def newer(cause: str) -> Refusal:
    return Refusal(f"The file is from a newer release of pbp ({cause}). Upgrade, then try again.")


class Writer:
    def __init__(self, packed: zipfile.ZipFile, kind: Kind) -> None:
        self._zip = packed
        self.manifest = Manifest(
            format=kind.name, version=kind.version, made=datetime.now(UTC), tables={}, uploads=0
        )

    @property
    def unpacked(self) -> int:
        return sum(member.file_size for member in self._zip.infolist())

    def table(self, name: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        table = self.manifest.tables[name] = Table(columns=list(columns), rows=0)
        encode = json.JSONEncoder(ensure_ascii=False, default=_text).encode
        with self._zip.open(f"tables/{name}.jsonl", "w", force_zip64=True) as out:
            for row in rows:
                out.write(f"{encode(row)}\n".encode(errors="backslashreplace"))
                table.rows += 1

    def upload(self, name: str, content: IO[bytes]) -> None:
        with self._zip.open(UPLOADS + name, "w") as out:
            shutil.copyfileobj(content, out)
        self.manifest.uploads += 1


def _text(value: object) -> str:
    """Dates and times, to the microsecond."""
    return value.isoformat() if hasattr(value, "isoformat") else str(value)


@contextmanager
def writing(out: IO[bytes], kind: Kind) -> Iterator[Writer]:
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as packed:
        writer = Writer(packed, kind)
        yield writer
        packed.writestr(MANIFEST, writer.manifest.model_dump_json(indent=1, exclude_defaults=True))


@contextmanager
def creating(path: Path, kind: Kind) -> Iterator[Writer]:
    """The file appears whole or not at all, and only its owner can read it."""
    try:
        _check_replaceable(path, kind)
        handle, draft = tempfile.mkstemp(dir=path.parent, prefix=".pbp-", suffix=".partial")
        try:
            with os.fdopen(handle, "wb") as out:
                with writing(out, kind) as writer:
                    yield writer
                out.flush()
                os.fsync(handle)
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        culprit = str(error.filename or ".partial")
        about = "" if culprit.endswith(".partial") else f" ({culprit})"
        raise Refusal(f"Cannot write {path}: {error.strerror or error}{about}.") from error


def _check_replaceable(path: Path, kind: Kind) -> None:
    """A slip of the keyboard must not overwrite the database."""
    if not path.exists() or (path.is_file() and not path.stat().st_size):
        return
    try:
        if path.is_file():
            with zipfile.ZipFile(path) as packed:
                if _manifest_json(packed).get("format") == kind.name:
                    return
    except (Refusal, *_BROKEN):
        pass
    raise Refusal(f"{path} exists and is not {kind.called}, so it was left alone.")


class Reader:
    """A file whose every member has been read once and found whole."""

    def __init__(self, packed: zipfile.ZipFile, kind: Kind) -> None:
        self._zip = packed
        members = [member for member in packed.infolist() if not member.is_dir()]
        self.unpacked = sum(member.file_size for member in members)
        _check_paths(packed.infolist())
        if kind.limit and self.unpacked > kind.limit:
            raise Refusal(f"The file unpacks to {self.unpacked:,} bytes; the limit is 1 GB.")
        self.manifest = _manifest(_manifest_json(packed), kind)
        self.uploads = {
            member.filename.removeprefix(UPLOADS): member.file_size
            for member in members
            if member.filename.startswith(UPLOADS)
        }
        tables = {f"tables/{name}.jsonl" for name in self.manifest.tables}
        if missing := tables - set(packed.namelist()):
            raise damaged(f"{min(missing)} is missing")
        if len(self.uploads) != self.manifest.uploads:
            raise damaged(f"it holds {len(self.uploads)} of {self.manifest.uploads} uploads")
        if broken := packed.testzip():
            raise damaged(f"{broken} fails its checksum")

    def rows(self, name: str) -> Iterator[Mapping[str, Any]]:
        """None at all, if the table is newer than the file."""
        if (table := self.manifest.tables.get(name)) is None:
            return
        count = 0
        with self._zip.open(f"tables/{name}.jsonl") as lines:
            while line := lines.readline(LONGEST_ROW):
                if line.isspace():
                    continue
                count += 1
                row = _json(line, f"row {count} of {name}")
                del line  # it can be megabytes, and would be held while its row is stored
                if not isinstance(row, list) or len(row) != len(table.columns):
                    raise damaged(f"row {count} of {name} does not match its columns")
                yield dict(zip(table.columns, row, strict=True))
        if count != table.rows:
            raise damaged(f"{name} holds {count:,} of {table.rows:,} rows")

    def upload(self, name: str) -> IO[bytes]:
        return self._zip.open(UPLOADS + name)


def _no_constant(name: str) -> NoReturn:
    raise ValueError(name)


_decode = json.JSONDecoder(parse_constant=_no_constant).decode


def _json(text: bytes, what: str) -> Any:
    try:
        return _decode(text.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        raise damaged(f"{what} is not JSON, or is too long") from None


def _check_paths(members: Sequence[zipfile.ZipInfo]) -> None:
    for member in members:
        if _LEAVES.search(member.orig_filename) or stat.S_ISLNK(member.external_attr >> 16):
            raise Refusal(f"The file holds a path that leaves its folder: {member.filename!r}.")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # zipfile unpacks the other methods with no bound on memory.
            raise damaged(f"{member.filename!r} is packed by a method other than deflate")
    if len({member.filename for member in members}) != len(members):
        raise damaged("it holds two files of one name")


def _manifest_json(packed: zipfile.ZipFile) -> dict[str, Any]:
    if MANIFEST not in packed.namelist():
        return {}
    with packed.open(MANIFEST) as text:
        found = _json(text.read(LONGEST_ROW), MANIFEST)
    return found if isinstance(found, dict) else {}


def _manifest(found: Mapping[str, Any], kind: Kind) -> Manifest:
    for other in (BACKUP, EXPORT):
        if other != kind and found.get("format") == other.name:
            raise Refusal(f"The file is {other.called}. Open it with `{other.opened_by}`.")
    if found.get("format") != kind.name:
        raise Refusal(f"The file is not {kind.called}: it has no {MANIFEST} that says so.")
    if isinstance(found.get("version"), int) and found["version"] > kind.version:
        raise newer(f"format {found['version']}; this one reads up to {kind.version}")
    try:
        return Manifest.model_validate(found)
    except ValidationError as error:
        raise damaged(f"“{error.errors()[0]['loc'][0]}” in {MANIFEST} is wrong") from None


@contextmanager
def opening(path: Path, kind: Kind) -> Iterator[Reader]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror}.") from None
    with file:
        if file.read(2) != b"PK":
            raise Refusal(f"{path} is not {kind.called}: it is not a ZIP file.")
        try:
            reader = Reader(zipfile.ZipFile(file), kind)
        except _BROKEN as error:
            raise damaged(f"it is cut short or garbled ({error})") from None
        yield reader
