"""The files that a GM brought, whether loose, in a folder or in a ZIP."""

from __future__ import annotations

import io
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from functools import partial
from pathlib import Path
from typing import IO
from urllib.parse import unquote

from games.refusal import Refusal

MOST_BYTES = 2**30  # unpacked
MOST_FILES = 20_000
LONGEST_ZIP_INDEX = 5 * 2**20
# Real exports shrink to a fiftieth at best. Deflate's own limit is about a thousandth.
_BOMB_RATIO, _BOMB_SIZE = 500, 10 * 2**20
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError)
_ELSEWHERE = re.compile(r"/|[a-z][a-z\d+.-]*+:", re.I)


@dataclass(frozen=True, slots=True)
class File:
    name: str  # to show
    path: str  # within its folder or ZIP, with "/". Empty for a file that was named by itself
    key: str  # different for every file
    size: int
    saved: datetime
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    find: Callable[[str], File | None]  # a file in or under this one's folder

    def beside(self, reference: str) -> File | None:
        """The file that a page or an export refers to, if it lies in or under its own folder."""
        for spelling in dict.fromkeys((unquote(reference), reference)):
            if (path := _inward(spelling)) and (found := self.find(path)):
                return found
        return None


def _inward(path: str) -> str:
    path = path.replace("\\", "/")
    steps = [step for step in path.split("/") if step not in ("", ".")]
    return "" if _ELSEWHERE.match(path) or ".." in steps else "/".join(steps)


def on_disk(name: str, place: Path, path: str = "") -> File:
    found = place.stat()
    saved = datetime.fromtimestamp(found.st_mtime, UTC)
    find = partial(_find_on_disk, place)
    return File(name, path, str(place), found.st_size, saved, lambda: place.open("rb"), find)


def _find_on_disk(beside: Path, path: str) -> File | None:
    folder = beside.parent.resolve()
    # A Mac may spell the accents of a folder's name otherwise than the page does.
    for form in dict.fromkeys(unicodedata.normalize(each, path) for each in ("NFC", "NFD")):
        place = folder / form
        with suppress(OSError, ValueError, RuntimeError):  # a name that no file can have; a loop
            if place.is_relative_to(folder) and place.resolve() == place and place.is_file():
                return on_disk(place.name, place)
    return None


class Listing:
    """Lists folders and ZIPs, within limits that hold for all of them together."""

    def __init__(self, stack: ExitStack, zone: tzinfo) -> None:
        self._stack = stack
        self._zone = zone
        self._files = self._bytes = 0

    def count(self, name: str, size: int) -> None:
        self._files += 1
        self._bytes += size
        if self._bytes > MOST_BYTES:
            raise Refusal(f"With {name}, this is over 1 GB unpacked. Bring it in several imports.")
        if self._files > MOST_FILES:
            raise _too_many_files(name)

    def folder(self, top: Path) -> Iterator[File]:
        for folder, folders, names in os.walk(top):
            folders.sort()
            for place in (Path(folder, name) for name in sorted(names)):
                if stat.S_ISREG(place.lstat().st_mode):
                    path = place.relative_to(top).as_posix()
                    file = on_disk(path, place, path)
                    self.count(path, file.size)
                    yield file

    def zip(self, file: File) -> list[File]:
        with _damage_told(file.name):
            opened = self._stack.enter_context(_ZipOnDisk(file))
            archive = self._stack.enter_context(zipfile.ZipFile(opened))
        opened.listed = True
        self._bytes -= file.size
        members: dict[str, File] = {}
        for info in archive.infolist():
            path = _inward(_name_in_zip(info))
            if not path or info.is_dir() or stat.S_ISLNK(info.external_attr >> 16):
                continue
            _check_member(file.name, info)
            self.count(file.name, info.file_size)
            name = f"{path} (in {file.name})"
            members[_spelling(path)] = File(
                name,
                path,
                f"{file.key}/{path}",
                info.file_size,
                _saved(info, self._zone) or file.saved,
                partial(_open_member, name, archive, info),
                partial(_find_member, members, path),
            )
        return list(members.values())


class _ZipOnDisk(io.FileIO):
    """`zipfile` reads a ZIP's whole index at once, and makes an object of every entry."""

    def __init__(self, file: File) -> None:
        super().__init__(file.key)
        self.listed = False
        self._shown = file.name

    def read(self, size: int | None = -1, /) -> bytes:
        if not self.listed and (size or 0) > LONGEST_ZIP_INDEX:
            raise _too_many_files(self._shown)
        return super().read(size)


def _too_many_files(name: str) -> Refusal:
    return Refusal(
        f"With {name}, there are too many files: one import takes up to {MOST_FILES:,}. "
        "Bring them in several imports."
    )


def _name_in_zip(info: zipfile.ZipInfo) -> str:
    """A Mac writes names in UTF-8, and does not set the flag that says so."""
    with suppress(UnicodeError):
        return info.filename.encode("cp437").decode()
    return info.filename


def _saved(info: zipfile.ZipInfo, zone: tzinfo) -> datetime | None:
    with suppress(ValueError):
        return datetime(*info.date_time, tzinfo=zone)
    return None


def _spelling(path: str) -> str:
    return unicodedata.normalize("NFC", path)


def _find_member(members: dict[str, File], beside: str, path: str) -> File | None:
    folder, slash, _ = beside.rpartition("/")
    return members.get(_spelling(folder + slash + path))


def _check_member(name: str, info: zipfile.ZipInfo) -> None:
    if info.flag_bits & 1:
        raise Refusal(f"{name} has a password. Make a ZIP with none.")
    # The other methods unpack a whole block at once, however large it turns out.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Refusal(f"{name} is packed in an unusual way. Make an ordinary ZIP (Deflate).")
    if info.file_size > max(_BOMB_SIZE, info.compress_size * _BOMB_RATIO):
        raise Refusal(f"{name} unpacks to over {_BOMB_RATIO} times its size, as no export does.")


@contextmanager
def _damage_told(name: str) -> Iterator[None]:
    try:
        yield
    except _ZIP_ERRORS as error:
        raise Refusal(f"{name} is damaged or incomplete. Make the ZIP again.") from error


@contextmanager
def _open_member(name: str, archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Iterator[IO[bytes]]:
    with _damage_told(name), archive.open(info) as opened:
        yield opened
