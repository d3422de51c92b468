"""Turning an upload into a plain WebP: upright, in sRGB, and with nothing but its pixels."""

import struct
from contextlib import suppress
from io import BytesIO

from PIL import ExifTags, Image, ImageCms, ImageOps

from games.refusal import Refusal

try:
    from pillow_heif import register_heif_opener
except ImportError:
    TAKES_HEIC = False
else:
    TAKES_HEIC = True
    register_heif_opener(thumbnails=False)

MAX_BYTES = 10 * 1024 * 1024
MAX_PIXELS = 64_000_000
LONGEST_SIDE = 4096
PORTRAIT_SIDE = 256
# For a file picker. An iPhone makes a JPEG of a HEIC photo unless HEIC is listed.
TYPES = "image/jpeg,image/png,image/webp,image/avif,image/gif,image/bmp"
if TAKES_HEIC:
    TYPES += ",.heic,.heif"
_FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "BMP", "AVIF", *(["HEIF"] if TAKES_HEIC else []))
_HEIC_BRANDS = {b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx"}
_TOO_MANY_PIXELS = "An image can be 64 megapixels. Make this one smaller and try again."
_UNREADABLE = "That file is damaged, or is not a JPEG, PNG, WebP, AVIF, GIF or BMP image."
_NO_HEIC = (
    "That photo is in the HEIC format, which this site's host has not turned on. "
    "Save or share it as a JPEG, and upload that."
)
_BAD_HEIC = "That HEIC photo is damaged. Save or share it as a JPEG, and upload that."
# What Pillow's readers raise on bytes that they do not expect.
_MALFORMED = (OSError, ValueError, SyntaxError, RuntimeError, TypeError, EOFError, struct.error)
_TURNS = {  # by EXIF orientation
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def encode(data: bytes, *, portrait: bool = False) -> bytes:
    if len(data) > MAX_BYTES:
        raise Refusal("An image can be 10 MB. Make this one smaller and try again.", "image")
    try:
        with Image.open(BytesIO(data), formats=_FORMATS) as opened:
            if opened.width * opened.height > MAX_PIXELS:
                raise Refusal(_TOO_MANY_PIXELS, "image")
            picture = _plain(opened, 4 * PORTRAIT_SIDE if portrait else LONGEST_SIDE)
    except Image.DecompressionBombError as error:
        raise Refusal(_TOO_MANY_PIXELS, "image") from error
    except _MALFORMED as error:
        raise Refusal(_why_unreadable(data), "image") from error
    if portrait:
        picture = ImageOps.fit(picture, (PORTRAIT_SIDE, PORTRAIT_SIDE), centering=(0.5, 0.3))
    picture.info = {}
    encoded = BytesIO()
    picture.save(encoded, "WEBP", quality=85, method=1)
    return encoded.getvalue()


def _why_unreadable(data: bytes) -> str:
    brands = {data[at : at + 4] for at in range(8, 40, 4)}
    if data[4:8] == b"ftyp" and brands & _HEIC_BRANDS:
        return _BAD_HEIC if TAKES_HEIC else _NO_HEIC
    return _UNREADABLE


def _upright(picture: Image.Image) -> Image.Image:
    """Pillow's `exif_transpose` also writes the other tags back, and fails on an odd one."""
    turn = None
    with suppress(OverflowError, *_MALFORMED):
        turn = _TURNS.get(int(picture.getexif().get(ExifTags.Base.Orientation, 1)))
    return picture if turn is None else picture.transpose(turn)


def _plain(picture: Image.Image, side: int) -> Image.Image:
    profile = picture.info.get("icc_profile")
    mode = "RGBA" if picture.has_transparency_data else "RGB"
    if picture.mode.startswith("I"):  # 16 bits of grey, which a plain conversion would clip
        picture = picture.convert("I").point(lambda level: level / 256).convert("L")
    if picture.mode in ("P", "1") or mode == "RGBA":
        picture = picture.convert(mode) if picture.mode != mode else picture
    picture.thumbnail((side, side))
    picture = _upright(picture)
    if profile:
        with suppress(ImageCms.PyCMSError):  # a broken profile only shifts the colours
            srgb = ImageCms.createProfile("sRGB")
            converted = ImageCms.profileToProfile(picture, BytesIO(profile), srgb, outputMode=mode)
            picture = converted or picture
    return picture.convert(mode)
