"""Turning an upload into a plain WebP: upright, in sRGB, and with nothing but its pixels."""

from contextlib import suppress
from io import BytesIO

from PIL import Image, ImageCms, ImageOps

from games.refusal import Refusal

MAX_BYTES = 10 * 1024 * 1024
MAX_PIXELS = 50_000_000
LONGEST_SIDE = 4096
PORTRAIT_SIDE = 256
_FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "BMP", "AVIF")
_TOO_MANY_PIXELS = "An image can be 50 megapixels. Make this one smaller and try again."
_UNREADABLE = "That file is damaged, or is not a JPEG, PNG, WebP, AVIF, GIF or BMP image."
_HEIC = "That photo is in the HEIC format. Save or share it as a JPEG, and upload that."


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
    except (OSError, ValueError, SyntaxError, RuntimeError) as error:
        raise Refusal(_HEIC if data[4:11] == b"ftyphei" else _UNREADABLE, "image") from error
    if portrait:
        picture = ImageOps.fit(picture, (PORTRAIT_SIDE, PORTRAIT_SIDE), centering=(0.5, 0.3))
    picture.info = {}
    encoded = BytesIO()
    picture.save(encoded, "WEBP", quality=85, method=1)
    return encoded.getvalue()


def _plain(picture: Image.Image, side: int) -> Image.Image:
    profile = picture.info.get("icc_profile")
    mode = "RGBA" if picture.has_transparency_data else "RGB"
    if picture.mode.startswith("I"):  # 16 bits of grey, which a plain conversion would clip
        picture = picture.convert("I").point(lambda level: level / 256).convert("L")
    if picture.mode in ("P", "1") or mode == "RGBA":
        picture = picture.convert(mode) if picture.mode != mode else picture
    picture.thumbnail((side, side))
    picture = ImageOps.exif_transpose(picture)
    if profile:
        with suppress(ImageCms.PyCMSError):  # a broken profile only shifts the colours
            srgb = ImageCms.createProfile("sRGB")
            converted = ImageCms.profileToProfile(picture, BytesIO(profile), srgb, outputMode=mode)
            picture = converted or picture
    return picture.convert(mode)
