"""The story as one HTML file that loads nothing."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Iterator
from functools import cached_property

from django.template.loader import render_to_string

from pbp.story.book import Book

_STORY = "<!-- story -->"


class Page(Book):
    extension = "html"
    content_type = "text/html; charset=utf-8"

    @cached_property
    def _drawn(self) -> dict[str, bool]:
        return {}

    def source(self, key: str) -> str:
        data = self.image(key)
        return f"data:image/webp;base64,{b64encode(data).decode()}" if data else ""

    def portrait(self, key: str) -> str:
        """Held once, where it first shows, however many posts it heads."""
        if key in self._drawn:
            picture = f'<use href="#i{key}"/>'
        else:
            source = self.source(key)
            self._drawn[key] = bool(source)
            picture = f'<image id="i{key}" href="{source}" width="1" height="1"/>'
        drawn = f'<svg class="portrait" viewBox="0 0 1 1" aria-hidden="true">{picture}</svg>'
        return drawn if self._drawn[key] else ""

    def stream(self) -> Iterator[bytes]:
        start, end = render_to_string("story/page.html", self.front()).split(_STORY)
        yield start.encode()
        for thread in self.choice.threads:
            yield from map(str.encode, self.passages(thread))
        yield end.encode()
