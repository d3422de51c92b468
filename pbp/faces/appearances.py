"""Finding the NPCs who appear in posts. A migration uses this, so it is handed its models."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from django.apps.registry import Apps
from django.db.models import Q

BATCH = 500
HEAD_COUNT = " ×"
_COUNTED = re.compile(rf"{HEAD_COUNT}\d")


class Npc(NamedTuple):
    pk: int
    number: int
    name: str
    squad: str


class Troupe:
    """Some of a campaign's NPCs. With any member of a squad, it must hold the first."""

    def __init__(self, characters: Any) -> None:
        rows = characters.filter(npc=True).order_by("number").values_list(*Npc._fields)
        self.npcs = {npc.number: npc for npc in map(Npc._make, rows)}
        self._firsts = {npc.squad: npc for npc in reversed(self.npcs.values()) if npc.squad}

    def columns(self, npc: Npc) -> tuple[int, str]:
        """An appearance's character and name."""
        return self._firsts.get(npc.squad, npc).pk, npc.squad or npc.name

    def named_in(self, text: str, about: Iterable[int], *, by_gm: bool) -> set[tuple[int, str]]:
        """A line can be about someone whom it does not name, and so does not give away."""
        npcs = (self.npcs[number] for number in about if number in self.npcs)
        named = [npc for npc in npcs if (npc.squad or npc.name) in text]
        # Not in a player's move, whose own words could be a guess at a squad's name.
        return set(map(self.columns, [*named, *(self._squads_in(text) if by_gm else ())]))

    def _squads_in(self, text: str) -> Iterator[Npc]:
        """A whole squad is named with its head count, as “Trooper ×6”, and by no number."""
        for count in _COUNTED.finditer(text):
            before = text[: count.start()]
            ending = [name for name in self._firsts if before.endswith(name)]
            name = max(ending, key=len, default="")
            if name and not before.removesuffix(name)[-1:].isalnum():
                yield self._firsts[name]


def fill(apps: Apps, campaign_id: int) -> None:
    """For a campaign from before appearances were recorded."""
    characters = apps.get_model("characters", "Character").objects.filter(campaign=campaign_id)
    troupe, model = Troupe(characters), apps.get_model("faces", "Appearance")
    if troupe.npcs:
        found = [*_speaking(apps, campaign_id, troupe), *_named(apps, campaign_id, troupe)]
        columns = ("character_id", "name", "post_id", "line_id")
        rows = (model(**dict(zip(columns, row, strict=True))) for row in found)
        model.objects.bulk_create(rows, BATCH)


Row = tuple[int, str, int, int | None]


def _speaking(apps: Apps, campaign_id: int, troupe: Troupe) -> Iterator[Row]:
    posts = apps.get_model("threads", "Post").objects.filter(
        thread__campaign=campaign_id, character__campaign=campaign_id, character__npc=True
    )
    for post, number, speaker in posts.values_list("pk", "character__number", "speaker"):
        first, name = troupe.columns(npc := troupe.npcs[number])
        yield first, name if npc.squad and speaker == npc.name else speaker, post, None


def _named(apps: Apps, campaign_id: int, troupe: Troupe) -> Iterator[Row]:
    lines = apps.get_model("threads", "Part").objects.filter(
        ~Q(text=""), post__thread__campaign=campaign_id, kind="line"
    )
    rows = lines.values_list("pk", "post", "text", "characters", "post__event__by_gm")
    for line, post, text, about, by_gm in rows.iterator(BATCH):
        numbers = (each for each in about if isinstance(each, int))
        for first, name in troupe.named_in(text, numbers, by_gm=by_gm):
            yield first, name, post, line
