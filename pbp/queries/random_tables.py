"""The numbered lists of a page as one viewer sees them, and who may see a roll on each."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, reduce
from hashlib import sha256

from games.refusal import Refusal
from pbp import access, audience
from pbp.access import Viewer
from pbp.access.notebook import page_parts, pages
from pbp.markup import random_tables
from pbp.markup.random_tables import Dice, Entry, Joined, NumberedList
from pbp.notebook.models import Page, PagePart
from pbp.threads.models import Thread

MOST_TABLES = 100  # on one page
MOST_SCENES = 10  # to choose from
_LONGEST_HEADING = 60


@dataclass
class RandomTable:
    page: Page
    parts: list[PagePart]
    text: Joined
    numbered: NumberedList
    page_readers: str

    def part_at(self, place: int) -> PagePart:
        return self.parts[self.text.part_at(place)]

    @property
    def secret(self) -> int | None:
        """Which of the page's secrets the list stands in."""
        return self.part_at(self.numbered.start).secret

    @cached_property
    def readers(self) -> str:
        """Those who see every entry. To anyone else, the die alone would say how many there are."""
        places = [self.numbered.start, *(entry.opens for entry in self.numbered.entries)]
        audiences = {self.part_at(place).audience for place in places}
        return reduce(audience.both, audiences, self.page_readers)

    @property
    def only_gms(self) -> bool:
        return self.readers == audience.GMS

    @cached_property
    def has_secret_entry(self) -> bool:
        """An open roll could then show no entry, or a die that others' list does not have."""
        return not all(map(self._is_shared, self.numbered.entries))

    def _is_shared(self, entry: Entry) -> bool:
        pieces = list(self.text.cut(entry.start, entry.end))
        shared = [html for n, html in pieces if self.parts[n].secret == self.secret]
        said = "".join(shared)
        return self.part_at(entry.opens).secret == self.secret and (
            len(shared) == len(pieces) or "<img" in said or bool(random_tables.words_of(said))
        )

    @cached_property
    def label(self) -> str:
        """The page's name and the heading above the list, without any secret in that heading."""
        pieces = self.text.cut(*self.numbered.heading)
        shared = "".join(html for n, html in pieces if self.parts[n].secret in (None, self.secret))
        heading = random_tables.words_of(shared, spoilers=False)[:_LONGEST_HEADING]
        named = heading and heading.casefold() != self.page.name.casefold()
        return f"{self.page.name}: {heading}" if named else self.page.name

    @cached_property
    def key(self) -> str:
        """Made only of what its viewer sees, and changed by any edit to that."""
        html = self.text.html[self.numbered.start : self.numbered.end]
        return sha256(f"{bool(self.readers)}\n{self.label}\n{html}".encode()).hexdigest()[:24]

    @cached_property
    def dice(self) -> Dice:
        return random_tables.dice_for(self.numbered)

    @property
    def flaw(self) -> str:
        """Why it cannot be rolled; empty if it can."""
        try:
            random_tables.dice_for(self.numbered)
        except Refusal as refusal:
            return refusal.message
        return ""


def _page_readers(viewer: Viewer, page: Page) -> str:
    """An NPC's description is for the table only once the table has met them."""
    if page.kind == Page.Kind.FACE and not pages(Viewer(viewer.campaign)).filter(pk=page.pk):
        return audience.of([viewer.seat.number] if viewer.seat else [])
    return page.readers


def tables_on(viewer: Viewer, page: Page) -> list[RandomTable]:
    seen = page_parts(viewer).filter(page=page).only("html", "audience", "secret")
    parts = list(seen.order_by("id"))
    text, readers = Joined([part.html for part in parts]), _page_readers(viewer, page)
    found = random_tables.numbered_lists(text.html)[:MOST_TABLES]
    return [RandomTable(page, parts, text, each, readers) for each in found]


def table_on(viewer: Viewer, page: Page, key: str) -> RandomTable | None:
    return next((table for table in tables_on(viewer, page) if table.key == key), None)


def scenes_to_post_in(viewer: Viewer, beside: Thread | None) -> list[Thread]:
    """The one that the page is open beside, or else the latest, with those for the table first."""
    if beside and not viewer.barred(beside):
        return [beside]
    threads = access.threads(viewer).filter(archived=False).defer("notes", "notes_html")
    usable = [each for each in threads.order_by("-active_at", "-number") if not viewer.barred(each)]
    scenes = [each for each in usable if each.kind == Thread.Kind.SCENE] or usable
    return sorted(scenes, key=lambda each: bool(each.audience))[:MOST_SCENES]
