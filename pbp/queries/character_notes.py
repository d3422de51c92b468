"""A character's notes, for its sheet."""

from __future__ import annotations

from dataclasses import dataclass

from pbp.access import Viewer, notebook
from pbp.characters.models import Character
from pbp.notebook.models import Page
from pbp.queries.pages import html_of


@dataclass(frozen=True)
class Notes:
    page: Page | None
    html: str
    may_write: bool


def character_notes(viewer: Viewer, character: Character) -> Notes | None:
    """None for anyone but its player and the GMs, whether or not it has any."""
    if character.npc or not viewer.may_edit(character):
        return None
    page = notebook.kept_pages(viewer).filter(kind=Page.Kind.NOTES, character=character).first()
    html = html_of(viewer, [page])[page.pk] if page and page.state == Page.State.LIVE else ""
    may_write = notebook.may_write(viewer) and not viewer.borrowed
    return Notes(page, html, may_write) if page or may_write else None
