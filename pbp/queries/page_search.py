"""Which pages of the notebook match a search, and what to show of each."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.db.models.functions import Left

from games.words import name_order
from pbp import links
from pbp.access import Viewer, notebook
from pbp.notebook.models import Page, PagePart
from pbp.prepared import prepared
from pbp.queries import named
from pbp.queries.excerpts import Piece, excerpt
from pbp.queries.search import FEW, LONGEST_READ, MOST_TERMS, start_of
from pbp.search import index, passages
from pbp.search.words import Term, words_of


@dataclass(frozen=True)
class Entry:
    """Something in the notebook. A character or an NPC may have no page."""

    name: str
    address: str
    what: str
    page: int | None


@dataclass(frozen=True)
class Found:
    entry: Entry
    excerpt: list[Piece]


@prepared
def _of_characters(viewer: Viewer) -> QuerySet[Page, tuple[str, int | None, int, str]]:
    attached = notebook.pages(viewer).exclude(character=None)
    return attached.values_list("kind", "character__number", "pk", "key")


def entries(viewer: Viewer) -> list[Entry]:
    """Pages of every kind, characters and NPCs, by name. A face is listed as its NPC."""
    slug, things = viewer.campaign.slug, named.everything(viewer)
    rows = _of_characters(viewer)
    faces: dict[int | None, int] = {
        number: pk for kind, number, pk, _ in rows if kind == Page.Kind.FACE
    }
    names = {each.character: each.name for each in things}
    found = [
        Entry(each.name, each.address, each.note, each.page or faces.get(each.character))
        for each in things
    ]
    found += [
        Entry(f"Notes on {names[number]}", links.to("page", slug, key), "Character’s notes", pk)
        for kind, number, pk, key in rows
        if kind == Page.Kind.NOTES and number in names
    ]
    return sorted(found, key=lambda entry: name_order(entry.name))


def readable_parts(viewer: Viewer) -> QuerySet[PagePart]:
    """With no join, so that either database starts from the index of words."""
    own = notebook.page_parts(viewer).filter(pk=OuterRef("pk")).values("pk")
    return PagePart.objects.filter(pk=Subquery(own))


def _pages_holding(viewer: Viewer, term: Term) -> set[int]:
    """A page with secrets is read as it would be if those kept from the viewer were never typed."""
    holding, marks = index.holding(term, index.PAGES), passages.cut_marks(term)
    cutting = [index.holding_any(marks, index.PAGES)] if marks else []
    # Most words are on no page, and asking that is far quicker than judging who may read one.
    # It counts, since for `exists` PostgreSQL may read the table in place of the index.
    if not any(PagePart.objects.filter(each).count() for each in (holding, *cutting)):
        return set()
    parts = readable_parts(viewer)
    secrets = PagePart.objects.filter(page=OuterRef("page"), current=True).exclude(secret=None)
    marked = parts.annotate(split=Exists(secrets)).values_list("page_id", "split")
    hits = set(marked.filter(holding))
    doubtful = {page for page, split in hits if split}
    for each in cutting:
        doubtful.update(page for page, split in marked.filter(each) if split)
    found = {page for page, split in hits if not split}
    return found | set(_read_through(parts, sorted(doubtful), term))


def _read_through(parts: QuerySet[PagePart], pages: list[int], term: Term) -> Iterator[int]:
    for start in range(0, len(pages), FEW):
        some = parts.filter(page__in=pages[start : start + FEW], current=True)
        rows = some.order_by("page_id", "id").values_list("page_id", *passages.Piece._fields)
        for page, group in groupby(rows.iterator(chunk_size=10), lambda row: row[0]):
            if term.spaced in passages.passage(passages.Piece(*row[1:]) for row in group):
                yield page


def matches(viewer: Viewer, terms: Sequence[Term]) -> list[Entry]:
    """What has every term in its name or its text. Those with most in the name come first."""
    found = [(entry, f" {' '.join(words_of(entry.name))} ") for entry in entries(viewer)]
    terms = terms[:MOST_TERMS]
    for term in terms:
        in_doubt = any(entry.page and term.spaced not in name for entry, name in found)
        pages = _pages_holding(viewer, term) if in_doubt else set()
        found = [
            (entry, name) for entry, name in found if term.spaced in name or entry.page in pages
        ]
    found.sort(key=lambda each: -sum(term.spaced in each[1] for term in terms))
    return [entry for entry, _ in found]


def results(viewer: Viewer, shown: Iterable[Entry], terms: Sequence[Term]) -> list[Found]:
    if not (shown := list(shown)):
        return []
    parts = notebook.page_parts(viewer).filter(page__in=[each.page for each in shown if each.page])
    texts: dict[int | None, list[str]] = defaultdict(list)
    for page, html in parts.order_by("id").values_list("page", Left("html", LONGEST_READ + 1)):
        texts[page].append(html)
    return [
        Found(each, excerpt(start_of(texts[each.page]), terms) if texts[each.page] else [])
        for each in shown
    ]
