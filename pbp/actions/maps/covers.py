"""Covering and uncovering parts of a map. Neither shows in the GM's log."""

from games.refusal import Refusal
from pbp import ledger
from pbp.actions.maps.noticing import noticing
from pbp.campaigns.verbs import Verb
from pbp.ledger import Act
from pbp.maps import geometry
from pbp.maps.geometry import Box
from pbp.maps.models import MOST_COVERS, MOST_UNDONE, Map


def _store(act: Act, map: Map, covers: list[list[int]], earlier: list[object]) -> None:
    with noticing(act, map):
        map.covers, map.earlier_covers = covers, earlier[-MOST_UNDONE:] or None
        map.save(update_fields=["covers", "earlier_covers"])


@ledger.records(Verb.COVER_MAP, gm=True)
def paint(act: Act, map: Map, box: Box, *, cover: bool) -> None:
    if not geometry.is_box(box):
        raise Refusal("That area is empty, or is not on the map.")
    covers = geometry.repainted(map.covers, box, cover=cover)
    if len(covers) > MOST_COVERS:
        raise Refusal(
            f"A map’s covers can be in {MOST_COVERS:,} pieces. "
            "Cover or uncover a larger area, to join some up."
        )
    if covers != map.covers:
        _store(act, map, covers, [*(map.earlier_covers or ()), map.covers])


@ledger.records(Verb.UNDO_COVERS, gm=True)
def undo(act: Act, map: Map, edition: str) -> None:
    """`edition` is of the covers that the GM was looking at."""
    if not map.earlier_covers:
        raise Refusal("There is no change to the covers left to undo.")
    if edition != map.edition(map.covers):
        raise Refusal("The covers have changed since you looked, so nothing was undone.")
    _store(act, map, map.earlier_covers[-1], map.earlier_covers[:-1])
