"""The base of both kinds of file. It reads a few posts at a time, so memory stays flat."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import tzinfo
from functools import cached_property

from django.db.models import Q
from django.utils.safestring import SafeString

from games.core import Onlooker
from games.results import Role
from games.words import count
from pbp import audience, files
from pbp.access import Viewer, may_fetch_image
from pbp.notebook.models import Page
from pbp.queries import pages, recaps
from pbp.queries.cast import Cast
from pbp.queries.posts import Shown, shown
from pbp.queries.results import ResultLine, Telling, tell
from pbp.queries.scene import Scenes
from pbp.threads.models import Thread
from pbp.web.story import runs, xhtml

_RECAPS = Thread(number=0, title="Recaps")  # a last chapter, which is no thread


@dataclass(frozen=True)
class Choice:
    threads: Sequence[Thread]
    mechanics: bool
    ooc: bool
    secrets: bool
    recaps: bool = False


@dataclass(frozen=True)
class Portrait:
    source: str
    inline: bool = False  # held in the file once; with no `source`, it is there already


@dataclass(frozen=True)
class Excerpt:
    """What was chosen of one post, with its HTML rewritten for the file."""

    post: Shown
    prose: SafeString
    results: list[ResultLine]
    lines: SafeString  # its news, without the steps that a page would fold away
    opening: list[str]  # the words of the rules across the page, above it and below
    closing: list[str]
    portrait: Portrait | None


class Book(ABC):
    """A kind of file says how it holds images, and how it binds the passages together."""

    extension: str
    content_type: str

    def __init__(self, viewer: Viewer, choice: Choice, site: str, zone: tzinfo) -> None:
        self.viewer, self.choice, self.site, self.zone = viewer, choice, site, zone
        self._cast = Cast(viewer.campaign)
        self._scenes, self._public = Scenes(viewer.campaign, self._cast), Viewer(viewer.campaign)
        self._without = {
            name for name, kept in (("ooc", choice.ooc), ("roll-tag", choice.mechanics)) if not kept
        }
        self._lacking: set[str] = set()  # pictures, by key
        self._worth_retrying = self._bucket_failed = False

    def begin(self) -> None:
        """Refuses now, if it must: once it is being sent, a fault costs it pictures."""
        if files.in_bucket() and (image := self.viewer.campaign.images.first()):
            files.exists(image.path)

    def __iter__(self) -> Iterator[bytes]:
        return self.stream()

    @abstractmethod
    def stream(self) -> Iterator[bytes]: ...

    @abstractmethod
    def source(self, key: str) -> str:
        """An image's address within the file; empty if it cannot be had."""

    @abstractmethod
    def portrait(self, key: str) -> Portrait | None: ...

    def image(self, key: str) -> bytes:
        """Empty if it cannot be had. A bucket that fails is not waited for a second time."""
        found = self.viewer.campaign.images.filter(key=key, pdf_name="").first()
        if not (found and may_fetch_image(self.viewer, found)):
            return b""
        try:
            data = b"" if self._bucket_failed else files.read(found.path)
        except files.Unavailable:
            data, self._bucket_failed = b"", True
        if not data:
            self.lacks(key, passing=self._bucket_failed)
        return data

    def lacks(self, key: str, *, passing: bool) -> None:
        self._lacking.add(key)
        self._worth_retrying |= passing

    def shortfall(self) -> dict[str, object]:
        """For the notice of the pictures that it lacks, once every passage is made."""
        lacking = count(len(self._lacking), "picture") if self._lacking else ""
        return {"lacking": lacking, "worth_retrying": self._worth_retrying}

    def front(self) -> dict[str, object]:
        """For the title page."""
        choice = self.choice
        secret = choice.secrets or any(thread.audience for thread in choice.threads)
        chapters = [*choice.threads, *([_RECAPS] if self._recaps else [])]
        return {
            "title": self.viewer.campaign.name,
            "game": self.viewer.campaign.rulebook.name,
            "authors": [seat.name for seat in self._cast.seats.values() if seat.plays],
            "threads": [(thread.number, thread.title) for thread in chapters],
            "secret": secret,
        }

    def passages(self) -> Iterator[tuple[Thread, str]]:
        """For each thread, its heading and its first posts, then the rest in turn."""
        which = Q() if self.choice.secrets else Q(audience=audience.EVERYONE)
        for batch in runs.in_batches(self.choice.threads, self._reader):
            posts: dict[int, Shown] = {}
            for reader in (self.viewer, self._public):
                own = (each for each in batch if self._reader(each.thread) is reader)
                if ids := [pk for each in own for pk in each.ids]:
                    found = shown(reader, None, self._cast, which & Q(post__in=ids))
                    posts |= {post.id: post for post in found}
            if self.choice.mechanics:
                self._scenes.recall(set().union(*(post.procedures for post in posts.values())))
            for thread, first, wanted, _ in batch:
                told = self._told(thread, [posts[pk] for pk in wanted if pk in posts])
                excerpts = [each for telling in told if (each := self._excerpt(telling))]
                if excerpts or first:
                    context = {"thread": thread, "heading": first, "excerpts": excerpts}
                    html = xhtml.render("_passage.jinja", {**context, "zone": self.zone})
                    yield thread, html
        for index, page in enumerate(self._recaps):
            prose = self._rewritten(pages.html_of(self._recaps_reader, [page])[page.pk])
            recap = {"chapter": _RECAPS, "heading": not index, "name": page.name, "prose": prose}
            yield _RECAPS, xhtml.render("_recap.jinja", recap)

    @property
    def _recaps_reader(self) -> Viewer:
        return self.viewer if self.choice.secrets else self._public

    @cached_property
    def _recaps(self) -> list[Page]:
        return list(recaps.readable(self._recaps_reader).reverse()) if self.choice.recaps else []

    def _reader(self, thread: Thread) -> Viewer:
        return self.viewer if self.choice.secrets or thread.audience else self._public

    def _rewritten(self, html: str) -> SafeString:
        if not html:
            return SafeString()
        return SafeString(
            xhtml.rewrite(html, without=self._without, source=self.source, site=self.site)
        )

    def _told(self, thread: Thread, posts: list[Shown]) -> list[Telling]:
        if not self.choice.mechanics:
            return [Telling(replace(post, said=[]), []) for post in posts]
        onlooker = self._cast.onlooker(self.viewer)
        if not self.choice.secrets:
            onlooker = Onlooker()
            for post in posts:
                post.entries = [
                    each for each in post.entries if audience.covers(each.audience, thread.audience)
                ]
        return tell(self._scenes.of(thread), onlooker, posts)

    def _excerpt(self, told: Telling) -> Excerpt | None:
        post = told.post
        if post.post_poll and post.post_poll.whispered and not self.choice.secrets:
            post = replace(post, post_poll=None)
        prose = self._rewritten(post.prose)
        news = self._rewritten("".join(line.html for line in post.said if line.role is Role.NEWS))
        opening, closing = (
            [line.text for line in post.said if line.role is role]
            for role in (Role.OPENING, Role.CLOSING)
        )
        if not (prose or told.results or news or opening or closing):
            return None
        portrait = self.portrait(post.portrait) if prose and post.portrait else None
        return Excerpt(post, prose, told.results, news, opening, closing, portrait)
