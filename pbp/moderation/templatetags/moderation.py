from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from django import template
from django.db.models import QuerySet

from pbp import access
from pbp.access import Viewer
from pbp.prepared import prepared

register = template.Library()

# Five sections fit one line of a phone. A new page of the GM's goes within one of them.
SECTIONS = {
    "Panels": {"": "", "close": ""},
    "Queue": {"queue": ""},
    "Members": {"members": "Seats", "parties": "Parties"},
    "Log": {"log": ""},
    "Settings": {"settings": "Campaign", "rules": "Rules", "discord": "Discord"},
}


@dataclass
class Link:
    label: str
    url: str
    current: bool
    count: int = 0
    pages: list[Link] = field(default_factory=list)


@prepared
def _queue(viewer: Viewer) -> QuerySet[Any, int]:
    waiting = (access.reports, access.join_requests, access.pending_characters)
    first, *rest = (each(viewer).order_by().values_list("pk", flat=True) for each in waiting)
    return first.union(*rest, all=True)


@register.simple_tag
def queued(viewer: Viewer) -> int:
    """How many things wait in the GM's queue."""
    return len(_queue(viewer))


@register.simple_tag(takes_context=True)
def gm_pages(context: template.Context) -> list[Link]:
    viewer = context["viewer"]
    root = f"{viewer.campaign.url}gm/"
    here = context["request"].path.removeprefix(root).partition("/")[0]
    sections = []
    for label, paths in SECTIONS.items():
        pages = [
            Link(name, root + f"{path}/".lstrip("/"), path == here) for path, name in paths.items()
        ]
        count = queued(viewer) if "queue" in paths else 0
        named = [page for page in pages if page.label]
        sections.append(Link(label, pages[0].url, here in paths, count, named))
    return sections
