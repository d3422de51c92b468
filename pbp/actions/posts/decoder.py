"""The program that decodes one picture: `decoder.py JOB SIDE <picture >result`.

It is a process of its own, so that its memory can be watched and is all given back, and so that a
file which hangs or crashes a decoder harms nothing else. It imports nothing of the site.
"""

import json
import math
import re
import struct
import sys
from collections.abc import Callable
from contextlib import suppress
from enum import IntEnum
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from typing import Any

from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError, WebPImagePlugin

MAX_PIXELS = 64_000_000
MAX_SIDE = 65_535  # as in a JPEG; a decoder's memory also grows with one row
LONGEST_SIDE = 4096
PORTRAIT_SIDE = 256
LARGEST_LOSSLESS = 30_000_000  # bytes
COVER_COLOUR = (43, 39, 33)

_FORMATS = ("JPEG", "PNG", "GIF", "BMP", "AVIF")
_WEBP = WebPImagePlugin.WebPImageFile.format  # importing it saves loading every plugin
_BAND_PIXELS = 1_000_000
_LONGEST_STREAMED = 16_384  # libvips holds hundreds of rows
_MOST_RESERVED = 1_500_000_000  # bytes; decoders reserve far more than they use
# What the readers raise on bytes that they do not expect.
_MALFORMED = (OSError, ValueError, SyntaxError, RuntimeError, TypeError, EOFError, struct.error)
_NO_MEMORY = re.compile("out of memory|insufficient memory|memory alloc", re.IGNORECASE)
_TURNS = {  # by EXIF orientation
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

Size = tuple[int, int]


class Exit(IntEnum):
    UNREADABLE = 10
    TOO_MANY_PIXELS = 11
    TOO_LONG = 12
    OUT_OF_MEMORY = 13


def _check(size: Size) -> None:
    if math.prod(size) > MAX_PIXELS:
        sys.exit(Exit.TOO_MANY_PIXELS)
    if max(size) > MAX_SIDE:
        sys.exit(Exit.TOO_LONG)


def _decoded(data: bytes, side: int) -> Image.Image:
    """Its first frame, no longer than `side`, with its tags and its colour profile in `info`."""
    if data[:4] == b"RIFF" and data[8:12] == b"WEBP":
        return _streamed(data, side)  # Pillow would hold four copies
    try:
        opened = Image.open(BytesIO(data), formats=_FORMATS)
    except UnidentifiedImageError:
        if data[4:8] == b"ftyp" and find_spec("pillow_heif"):
            return _heic(data, side)
        raise
    _check(opened.size)
    in_rows = opened.format in ("JPEG", "MPO", "PNG") and not opened.info.get("interlace")
    if in_rows and math.prod(opened.size) > LONGEST_SIDE**2 and opened.width <= _LONGEST_STREAMED:
        return _streamed(data, side)
    opened.load()
    mode = "RGBA" if opened.has_transparency_data else "RGB"

    def rows(top: int, bottom: int) -> Image.Image:
        band = opened.crop((0, top, opened.width, bottom))
        if band.mode.startswith("I"):  # 16 bits of grey, which a plain conversion would clip
            band = band.convert("I").point(lambda level: level / 256).convert("L")
        # Grey and CMYK stay as they are, to match their colour profiles.
        return band if band.mode in ("L", "CMYK") and mode == "RGB" else band.convert(mode)

    picture = _shrunk(rows, opened.size, side)
    picture.info = opened.info
    return picture


def _shrunk(rows: Callable[[int, int], Image.Image], size: Size, side: int) -> Image.Image:
    """A band at a time, since converting or resizing the whole would copy it twice over."""
    scale = min(1, side / max(size))
    width, height = (max(1, round(length * scale)) for length in size)
    step = size[1] / height
    at_once = max(1, int(_BAND_PIXELS / size[0] / step))
    how, margin = (Image.Resampling.BICUBIC, 8) if step < 4 else (Image.Resampling.BOX, 0)
    picture = Image.new(rows(0, 1).mode, (width, height))
    for first in range(0, height, at_once):
        count = min(at_once, height - first)
        start, end = first * step, min((first + count) * step, size[1])
        top = max(0, int(start) - margin)
        band = rows(top, min(size[1], math.ceil(end) + margin))
        box = (0, start - top, size[0], end - top)
        picture.paste(band.resize((width, count), how, box), (0, first))
    return picture


def _heic(data: bytes, side: int) -> Image.Image:
    """Not through Pillow's plugin, which copies it whole. libheif has turned it upright."""
    import pillow_heif

    photo: Any = pillow_heif.open_heif(BytesIO(data), remove_stride=False)
    _check(photo.size)
    pixels, stride = memoryview(photo.data), photo.stride

    def rows(top: int, bottom: int) -> Image.Image:
        size, band = (photo.size[0], bottom - top), bytes(pixels[top * stride : bottom * stride])
        return Image.frombytes(photo.mode, size, band, "raw", photo.mode, stride)

    picture = _shrunk(rows, photo.size, side)
    picture.info = {"icc_profile": photo.info.get("icc_profile")}
    return picture


def _streamed(data: bytes, side: int) -> Image.Image:
    """libvips shrinks a picture as it reads it."""
    import pyvips

    pyvips.cache_set_max(0)
    pyvips.concurrency_set(1)
    try:
        header = pyvips.Image.new_from_buffer(data, "")
        _check((header.width, header.height))
        small = pyvips.Image.thumbnail_buffer(
            data, side, size="down", no_rotate=True, option_string="fail_on=truncated"
        ).colourspace("srgb")
        pixels = small.write_to_memory()
    except pyvips.Error as error:
        raise ValueError(error) from error
    mode, size = "RGBA" if small.hasalpha() else "RGB", (small.width, small.height)
    del small  # and its decoder, before the pixels are copied
    picture = Image.frombuffer(mode, size, pixels, "raw", mode, 0, 1)
    names = {"exif": "exif-data", "xmp": "xmp-data", "icc_profile": "icc-profile-data"}
    picture.info = {ours: header.get(its) for ours, its in names.items() if header.get_typeof(its)}
    return picture


def _upright(picture: Image.Image) -> Image.Image:
    """Pillow's `exif_transpose` also writes the other tags back, and fails on an odd one."""
    turn = None
    with suppress(OverflowError, *_MALFORMED):
        turn = _TURNS.get(int(picture.getexif().get(ExifTags.Base.Orientation, 1)))
    return picture if turn is None else picture.transpose(turn)


def _plain(data: bytes, side: int) -> Image.Image:
    picture = _upright(_decoded(data, side))
    mode = "RGBA" if picture.mode.upper() in ("RGBA", "LA") else "RGB"
    if profile := picture.info.get("icc_profile"):
        with suppress(ImageCms.PyCMSError):  # a broken profile only shifts the colours
            srgb = ImageCms.createProfile("sRGB")
            converted = ImageCms.profileToProfile(picture, BytesIO(profile), srgb, outputMode=mode)
            picture = converted or picture
    if picture.mode != mode:
        picture = picture.convert(mode)
    picture.info = {}
    return picture


def _on_white(picture: Image.Image) -> Image.Image:
    if picture.mode == "RGB":
        return picture
    paper = Image.new("RGB", picture.size, "white")
    paper.paste(picture, mask=picture)
    return paper


def _covered(data: bytes, side: int, span: int, boxes: list[list[int]]) -> Image.Image:
    """Painted before any resizing, so that nothing under a box can tint a pixel beside it."""
    picture = _on_white(_plain(data, MAX_SIDE))
    width, height = picture.size
    margin = max(picture.size) // 512  # further than shrinking the upload spread any pixel
    for left, top, right, bottom in boxes:
        starts = (left * width // span - margin, top * height // span - margin)
        ends = (-(-right * width // span) + margin, -(-bottom * height // span) + margin)
        picture.paste(COVER_COLOUR, (*starts, *ends))
    picture.thumbnail((side, side))
    return picture


def _result(job: str, side: int, data: bytes) -> bytes:
    job, _, details = job.partition(":")
    picture = _covered(data, side, *json.loads(details)) if job == "cover" else _plain(data, side)
    if job == "portrait":
        picture = ImageOps.fit(picture, (PORTRAIT_SIDE, PORTRAIT_SIDE), centering=(0.5, 0.3))
    result = BytesIO()
    if job == "jpeg":
        _on_white(picture).save(result, "JPEG", quality=85)
        return result.getvalue()
    try:
        if job == "lossless":
            picture = _on_white(picture)
            picture.save(result, _WEBP, lossless=True, quality=0, method=0)
        else:
            picture.save(result, _WEBP, quality=85, method=1)
    except ValueError as error:  # its pixels are sound by now
        raise MemoryError from error
    if job == "lossless" and result.tell() > LARGEST_LOSSLESS:
        raise MemoryError  # and so it is tried again, smaller
    return result.getvalue()


def _confine() -> None:
    if sys.platform == "linux":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if not 0 <= soft < _MOST_RESERVED:
            resource.setrlimit(resource.RLIMIT_DATA, (_MOST_RESERVED, hard))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(OSError):  # if the machine runs out, it is this that is killed
            Path("/proc/self/oom_score_adj").write_text("1000")


def main() -> None:
    _confine()
    try:
        sys.stdout.buffer.write(_result(sys.argv[1], int(sys.argv[2]), sys.stdin.buffer.read()))
    except Image.DecompressionBombError:
        sys.exit(Exit.TOO_MANY_PIXELS)
    except MemoryError:
        sys.exit(Exit.OUT_OF_MEMORY)
    except _MALFORMED as error:
        print(error, file=sys.stderr)
        sys.exit(Exit.OUT_OF_MEMORY if _NO_MEMORY.search(str(error)) else Exit.UNREADABLE)


if __name__ == "__main__":
    main()
