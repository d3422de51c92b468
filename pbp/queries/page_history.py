"""The earlier versions of a page, as one viewer may read them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils.safestring import SafeString

from pbp.access import Viewer
from pbp.access import notebook as access
from pbp.markup import changes, understood
from pbp.markup.markdown import SLOT
from pbp.notebook.models import Page, PageVersion
from pbp.queries.excerpts import WithoutSpoilers
from pbp.writing.sizes import sized

AROUND = 40  # characters on either side of a change
LONGEST = 300  # characters of one change that a list shows
MOST_SHOWN = 5  # changes for each version
_PICTURE = re.compile(r"<img [^>]*>")
_LINE_END = re.compile(r"<br>|</(?:p|li|h\d|tr|div|pre)>")


@dataclass(frozen=True)
class Difference:
    before: str
    removed: str
    added: str
    after: str


@dataclass(frozen=True)
class Entry:
    version: PageVersion
    earlier: PageVersion | None
    differences: list[Difference]
    more: int  # differences that are not shown


def versions_of(viewer: Viewer, page: Page) -> QuerySet[PageVersion]:
    """Newest first."""
    seen = access.page_versions(viewer).filter(page=page).defer("source", "names", "secrets")
    return seen.select_related("seat").order_by("-number")


def _html(viewer: Viewer, version: PageVersion) -> str:
    parts = access.parts_ever(viewer).filter(version=version).order_by("id")
    return understood("".join(parts.values_list("html", flat=True)))


def html_at(viewer: Viewer, version: PageVersion) -> SafeString:
    return sized(viewer.campaign, [SafeString(_html(viewer, version))])[0]


def _plain(html: str) -> str:
    """A line for each paragraph."""
    reader = WithoutSpoilers()
    reader.feed(_LINE_END.sub(rf"{SLOT}\g<0>", _PICTURE.sub(" (picture) ", html)))
    reader.close()
    lines = (" ".join(line.split()) for line in "".join(reader.pieces).split(SLOT))
    return "".join(f"{line}\n" for line in lines if line)


def _clipped(text: str) -> str:
    return text if len(text) <= LONGEST else f"{text[:LONGEST]}…"


def _differences(old: str, new: str) -> Iterator[Difference]:
    joined: list[changes.Change] = []
    for change in changes.in_text(old, new):
        if joined and change.start - joined[-1].end <= 3:  # not worth parting them for
            joined[-1] = joined[-1]._replace(end=change.end, new_end=change.new_end)
        else:
            joined.append(change)
    for start, end, new_start, new_end in joined:
        before = new[max(0, new_start - AROUND) : new_start].rpartition("\n")[2]
        after = new[new_end : new_end + AROUND].partition("\n")[0]
        if new[:new_end].endswith("\n") and old[:end].endswith("\n"):
            after = ""
        yield Difference(
            f"… {before.partition(' ')[2]}" if len(before) == AROUND else before,
            _clipped(old[start:end].strip("\n")),
            _clipped(new[new_start:new_end].strip("\n")),
            f"{after.rpartition(' ')[0]} …" if len(after) == AROUND else after,
        )


def entries(viewer: Viewer, page: Page, versions: Sequence[PageVersion]) -> list[Entry]:
    """For a run of `versions_of`: what each changed, in the words that this viewer could read."""
    if not versions:
        return []
    older = versions_of(viewer, page).filter(number__lt=versions[-1].number).first()
    found, text = [], _plain(_html(viewer, versions[0]))
    for version, earlier in zip(versions, [*versions[1:], older], strict=True):
        was = _plain(_html(viewer, earlier)) if earlier else text
        every = list(_differences(was, text))
        found.append(Entry(version, earlier, every[:MOST_SHOWN], len(every[MOST_SHOWN:])))
        text = was
    return found
