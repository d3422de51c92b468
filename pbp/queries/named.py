"""What a `[[Name]]` means to one reader. What is hidden from them is as if it did not exist."""

from __future__ import annotations

from dataclasses import dataclass

from games.fields import tidy
from pbp import access, links
from pbp.access import Viewer
from pbp.markup import name_links


@dataclass(frozen=True)
class Named:
    name: str
    address: str
    what: str


@dataclass(frozen=True)
class Lookup:
    name: str
    found: list[Named]


def lookup(viewer: Viewer, name: str) -> Lookup:
    name = tidy(name)[: name_links.LONGEST_NAME]
    rows = access.characters(viewer).order_by("number").values_list("number", "name")
    found = [
        Named(called, links.to("character", viewer.campaign.slug, number), "Character")
        for number, called in rows
        if name_links.key(called) == name_links.key(name)
    ]
    return Lookup(name, found)
