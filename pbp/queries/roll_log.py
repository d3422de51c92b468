"""What the roll log's pages show of its entries."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Count, Q, QuerySet

from games.dice.stream import Stream
from pbp import access
from pbp.access import Viewer
from pbp.rolls.models import Entry

_SHOWN = {
    "": Q(kind="roll"),
    "secret": Q(kind="roll") & ~Q(audience=""),
    "revealed": Q(revealed=True, audience=""),
    "void": Q(voided=True),
    "everything": Q(),
}


@dataclass(frozen=True)
class Row:
    """An entry. Unless it is `readable`, only its header and whether it is void may be shown."""

    entry: Entry
    name: str
    time: datetime
    readable: bool
    body: Mapping[str, Any]
    post: str  # its key, if the viewer may read it


def matching(viewer: Viewer, roller: str = "", show: str = "", q: str = "") -> QuerySet[Entry]:
    """Newest first. Words are looked for only in what the viewer may read."""
    entries = access.unsealed_entries(viewer) if q else access.entries(viewer)
    if q:
        words = re.escape(json.dumps(q, ensure_ascii=False)[1:-1])
        entries = entries.filter(body__iregex=rf'"(label|notation)": "([^"\\]|\\.)*{words}')
    if roller:
        entries = entries.filter(roller=roller)
    return entries.filter(_SHOWN[show]).order_by("-n")


def rows(viewer: Viewer, entries: Sequence[Entry], names: Mapping[str, str]) -> list[Row]:
    posts = access.posts(viewer).filter(pk__in=[entry.post_id for entry in entries])
    keys = dict(posts.values_list("pk", "key"))
    found = []
    for entry in entries:
        readable = viewer.sees(entry.audience)
        found.append(
            Row(
                entry,
                name=names.get(entry.roller, "The site"),
                time=datetime.fromisoformat(entry.time),
                readable=readable,
                body=json.loads(entry.body) if readable else {},
                post=keys.get(entry.post_id or 0, "") if readable else "",
            )
        )
    return found


def tallies(viewer: Viewer, names: Mapping[str, str]) -> list[dict[str, Any]]:
    """For each roller: how often they rolled, and how much of it this viewer cannot judge."""
    counted = (
        access.entries(viewer)
        .filter(kind="roll")
        .values("roller")
        .annotate(
            rolls=Count("n"),
            sealed=Count("n", filter=~viewer.admitted()),
            shown_later=Count("n", filter=_SHOWN["revealed"]),
            void=Count("n", filter=_SHOWN["void"]),
        )
    )
    named = [{**each, "name": names.get(each["roller"], each["roller"])} for each in counted]
    return sorted(named, key=lambda each: str(each["name"]).casefold())


def arithmetic(body: Mapping[str, Any], most: int) -> list[dict[str, int]]:
    """How a roll entry's first dice come out of its seed and nonce."""
    stream = Stream(bytes.fromhex(body["seed"]), body["nonce"])
    steps = []
    for sides, _ in [die for roll in body["rolls"] for die in roll["dice"]][:most]:
        face = stream.draw(sides)
        count = stream.words_used - 1
        steps.append({"count": count, "word": stream.word(count), "sides": sides, "face": face})
    return steps
