"""Which maps and markers a viewer may see, and which markers they may move."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from django.db.models import Q, QuerySet

from pbp.access.seats import Viewer
from pbp.access.story import in_sight
from pbp.campaigns.models import Campaign
from pbp.characters.models import Character
from pbp.maps import geometry
from pbp.maps.models import Map, Marker, Pin
from pbp.threads.models import Thread
from pbp.writing.models import Image


def pins(viewer: Viewer) -> QuerySet[Pin]:
    readable = Pin.objects.filter(in_sight(viewer, "thread", None))
    if viewer.gm:
        return readable
    return readable.filter(map__shown=True, map__taken_down=False, map__image__isnull=False)


def maps(viewer: Viewer) -> QuerySet[Map]:
    every = Map.objects.filter(campaign=viewer.campaign)
    return every if viewer.gm else every.filter(pk__in=pins(viewer).values("map"))


class Board:
    """A map with all that is on it, loaded once, and what each viewer sees of that."""

    def __init__(self, map: Map) -> None:
        self.map = map
        pinned = Thread.objects.filter(pk__in=map.pins.values("thread"))
        self._threads = list(pinned.defer("notes", "notes_html").order_by("number"))
        in_play = Q(character=None) | Q(character__status=Character.Status.ACTIVE)
        markers = map.markers.filter(in_play).select_related("character")
        self._markers = list(markers.defer("character__sheet", "character__orders").order_by("key"))
        self._covered = {m.pk for m in self._markers if geometry.is_covered(map.covers, m.x, m.y)}
        played = Character.objects.filter(
            campaign=map.campaign_id, status=Character.Status.ACTIVE, seat__isnull=False
        )
        self._played = list(played.defer("sheet", "orders").order_by("number"))

    def threads(self, viewer: Viewer) -> list[Thread]:
        return [thread for thread in self._threads if viewer.sees(thread.audience)]

    def own(self, viewer: Viewer) -> list[Character]:
        return [who for who in self._played if viewer.owns(who)]

    def is_covered(self, marker: Marker) -> bool:
        return marker.pk in self._covered

    def markers(self, viewer: Viewer) -> Sequence[Marker]:
        """For a viewer who may see the map. One with no character goes with its scenes' parties."""
        if viewer.gm:
            return self._markers
        company: Iterable[Character | Thread] = self.own(viewer) or self.threads(viewer)
        parties = {each.party_id for each in company}
        return [m for m in self._markers if may_move(viewer, m) or self._is_plain(m, parties)]

    def markers_for_players(self) -> Sequence[Marker]:
        """Those that some player sees, other than by owning them. For a GM to check."""
        parties = {m.character.party_id for m in self._markers if m.character}
        return [marker for marker in self._markers if self._is_plain(marker, parties)]

    def _is_plain(self, marker: Marker, parties: set[int]) -> bool:
        who = marker.character
        companion = who is not None and not who.npc and who.party_id in parties
        return not marker.hidden and (companion or not self.is_covered(marker))

    def barred(self, viewer: Viewer) -> str:
        """Why the viewer may move nothing here; empty if they may."""
        if viewer.gm:
            ended = viewer.campaign.status == Campaign.Status.ENDED
            return "This campaign has ended." if ended else ""
        reasons = [viewer.barred(thread) for thread in self.threads(viewer) if self.map.is_open]
        return "" if "" in reasons else next(iter(reasons), "The GM has put this map away.")


def may_move(viewer: Viewer, marker: Marker) -> bool:
    return viewer.gm or (marker.character is not None and viewer.owns(marker.character))


def is_original(image: Image) -> bool:
    return Map.objects.filter(image=image).exists()


def shows_character(viewer: Viewer, character: Character) -> bool:
    """Whether the viewer sees a marker of theirs, and so their portrait."""
    boards = map(Board, maps(viewer).filter(markers__character=character))
    return any(m.character_id == character.pk for board in boards for m in board.markers(viewer))
