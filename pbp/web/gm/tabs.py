"""The links between the GM's pages."""

from __future__ import annotations

from dataclasses import dataclass, field

from django.http import HttpRequest

from pbp import links
from pbp.access import Viewer
from pbp.queries.gm_queue import queued

# Each section's routes, with the labels of those that have a link of their own.
# Five sections fit one line of a phone. A new page of the GM's goes within one of them.
SECTIONS = {
    "Panels": {"gm": "", "close-session": "", "scheduled-posts": ""},
    "Queue": {"queue": ""},
    "Members": {"members": "Seats", "parties": "Parties", "languages": "Languages"},
    "Log": {"log": ""},
    "Settings": {
        "campaign-settings": "Campaign",
        "campaign-rules": "Rules",
        "discord": "Discord",
        "imports": "Import",
    },
}
_WITH_A_DESIGNER = {"campaign-rules": ("design", "Sheet designer")}


@dataclass
class Link:
    label: str
    url: str
    current: bool
    count: int = 0
    pages: list[Link] = field(default_factory=list)


def gm_pages(request: HttpRequest, viewer: Viewer) -> list[Link]:
    def link(route: str, label: str) -> Link:
        url = links.to(route, viewer.campaign.slug)
        # Every page is under the panels' address, which therefore matches only itself.
        current = request.path == url if route == "gm" else request.path.startswith(url)
        return Link(label, url, current)

    instead = _WITH_A_DESIGNER if viewer.campaign.rulebook.designer else {}
    sections = []
    for label, routes in SECTIONS.items():
        pages = [link(*instead.get(each[0], each)) for each in routes.items()]
        current = any(page.current for page in pages)
        count = queued(viewer) if "queue" in routes else 0
        named = [page for page in pages if page.label]
        sections.append(Link(label, pages[0].url, current, count, named))
    return sections
