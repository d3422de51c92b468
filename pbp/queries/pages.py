"""The notebook's pages, as one viewer may read them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import OuterRef, QuerySet, Subquery
from django.utils.safestring import SafeString

from games.fields import fold
from games.words import name_order
from pbp.access import Viewer
from pbp.access import notebook as access
from pbp.notebook.models import Page, PageVersion
from pbp.writing.sizes import sized


@dataclass(frozen=True)
class Folder:
    name: str  # empty for the pages that are in none
    pages: list[Page]


def html_of(viewer: Viewer, pages: Iterable[Page]) -> dict[int, SafeString]:
    """By each page's id. It is empty if the viewer may see none of the text."""
    ids = [page.pk for page in pages]
    parts = access.page_parts(viewer, removed=True).filter(page__in=ids).order_by("id")
    pieces = defaultdict(list)
    for page, html in parts.values_list("page", "html"):
        pieces[page].append(html)
    texts = [SafeString("".join(pieces[pk])) for pk in ids]
    return dict(zip(ids, sized(viewer.campaign, texts), strict=True))


def with_edited(viewer: Viewer, pages: QuerySet[Page]) -> QuerySet[Page]:
    """Adds `edited`: when each last changed in this viewer's sight, or None."""
    seen = PageVersion.objects.filter(viewer.admitted(), page=OuterRef("pk")).order_by("-number")
    return pages.annotate(edited=Subquery(seen.values("created")[:1]))


def newest_seen(viewer: Viewer, page: Page) -> PageVersion | None:
    if page.pk is None:
        return None
    seen = access.page_versions(viewer).filter(page=page).select_related("seat")
    return seen.order_by("-number").first()


def folders(viewer: Viewer) -> list[Folder]:
    """Ordinary pages, by name, with those in no folder first. Folders match in any letter case."""
    found: dict[str, Folder] = {}
    pages = access.pages(viewer).filter(kind=Page.Kind.PAGE).order_by("id")
    for page in pages:
        page.campaign = viewer.campaign
        found.setdefault(fold(page.folder), Folder(page.folder, [])).pages.append(page)
    for folder in found.values():
        folder.pages.sort(key=lambda page: name_order(page.name))
    return sorted(found.values(), key=lambda folder: (bool(folder.name), name_order(folder.name)))
