"""Which page or sheet each of a seat's drafts is for."""

from __future__ import annotations

import re
from collections.abc import Iterable

from pbp.access import Viewer, characters
from pbp.access.notebook import kept_pages

_PLACE = re.compile(r"p/(notebook/(?:new|(p|recap|face|character)/(\w+)(?:/edit)?)/)\w*")
_ON_SHEET = re.compile(r"p/(characters/[0-9]+/edit/[\w-]+/)")


def titles(viewer: Viewer, places: Iterable[str]) -> dict[str, tuple[str, str]]:
    """By place, what to call it and its editor's address. A page that is gone has no address."""
    places = list(places)
    found = [match for place in places if (match := _PLACE.fullmatch(place))]
    keys = [match[3] for match in found if match[2] == "p"]
    pages = dict(kept_pages(viewer).filter(key__in=keys).values_list("key", "name"))
    sheets = characters(viewer).values_list("number", "name") if len(keys) < len(found) else ()
    people = {str(number): name for number, name in sheets}

    def title(kind: str | None, which: str) -> str:
        if kind is None:
            return "A new page"
        if kind == "recap":
            return f"The recap of session {which}"
        name = (pages if kind == "p" else people).get(which)
        what = {"p": "The page “{}”", "face": "The description of {}", "character": "Notes on {}"}
        return what[kind].format(name) if name else ""

    on_sheets = {
        match[0]: ("Text for a character’s sheet", viewer.campaign.url + match[1])
        for match in filter(None, map(_ON_SHEET.fullmatch, places))
    }
    return on_sheets | {
        match[0]: (words, viewer.campaign.url + match[1])
        if (words := title(match[2], match[3]))
        else ("An edit to a page that has since been deleted or closed to you", "")
        for match in found
    }
