"""A map as one viewer is shown it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, reduce

from django.db.models import Exists, OuterRef, Q, QuerySet

from games.fields import fold
from pbp import links
from pbp.access import Viewer
from pbp.access.maps import Board, maps, may_move, pins
from pbp.characters.models import Character
from pbp.maps import geometry
from pbp.maps.geometry import SPAN, Box, Point
from pbp.maps.models import Map, Marker
from pbp.queries import named
from pbp.threads.models import Thread


def has_map(viewer: Viewer) -> Exists:
    """An annotation for threads, so that a scene's page learns it with no query of its own."""
    return Exists(pins(viewer).filter(thread=OuterRef("pk")))


def is_in(viewer: Viewer, thread: Thread) -> bool:
    known: bool | None = getattr(thread, "has_map", None)
    return pins(viewer).filter(thread=thread).exists() if known is None else known


def with_pictures(viewer: Viewer) -> QuerySet[Map]:
    return maps(viewer).select_related("image", "campaign")


def pinned_to(viewer: Viewer, thread: Thread) -> Map | None:
    return with_pictures(viewer).filter(pins__thread=thread).first()


@dataclass(frozen=True)
class ShownMarker:
    marker: Marker
    name: str
    portrait: str  # an image's key
    position: str  # in words
    movable: bool
    covered: bool
    page: named.Named | None  # where it leads, if the viewer may follow


class ShownMap:
    """`as_players` shows a GM what is there for the players, whether or not they see it yet."""

    def __init__(self, viewer: Viewer, map: Map, *, as_players: bool = False) -> None:
        self.map, self.board = map, Board(map)
        self.as_players = as_players and viewer.gm
        self._reader = Viewer(viewer.campaign) if self.as_players else viewer
        self.threads = self.board.threads(viewer)
        self._acts = not (self.as_players or viewer.borrowed or self.board.barred(viewer))
        self.runs = viewer.gm and self._acts

    @property
    def picture(self) -> str:
        edition = self.map.edition([] if self._reader.gm else self.map.covers)
        return links.to("map-picture", self.map.campaign.slug, self.map.key, edition)

    @property
    def veils(self) -> list[Box]:
        return list(self.map.covers) if self._reader.gm else []

    @cached_property
    def markers(self) -> list[ShownMarker]:
        """The viewer's own, the other players' characters, NPCs, and then places."""
        reader, board, grid = self._reader, self.board, self.map.grid
        seen = board.markers_for_players() if self.as_players else board.markers(reader)
        names = {each.page for each in seen if each.page}
        pages = named.meanings(reader, names) if names else {}

        def order(marker: Marker) -> tuple[bool, bool, bool, str]:
            who = marker.character
            return not (who and reader.owns(who)), not who, bool(who and who.npc), fold(str(marker))

        return [
            ShownMarker(
                marker,
                str(marker),
                marker.character.portrait if marker.character else "",
                grid.in_words(marker.x, marker.y),
                self._acts and may_move(reader, marker),
                board.is_covered(marker),
                next(iter(pages.get(marker.page, ())), None),
            )
            for marker in sorted(seen, key=order)
        ]

    @cached_property
    def _open(self) -> list[Box]:
        return geometry.uncovered(self.map.covers)

    @property
    def extent(self) -> Box:
        """What there is to look at: for all but the GMs, what is uncovered and their markers."""
        if self._reader.gm or not self._open:
            return geometry.WHOLE
        points = [(each.marker.x, each.marker.y) * 2 for each in self.markers]
        return reduce(geometry.around, [*self._open, *points])

    @property
    def entrance(self) -> Point:
        """Where a character starts if no spot is chosen: beside the party, or else in the open."""
        grid, seen = self.map.grid, [each.marker for each in self.markers]
        taken = {grid.square_at(marker.x, marker.y) for marker in seen}
        for friend in (m for m in seen if m.character and not m.character.npc):
            for right, down in ((1, 0), (-1, 0), (0, 1), (0, -1)):
                x, y = friend.x + right * SPAN // grid.columns, friend.y + down * SPAN // grid.rows
                free = 0 <= min(x, y) <= max(x, y) <= SPAN and grid.square_at(x, y) not in taken
                if free and not geometry.is_covered(self.map.covers, x, y):
                    return x, y
        return geometry.middle(max(self._open, key=geometry.area, default=geometry.WHOLE))

    @cached_property
    def unplaced(self) -> list[Character]:
        """Those whom the viewer could put on the map."""
        if not self._acts:
            return []
        placed = {each.marker.character_id for each in self.markers}
        return [who for who in placeable(self._reader) if who.pk not in placed]


def placeable(viewer: Viewer) -> QuerySet[Character]:
    theirs = Q() if viewer.gm else Q(seat=viewer.seat)
    active = viewer.campaign.characters.filter(theirs, status=Character.Status.ACTIVE)
    return active.only("campaign", "number", "name", "npc").order_by("npc", "number")
