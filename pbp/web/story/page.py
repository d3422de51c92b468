"""The story as one HTML file that loads nothing."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Iterator
from functools import cached_property

from pbp.keys import long_key
from pbp.web.story import xhtml
from pbp.web.story.book import Book, Portrait

_STORY = "<!-- story -->"


class Page(Book):
    extension = "html"
    content_type = "text/html; charset=utf-8"

    @cached_property
    def _drawn(self) -> dict[str, bool]:
        return {}

    @cached_property
    def _held(self) -> dict[str, bool]:
        return {}

    @cached_property
    def _mark(self) -> str:
        return long_key()

    def source(self, key: str) -> str:
        """Only a mark, which `stream` fills in: one post can show thousands of pictures."""
        if key not in self._held:
            self._held[key] = bool(self.image(key))
        return f"{self._mark}{key}{self._mark}" if self._held[key] else ""

    def portrait(self, key: str) -> Portrait | None:
        """Held once, where it first shows, however many posts it heads."""
        source = ""
        if key not in self._drawn:
            source = self.source(key)
            self._drawn[key] = bool(source)
        return Portrait(source, inline=True) if self._drawn[key] else None

    def stream(self) -> Iterator[bytes]:
        start, end = xhtml.render("page.jinja", self.front()).split(_STORY)
        yield start.encode()
        for _, passage in self.passages():
            first, *rest = passage.split(self._mark)
            yield first.encode()
            for key, after in zip(rest[::2], rest[1::2], strict=True):
                yield b"data:image/webp;base64," + b64encode(self.image(key)) + after.encode()
        yield xhtml.render("_lacking.jinja", self.shortfall()).encode()
        yield end.encode()
