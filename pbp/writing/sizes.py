"""Giving pictures their width and height, so that a page does not jump as they load.

Stored HTML has no sizes. Adding them here serves old posts, imports and restored backups alike.
A picture that has been removed gives way to words that say so. A link to a PDF likewise gets its
file's size, or says that it has been removed.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from html import escape, unescape
from io import BytesIO

import PIL.Image
from django.db import OperationalError
from django.utils.safestring import SafeString

from pbp import files, links, markup
from pbp.campaigns.models import Campaign
from pbp.writing.models import Image

PICTURE = re.compile(r'<img src="[^"]*/i/([a-z0-9]+)/"')
_PDF = re.compile(r'<a href="[^"]*/c/[^"/]+/pdf/([a-z0-9]+)/"')
_ATTRIBUTES = r'(?: [\w-]+="[^"]*")*'
_WHOLE_PICTURE = re.compile(rf'{PICTURE.pattern}(?: alt="([^"]*)")?{_ATTRIBUTES}>')
_REMOVED = '<span class="hint removed">'
_LINK_TO_REMOVED = re.compile(
    rf'<a href="[^"]*/i/[a-z0-9]+/"{_ATTRIBUTES}>((?:{_REMOVED}[^<]*</span>|\s|<br>)+)</a>'
)


def upload_keys(html: str) -> set[str]:
    """Of the pictures that it shows, and the PDFs that it links to."""
    return {*PICTURE.findall(html), *(_PDF.findall(html) if "/pdf/" in html else ())}


def sized(campaign: Campaign, texts: Sequence[SafeString]) -> Sequence[SafeString]:
    """The same HTML with its uploads' sizes, for one query, or none if it has no upload.

    All joined parts are shown through here, so it also drops the marks of languages understood.
    """
    texts = [SafeString(markup.understood(html)) for html in texts]
    keys = {key for html in texts for key in upload_keys(html)}
    if not keys:
        return texts
    uploads = Image.objects.filter(campaign=campaign, key__in=keys)
    images = [each for each in uploads if not each.pdf_name]
    pdfs = {each.key: each for each in uploads if each.pdf_name}
    known = {image.key: image for image in images if image.width or _measure_on_disk(image)}

    def with_size(tag: re.Match[str]) -> str:
        image = known.get(tag[1])
        return f'{tag[0]} width="{image.width}" height="{image.height}"' if image else tag[0]

    gone = keys - {image.key for image in images}
    kept = [_without(gone, html) for html in texts] if gone else texts
    return [SafeString(_with_pdfs(campaign, pdfs, PICTURE.sub(with_size, html))) for html in kept]


def _with_pdfs(campaign: Campaign, pdfs: dict[str, Image], html: str) -> str:
    if "/pdf/" not in html:
        return html

    def described(link: re.Match[str]) -> str:
        if (pdf := pdfs.get(link[1])) is None:
            return f"{link[2]} {_REMOVED}[PDF removed]</span>"
        return (
            f'{link[0]} <span class="hint">({_pdf_size(pdf.size)})</span>' if pdf.size else link[0]
        )

    prefix = re.escape(links.to("pdf", campaign.slug, "key").removesuffix("key/"))
    return re.sub(rf'<a href="{prefix}([a-z0-9]+)/"{_ATTRIBUTES}>(.*?)</a>', described, html)


def _pdf_size(size: int) -> str:
    """A PDF's size, for someone who may be paying for the download."""
    amount = f"{size / 1024**2:.1f}\xa0MB" if size >= 1024**2 else f"{size // 1024 or 1}\xa0kB"
    return f"PDF,\xa0{amount}"


def _without(gone: set[str], html: str) -> str:
    def in_words(tag: re.Match[str]) -> str:
        if tag[1] not in gone:
            return tag[0]
        described = "" if tag[2] in (None, "", "Image") else f": {escape(unescape(tag[2]))}"
        return f"{_REMOVED}[Picture removed{described}]</span>"

    return _LINK_TO_REMOVED.sub(r"\1", _WHOLE_PICTURE.sub(in_words, html))


def _measure_on_disk(image: Image) -> bool:
    """No page waits for a bucket: a picture in one is measured when it is first fetched."""
    try:
        return not files.in_bucket() and measure(image, files.read(image.path))
    except OSError:
        return False


def measure(image: Image, content: bytes) -> bool:
    """Read its size from its file's header and keep that, unless the file is damaged."""
    try:
        with PIL.Image.open(BytesIO(content), formats=["WEBP"]) as picture:
            image.width, image.height = picture.size
    except (OSError, ValueError, PIL.Image.DecompressionBombError):
        return False
    with suppress(OperationalError):  # a full disk must not stop people reading
        Image.objects.filter(pk=image.pk).update(width=image.width, height=image.height)
    return True
