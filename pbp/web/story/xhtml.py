"""Turning a post's stored HTML into XHTML that needs nothing from the site."""

from __future__ import annotations

import re
from collections.abc import Callable, Set
from html import escape
from html.parser import HTMLParser
from urllib.parse import quote

from django.template.loader import render_to_string

_EMPTY = {"br", "hr", "img"}
_KEPT = {"class", "href", "title", "start", "type"}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_STRAY_PERCENT = re.compile("%(?![0-9a-fA-F]{2})")
_NOT_URI = re.compile(r'[\s"#<>\[\\\]^`{|}]')
_IMAGE = re.compile(r"/c/[^/]+/i/([a-z0-9]+)/")


def render(template: str, context: dict[str, object]) -> str:
    """One of templates/story/, without the characters that XML forbids."""
    return _NOT_XML.sub("", render_to_string(f"story/{template}", context, using="jinja2"))


def _address(href: str, site: str) -> str:
    """Browsers forgive a stray % or a second #. An EPUB's checker does not."""
    if href.startswith("/") and not href.startswith("//"):
        href = site + href
    pieces = _STRAY_PERCENT.sub("%25", href).split("#", 1)
    return "#".join(_NOT_URI.sub(lambda found: quote(found[0]), piece) for piece in pieces)


class _Rewriter(HTMLParser):
    def __init__(self, without: Set[str], source: Callable[[str], str], site: str) -> None:
        super().__init__()
        self._without, self._source, self._site = without, source, site
        self.written: list[str] = []
        self.shows = False
        self._open: list[str] = []  # how each open element ends
        self._skipping = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {name: value or "" for name, value in attrs}
        if self._skipping or self._without & set(values.get("class", "").split()):
            self._skipping += tag not in _EMPTY
        elif tag == "img":
            self._image(values)
        elif _IMAGE.fullmatch(values.get("href", "")) or values.get("class") == "name-link":
            self._open.append("")
        else:
            if "href" in values:
                values["href"] = _address(values["href"], self._site)
            kept = "".join(f' {name}="{escape(values[name])}"' for name in values if name in _KEPT)
            self.written.append(f"<{tag}{kept}{'/' if tag in _EMPTY else ''}>")
            if tag not in _EMPTY:
                self._open.append(f"</{tag}>")
            self.shows |= tag == "hr"

    def _image(self, values: dict[str, str]) -> None:
        ours, alt = _IMAGE.fullmatch(values.get("src", "")), escape(values.get("alt", ""))
        source = self._source(ours[1]) if ours else ""
        self.written.append(f'<img src="{source}" alt="{alt}"/>' if source else f"[{alt}]")
        self.shows = True

    def handle_endtag(self, tag: str) -> None:
        if tag in _EMPTY:
            return
        if self._skipping:
            self._skipping -= 1
        elif self._open:
            self.written.append(self._open.pop())

    def handle_data(self, data: str) -> None:
        if not self._skipping:
            self.written.append(escape(data))
            self.shows |= not data.isspace()

    def result(self) -> str:
        self.close()
        return "".join([*self.written, *reversed(self._open)]) if self.shows else ""


def rewrite(html: str, *, without: Set[str], source: Callable[[str], str], site: str) -> str:
    """Leaves out elements of the classes `without`. Empty if that leaves nothing to see.

    `source` gives the address of an image from its key, or nothing if it cannot be had.
    """
    rewriter = _Rewriter(without, source, site)
    rewriter.feed(html)
    return rewriter.result()
