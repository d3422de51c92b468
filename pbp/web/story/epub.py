"""The story as an EPUB 3 book, zipped as it is sent."""

from __future__ import annotations

import io
import threading
import weakref
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import tzinfo
from tempfile import SpooledTemporaryFile
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from django.utils import timezone
from django.utils.safestring import SafeString
from PIL import Image

from games.refusal import Refusal
from pbp.access import Viewer
from pbp.actions.posts import pictures
from pbp.web.story import xhtml
from pbp.web.story.book import Book, Choice, Portrait

MOST_WAITING = 2  # books with large pictures, each of which holds one of the server's threads
_SMALL = 1024  # pixels a side
_places = threading.Semaphore(MOST_WAITING)
_IN_MEMORY = 2_000_000  # bytes; one chapter's pictures can be many more, and wait on the disk


class _Tail(SpooledTemporaryFile[bytes]):
    """The unsent end of a file. A zip seeks back only within the member that it is writing."""

    sent = 0

    def tell(self) -> int:
        return self.sent + super().tell()

    def seek(self, position: int, whence: int = 0, /) -> int:
        return self.sent + super().seek(position - self.sent * (whence == 0), whence)

    def take(self) -> Iterator[bytes]:
        super().seek(0)
        while data := self.read(_IN_MEMORY):
            self.sent += len(data)
            yield data
        super().seek(0)
        self.truncate(0)


def _as_jpeg(data: bytes) -> bytes:
    """Many e-readers cannot show WebP. A small picture is not worth a turn at the decoder."""
    with Image.open(io.BytesIO(data)) as image:
        if max(image.size) > _SMALL:
            return pictures.as_jpeg(data)
        paper = Image.new("RGBA", image.size, "white")
        paper.alpha_composite(image.convert("RGBA"))
    file = io.BytesIO()
    paper.convert("RGB").save(file, "JPEG", quality=85)
    return file.getvalue()


class Epub(Book):
    extension = "epub"
    content_type = "application/epub+zip"

    def __init__(self, viewer: Viewer, choice: Choice, site: str, zone: tzinfo) -> None:
        super().__init__(viewer, choice, site, zone)
        self._images: dict[str, bool] = {}
        self._leave: Callable[[], object] = lambda: None

    def begin(self) -> None:
        super().begin()
        small = {"width__range": (1, _SMALL), "height__range": (1, _SMALL)}
        if self.viewer.campaign.images.filter(pdf_name="").exclude(**small).exists():
            if not _places.acquire(blocking=False):
                raise pictures.Busy("The site is busy making other books. Try again in a minute.")
            self._leave = weakref.finalize(self, _places.release)

    def close(self) -> None:
        """The response calls this, however the download ends."""
        self._leave()

    def source(self, key: str) -> str:
        if key not in self._images:
            data = self.image(key)
            try:
                data = data and _as_jpeg(data)
            except (OSError, Refusal) as fault:  # an import's may be damaged past its header
                self.lacks(key, passing=isinstance(fault, pictures.Busy))
                data = b""
            self._images[key] = bool(data)
            if data:
                self._zip.writestr(f"book/{key}.jpg", data, ZIP_STORED)
        return f"{key}.jpg" if self._images[key] else ""

    def portrait(self, key: str) -> Portrait | None:
        source = self.source(key)
        return Portrait(source) if source else None

    def _add(self, name: str, template: str, **context: object) -> None:
        self._zip.writestr(name, xhtml.render(template, context))

    def stream(self) -> Iterator[bytes]:
        chapters, places = [], Counter[int]()
        with _Tail(_IN_MEMORY) as tail:
            with ZipFile(tail, "w", ZIP_DEFLATED) as self._zip:
                self._zip.writestr("mimetype", self.content_type, ZIP_STORED)
                self._add("META-INF/container.xml", "container.xml.jinja")
                self._add("book/book.css", "book.css")
                for thread, passage in self.passages():
                    places[thread.number] += 1
                    chapters.append(f"t{thread.number}-{places[thread.number]}")
                    name = f"book/{chapters[-1]}.xhtml"
                    self._add(
                        name, "chapter.xhtml.jinja", title=thread.title, passage=SafeString(passage)
                    )
                    yield from tail.take()
                self._add(
                    "book/front.xhtml", "front.xhtml.jinja", **self.front(), **self.shortfall()
                )
                self._add(
                    "book/package.opf",
                    "package.opf.jinja",
                    **self.front(),
                    identifier=self.viewer.campaign.log_id,
                    modified=f"{timezone.now():%Y-%m-%dT%H:%M:%SZ}",
                    chapters=chapters,
                    images=[key for key, held in self._images.items() if held],
                )
            yield from tail.take()
