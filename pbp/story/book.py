"""What a reader chose to keep, a few posts at a time, so that memory stays flat."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import tzinfo

from django.core.files.storage import default_storage
from django.db.models import Q

from pbp import access, audience
from pbp.access import Viewer
from pbp.play.cast import Cast
from pbp.rolls.drawing import rolls_in
from pbp.rolls.models import Entry
from pbp.story import xhtml
from pbp.story.xhtml import text
from pbp.threads import reading
from pbp.threads.models import Thread
from pbp.writing.images import may_fetch

BATCH = 100


@dataclass(frozen=True)
class Choice:
    threads: Sequence[Thread]
    mechanics: bool
    ooc: bool
    secrets: bool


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
    def portrait(self, key: str) -> str: ...

    def image(self, key: str) -> bytes:
        found = self.viewer.campaign.images.filter(key=key).first()
        if not (found and may_fetch(self.viewer, found) and default_storage.exists(found.path)):
            return b""
        with default_storage.open(found.path) as file:
            return bytes(file.read())

    def front(self) -> dict[str, object]:
        """For the title page."""
        choice = self.choice
        secret = choice.secrets or any(thread.audience for thread in choice.threads)
        return {
            "title": text(self.viewer.campaign.name),
            "game": self.viewer.campaign.rulebook.name,
            "authors": [text(seat.name) for seat in self._cast.seats.values() if seat.plays],
            "threads": [(thread.number, text(thread.title)) for thread in choice.threads],
            "secret": secret,
        }

    def passages(self, thread: Thread) -> Iterator[str]:
        """The thread's heading and its first posts, then the rest in turn."""
        whole_table = not self.choice.secrets and not thread.audience
        reader = Viewer(self.viewer.campaign) if whole_table else self.viewer
        posts = access.posts(reader, thread).order_by("id").values_list("id", flat=True)
        which = Q() if self.choice.secrets else Q(audience=audience.EVERYONE)
        passage, last = f'<h2 id="t{thread.number}">{text(thread.title)}</h2>\n', 0
        while ids := list(posts.filter(id__gt=last)[:BATCH]):
            shown = reading.shown(reader, thread, self._cast, which & Q(post__in=ids))
            if passage := passage + "".join(self._post(thread, post) for post in shown):
                yield passage
            passage, last = "", ids[-1]
        if passage:
            yield passage

    def _rewritten(self, html: str) -> str:
        if not html:
            return ""
        return xhtml.rewrite(html, without=self._without, source=self.source, site=self.site)

    def _post(self, thread: Thread, post: reading.Shown) -> str:
        prose = self._rewritten(post.prose)
        mechanics = self._mechanics(thread, post) if self.choice.mechanics else ""
        if not prose and not mechanics:
            return ""
        author = post.author.name if post.author else "The table"
        day = post.created.astimezone(self.zone)
        meta = f"{author} · " * bool(post.speaker) + f"{day.day} {day:%B %Y}"
        meta += f" · {post.edited}" if post.editors else ""
        portrait = self.portrait(post.portrait) if prose and post.portrait else ""
        return (
            f'<article class="{"post" if prose else "move"}"><header>{portrait}'
            f"<strong>{text(post.speaker or author)}</strong> "
            f'<span class="meta">{text(meta)}</span></header>'
            f'<div dir="auto">{prose}</div>{mechanics}</article>\n'
        )

    def _mechanics(self, thread: Thread, post: reading.Shown) -> str:
        entries = [
            entry
            for entry in post.entries
            if self.choice.secrets or audience.covers(entry.audience, thread.audience)
        ]
        items = "".join(map(_rolls, entries)) + self._rewritten(post.lines)
        return f'<ul class="lines">{items}</ul>' if items else ""


def _rolls(entry: Entry) -> str:
    marks = "Secret: " * bool(entry.audience) + "Void: " * entry.voided
    items = []
    for logged in rolls_in(entry):
        faces = " ".join(f'<span class="die">{die.face}</span>' for die in logged.roll.dice)
        items.append(
            f"<li>{marks}<strong>{text(logged.label)}</strong> {text(logged.roll.notation)} "
            f"{faces} · {text(logged.roll.working)}</li>"
        )
    return "".join(items)
