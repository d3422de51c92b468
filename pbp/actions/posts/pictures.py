"""Turning an upload into a plain WebP: upright, in sRGB, and with nothing but its pixels.

Pictures are decoded one at a time, by `decoder.py`.
"""

import json
import logging
import os
import re
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryFile
from time import monotonic

from games.refusal import Refusal
from pbp.actions.posts import decoder
from pbp.actions.posts.decoder import LONGEST_SIDE, MAX_SIDE, PORTRAIT_SIDE, Exit

TAKES_HEIC = find_spec("pillow_heif") is not None
MAX_BYTES = 10 * 1024 * 1024
MAX_PIXELS = decoder.MAX_PIXELS
MAX_MEMORY = 380_000_000  # resident in the decoder
MAX_SECONDS = 60
MOST_WAITING = 4  # uploads, the one being served included; `pbp serve` has more threads
# For a file picker. An iPhone makes a JPEG of a HEIC photo unless HEIC is listed.
TYPES = "image/jpeg,image/png,image/webp,image/avif,image/gif,image/bmp"
if TAKES_HEIC:
    TYPES += ",.heic,.heif"
_HEIC_BRANDS = {b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx"}
_UNREADABLE = "That file is damaged, or is not a JPEG, PNG, WebP, AVIF, GIF or BMP image."
_NO_HEIC = (
    "That photo is in the HEIC format, which this site's host has not turned on. "
    "Save or share it as a JPEG, and upload that."
)
_BAD_HEIC = "That HEIC photo is damaged. Save or share it as a JPEG, and upload that."
_TOO_SLOW = "That image took too long to read. Make it smaller, or save it as a plain JPEG or PNG."
_REASONS: dict[int, str] = {
    Exit.TOO_MANY_PIXELS: "An image can be 64 megapixels. Make this one smaller and try again.",
    Exit.TOO_LONG: f"An image can be {MAX_SIDE:,} pixels long. Make this one smaller.",
    Exit.OUT_OF_MEMORY: (
        "Reading that image takes more memory than this site allows. Make it smaller "
        f"({LONGEST_SIDE:,} pixels a side is all that is kept), or save it as a PNG."
    ),
}
# Or glibc would keep what one stage has freed while the next takes more.
_THRIFT = {"MALLOC_ARENA_MAX": "1", "MALLOC_MMAP_THRESHOLD_": "1048576"}

_log = logging.getLogger(__name__)
_places = threading.Semaphore(MOST_WAITING)
_turn = threading.Lock()


class Busy(Refusal):
    """Too many requests are waiting for the decoder. The same one will work later."""


@contextmanager
def place_in_line() -> Iterator[None]:
    """Held by an upload while it decodes, so that uploads cannot take every server thread."""
    if not _places.acquire(blocking=False):
        raise Busy("The site is busy with other pictures. Try again in a few seconds.", "image")
    try:
        yield
    finally:
        _places.release()


def encode(data: bytes, *, portrait: bool = False, lossless: bool = False) -> bytes:
    """`lossless` is for a picture that will be `covered`: lossy blocks bleed into others."""
    if len(data) > MAX_BYTES:
        raise Refusal("An image can be 10 MB. Make this one smaller and try again.", "image")
    if _is_heic(data) and not TAKES_HEIC:
        raise Refusal(_NO_HEIC, "image")
    if portrait:
        return _decode(data, "portrait", 4 * PORTRAIT_SIDE)
    return _decode(data, "lossless" if lossless else "picture", LONGEST_SIDE)


def covered(stored: bytes, boxes: Sequence[Sequence[int]], span: int) -> bytes:
    """With each left, top, right and bottom painted out. `span` is its whole width or height."""
    details = json.dumps([span, boxes], separators=(",", ":"))
    return _decode(stored, f"cover:{details}", LONGEST_SIDE)


def as_jpeg(stored: bytes) -> bytes:
    """On white."""
    return _decode(stored, "jpeg", LONGEST_SIDE)


def _decode(data: bytes, job: str, side: int) -> bytes:
    with _turn:
        for quarters in (4, 3, 2):  # what does not fit in memory may do so at a smaller size
            code, result = _run(data, job, side * quarters // 4)
            if code != Exit.OUT_OF_MEMORY:
                break
    if code:
        raise Refusal(_REASONS.get(code, _BAD_HEIC if _is_heic(data) else _UNREADABLE), "image")
    return result


def _run(data: bytes, job: str, side: int) -> tuple[int, bytes]:
    # Under uWSGI or mod_wsgi, `sys.executable` may be the server, or another Python.
    python = shutil.which(f"{sys.exec_prefix}/bin/python3.{sys.version_info.minor}")
    command = [python or sys.executable, "-P", decoder.__file__, job, str(side)]
    with TemporaryFile() as given, TemporaryFile() as result, TemporaryFile() as errors:
        given.write(data)
        given.seek(0)
        with subprocess.Popen(
            command, stdin=given, stdout=result, stderr=errors, env=os.environ | _THRIFT
        ) as process:
            try:
                code = _watch(process)
            finally:
                process.kill()
        if code and code not in list(Exit):
            errors.seek(0)
            said = errors.read(4000).decode(errors="replace")
            _log.error("The picture decoder ended with %s. %s", code, said)
        result.seek(0)
        return code, result.read()


def _watch(process: subprocess.Popen[bytes]) -> int:
    deadline = monotonic() + MAX_SECONDS
    while monotonic() < deadline:
        with suppress(subprocess.TimeoutExpired):
            code = process.wait(0.005)
            return Exit.OUT_OF_MEMORY if code == -9 else code  # killed by the system
        if _resident(process.pid) > MAX_MEMORY:
            return Exit.OUT_OF_MEMORY
    raise Refusal(_TOO_SLOW, "image")


def _resident(pid: int) -> int:
    """In bytes. Only Linux says."""
    with suppress(OSError):
        if found := re.search(rb"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_bytes()):
            return int(found[1]) * 1024
    return 0


def _is_heic(data: bytes) -> bool:
    brands = {data[at : at + 4] for at in range(8, 40, 4)}
    return data[4:8] == b"ftyp" and bool(brands & _HEIC_BRANDS)
