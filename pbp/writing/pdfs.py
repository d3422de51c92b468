"""What counts as a PDF, and what one is called. Nothing here opens it: it is only handed on."""

import re
import unicodedata

from games.refusal import Refusal

MAX_BYTES = 25 * 1024 * 1024
MAX_NAME = 120
TYPE = "application/pdf"

_JUNK_BEFORE = 4096  # some programs write their own headers or warnings first
_HEADER = re.compile(rb"%PDF-\d")
_INDEX = re.compile(rb"startxref\s*+(?>%[^\r\n]*+\s*+)*+\d")
_OBJECT = re.compile(rb"\d\s\d{1,5}\s{1,2}obj\b")
_NOT_IN_A_NAME = re.compile(r'[\s<>:"/\\|?*]+')
_JOINERS = "\u200c\u200d"  # invisible, but part of Persian words and of emoji
_INVISIBLE = ("Cc", "Cf", "Cs", "Co")
_ENDING = re.compile(r"\.pdf[\s.]*+$", re.I)


def has_header(data: bytes) -> bool:
    """An archive that holds a PDF is not one."""
    return bool(_HEADER.search(data, 0, _JUNK_BEFORE)) and not data.startswith(b"PK\x03\x04")


def is_meant(name: str, content_type: str, data: bytes) -> bool:
    """Whether an upload says that it is a PDF, or is one and does not say that it is a picture."""
    if _ENDING.search(name) or content_type == TYPE:
        return True
    return has_header(data) and not content_type.startswith("image/")


def check(data: bytes) -> None:
    if len(data) > MAX_BYTES:
        raise Refusal("A PDF can be at most 25 MB. Compress or split this one.", "image")
    if not has_header(data):
        raise Refusal(
            "That file is named as a PDF, but is not one. Open it, print or export it as a PDF, "
            "and upload that.",
            "image",
        )
    # One that is laid out for the web has an index at its start too, with objects after it.
    last = data.rfind(b"startxref")
    if last < 0 or not _INDEX.match(data, last) or _OBJECT.search(data, last):
        raise Refusal("That PDF is cut short. Download or save it again, and upload that.", "image")


def safe_name(name: str) -> str:
    """One that any system can save, and that cannot pass for another kind of file."""
    spaced = _NOT_IN_A_NAME.sub(" ", unicodedata.normalize("NFC", name))
    seen = "".join(c for c in spaced if c in _JOINERS or unicodedata.category(c) not in _INVISIBLE)
    stem = " ".join(_ENDING.sub("", seen).replace("\ufffc", "").split())
    return f"{stem.lstrip('. ')[: MAX_NAME - 4].rstrip('. ') or 'Handout'}.pdf"


def link_markup(name: str, address: str) -> str:
    """As a tag, since Markdown's "[GM screen.pdf](…)" would open a secret."""
    plain = name.translate(str.maketrans("[［]］`", "(())'"))
    plain = re.sub(r"([()])(?:\s*\1)+", r"\1", plain)
    escaped = re.sub(r"~|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", plain)
    return f"[url={address}]{escaped}[/url]"
