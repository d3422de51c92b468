"""The base of both kinds of file. It reads a few posts at a time, so memory stays flat."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import tzinfo

from django.core.files.storage import default_storage
from django.db.models import Q
from django.utils.safestring import SafeString

from pbp import access, audience
from pbp.access import Viewer, may_fetch_image
from pbp.queries.cast import Cast
from pbp.queries.posts import Shown, shown
from pbp.rolls.models import Entry
from pbp.threads.models import Thread
from pbp.web.story import xhtml

BATCH = 100


@dataclass(frozen=True)
class Choice:
    threads: Sequence[Thread]
    mechanics: bool
    ooc: bool
    secrets: bool


@dataclass(frozen=True)
class Portrait:
    source: str
    inline: bool = False  # held in the file once; with no `source`, it is there already


@dataclass(frozen=True)
class Excerpt:
    """What was chosen of one post, with its HTML rewritten for the file."""

    post: Shown
    prose: SafeString
    lines: SafeString
    entries: list[Entry]
    portrait: Portrait | None


class Book(ABC):
    """A kind of file says how it holds images, and how it binds the passages together."""

    extension: str
    content_type: str

    def __init__(self, viewer: Viewer, choice: Choice, site: str, zone: tzinfo) -> None:
        self.viewer, self.choice, self.site, self.zone = viewer, choice, site, zone
        self._cast = Cast(viewer.campaign)
        self._without = {
            name for name, kept in (("ooc", choice.ooc), ("roll-tag", choice.mechanics)) if not kept
        }

    @abstractmethod
    def stream(self) -> Iterator[bytes]: ...

    @abstractmethod
    def source(self, key: str) -> str:
        """An image's address within the file; empty if it cannot be had."""

    @abstractmethod
    def portrait(self, key: str) -> Portrait | None: ...

    def image(self, key: str) -> bytes:
        found = self.viewer.campaign.images.filter(key=key).first()
        if not (
            found and may_fetch_image(self.viewer, found) and default_storage.exists(found.path)
        ):
            return b""
        with default_storage.open(found.path) as file:
            return bytes(file.read())

    def front(self) -> dict[str, object]:
        """For the title page."""
        choice = self.choice
        secret = choice.secrets or any(thread.audience for thread in choice.threads)
        return {
            "title": self.viewer.campaign.name,
            "game": self.viewer.campaign.rulebook.name,
            "authors": [seat.name for seat in self._cast.seats.values() if seat.plays],
            "threads": [(thread.number, thread.title) for thread in choice.threads],
            "secret": secret,
        }

    def passages(self, thread: Thread) -> Iterator[str]:
        """The thread's heading and its first posts, then the rest in turn."""
        whole_table = not self.choice.secrets and not thread.audience
        reader = Viewer(self.viewer.campaign) if whole_table else self.viewer
        posts = access.posts(reader, thread).order_by("id").values_list("id", flat=True)
        which = Q() if self.choice.secrets else Q(audience=audience.EVERYONE)
        heading, last = True, 0
        while (ids := list(posts.filter(id__gt=last)[:BATCH])) or heading:
            batch = shown(reader, thread, self._cast, which & Q(post__in=ids))
            excerpts = [each for post in batch if (each := self._excerpt(thread, post))]
            if excerpts or heading:
                context = {"thread": thread, "heading": heading, "excerpts": excerpts}
                yield xhtml.render("_passage.jinja", {**context, "zone": self.zone})
            heading, last = False, max(ids, default=last)

    def _rewritten(self, html: str) -> SafeString:
        if not html:
            return SafeString()
        return SafeString(
            xhtml.rewrite(html, without=self._without, source=self.source, site=self.site)
        )

    def _excerpt(self, thread: Thread, post: Shown) -> Excerpt | None:
        prose, lines, entries = self._rewritten(post.prose), SafeString(), []
        if self.choice.mechanics:
            lines = self._rewritten(post.lines)
            entries = [
                entry
                for entry in post.entries
                if self.choice.secrets or audience.covers(entry.audience, thread.audience)
            ]
        if not (prose or lines or entries):
            return None
        portrait = self.portrait(post.portrait) if prose and post.portrait else None
        return Excerpt(post, prose, lines, entries, portrait)
