"""As much of the notebook as suits a scene's side."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from django.db.models import Max

from games.fields import fold
from pbp.access import Viewer
from pbp.access.faces import appearances
from pbp.access.notebook import pages
from pbp.notebook.models import Page
from pbp.queries import faces
from pbp.queries.pages import folders
from pbp.threads.models import Thread

MOST_FOLDERS = 20
MOST_IN_A_FOLDER = 8
MOST_PEOPLE = 6
MOST_RECAPS = 2


@dataclass(frozen=True)
class Shelf:
    """A folder's first pages."""

    name: str
    pages: list[Page]
    count: int


def shelves(viewer: Viewer) -> list[Shelf]:
    return [
        Shelf(each.name, each.pages[:MOST_IN_A_FOLDER], len(each.pages)) for each in folders(viewer)
    ]


def whole_folder(viewer: Viewer, name: str) -> Shelf:
    found = next((each.pages for each in folders(viewer) if fold(each.name) == fold(name)), [])
    return Shelf(found[0].folder if found else "", found, len(found))


def recaps(viewer: Viewer) -> list[Page]:
    return list(pages(viewer).filter(kind=Page.Kind.RECAP).order_by("-session")[:MOST_RECAPS])


def people(viewer: Viewer, scene: Thread) -> list[Any]:
    """Those who were last seen in this scene come first."""
    here = appearances(viewer).filter(post__thread=scene).values_list("character")
    latest = dict(here.annotate(Max("post")))
    return sorted(faces.known_to_the_table(viewer), key=lambda npc: -latest.get(npc.pk, 0))
