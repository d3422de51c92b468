"""Sessions and their recaps, as one viewer may read them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db.models import QuerySet

from pbp.access import Viewer, notebook
from pbp.notebook.models import Page
from pbp.queries import passages

OPENING = 180  # characters
ON_FRONT_PAGE = 3


@dataclass(frozen=True)
class Recap:
    session: int
    page: Page | None  # none if it has no recap that this viewer may read
    opening: str = ""


def readable(viewer: Viewer) -> QuerySet[Page]:
    """The newest first."""
    return notebook.pages(viewer).filter(kind=Page.Kind.RECAP).order_by("-session")


def openings(viewer: Viewer, pages: Iterable[Page]) -> dict[int, str]:
    """Without secrets, which out of their boxes would pass for common knowledge."""
    found = {page.pk: "" for page in pages}
    parts = notebook.page_parts(viewer).filter(page__in=list(found), secret=None)
    for page, excerpt in parts.order_by("id").values_list("page", "excerpt"):
        found[page] = passages.cut(f"{found[page]} {excerpt}", OPENING)
    return found


def told(viewer: Viewer, pages: Sequence[Page]) -> list[Recap]:
    words = openings(viewer, pages)
    return [Recap(page.session or 0, page, words[page.pk]) for page in pages]


def of_sessions(viewer: Viewer, sessions: Sequence[int]) -> list[Recap]:
    pages = list(readable(viewer).filter(session__in=list(sessions)))
    written = {recap.session: recap for recap in told(viewer, pages)}
    return [written.get(session) or Recap(session, None) for session in sessions]


def sessions(viewer: Viewer) -> list[int]:
    """The newest first: those with a recap, and for a GM every closed one."""
    written = set(readable(viewer).values_list("session", flat=True))
    closed = range(1, viewer.campaign.session) if viewer.gm else ()
    return sorted({*closed, *filter(None, written)}, reverse=True)


def neighbours(viewer: Viewer, page: Page) -> tuple[Page | None, Page | None]:
    """The recaps before and after one."""
    if page.kind != Page.Kind.RECAP:
        return None, None
    others = readable(viewer)
    before, after = others.filter(session__lt=page.session), others.filter(session__gt=page.session)
    return before.first(), after.last()
