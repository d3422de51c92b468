"""The posts and pages that link to a page or a character, in text that this reader may see."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.db.models import OuterRef, Subquery

from pbp import access, links
from pbp.access import Viewer, notebook
from pbp.characters.models import Character
from pbp.notebook.models import Page
from pbp.queries import named, page_search, search
from pbp.queries.excerpts import Piece
from pbp.queries.named import Named
from pbp.queries.page_search import Entry
from pbp.queries.pages import with_edited
from pbp.search import index, passages
from pbp.search.words import Term, words_of
from pbp.threads.models import Part

NEWEST = 5  # shown under the page itself


class Source(NamedTuple):
    """A post's id and key, or a page."""

    when: datetime
    post: tuple[int, str] | None = None
    entry: Entry | None = None


@dataclass(frozen=True)
class Mention:
    title: str
    address: str
    when: datetime
    excerpt: list[Piece]
    is_page: bool


class Mentions:
    def __init__(self, viewer: Viewer, thing: Named) -> None:
        self.viewer, self.thing = viewer, thing
        self._names = named.names_of(viewer, thing)
        self._marks = sorted(set(map(passages.link_mark, self._names)))
        found = [*self._posts(), *self._pages()]
        self.sources = sorted(found, key=lambda source: source.when, reverse=True)

    def _posts(self) -> list[Source]:
        # As in a search, a join would have the database walk every post of the campaign.
        own = access.parts(self.viewer).filter(pk=OuterRef("pk")).values("pk")
        parts = Part.objects.filter(index.holding_any(self._marks), pk=Subquery(own))
        rows = set(parts.values_list("post_id", "post__key", "post__created"))
        return [Source(when, post=(pk, key)) for pk, key, when in sorted(rows, reverse=True)]

    def _pages(self) -> list[Source]:
        holding = index.holding_any(self._marks, index.PAGES)
        parts = page_search.readable_parts(self.viewer).filter(holding)
        if not (ids := set(parts.values_list("page_id", flat=True))):
            return []
        pages = with_edited(self.viewer, notebook.pages(self.viewer).filter(pk__in=ids))
        edited = dict(pages.values_list("pk", "edited"))  # type: ignore[misc]
        return [
            Source(edited[entry.page] or self.viewer.campaign.created, entry=entry)
            for entry in page_search.entries(self.viewer)
            if entry.page in edited and entry.address != self.thing.address
        ]

    def shown(self, sources: Sequence[Source]) -> list[Mention]:
        viewer, slug = self.viewer, self.viewer.campaign.slug
        terms = [Term(tuple(words), False) for name in self._names if (words := words_of(name))]
        ids = [each.post[0] for each in sources if each.post]
        posts = {each.key: each for each in search.results(viewer, ids, terms)}
        entries = [each.entry for each in sources if each.entry]
        pages = {each.entry: each.excerpt for each in page_search.results(viewer, entries, terms)}
        found = []
        for when, post, entry in sources:
            if entry:
                found.append(Mention(entry.name, entry.address, when, pages[entry], is_page=True))
            elif post and (said := posts.get(post[1])):
                title, address = (
                    f"{said.speaker}, in {said.thread}",
                    links.to("post", slug, said.key),
                )
                found.append(Mention(title, address, when, said.excerpt, is_page=False))
        return found

    def newest(self) -> list[Mention]:
        return self.shown(self.sources[:NEWEST])


def mentions_of(viewer: Viewer, subject: Page | Character) -> Mentions | None:
    """None if nothing that the viewer may see links to it."""
    thing = named.find(viewer, subject)
    found = Mentions(viewer, thing) if thing else None
    return found if found and found.sources else None
