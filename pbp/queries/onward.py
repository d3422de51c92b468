"""The next place that waits on a reader, from the thread that they are in."""

from __future__ import annotations

from dataclasses import dataclass

from pbp.access import Viewer
from pbp.queries import agenda, threads
from pbp.queries.agenda import Turn


@dataclass
class Onward:
    turn: Turn
    same_game: bool
    count: int  # of this game's other scenes that wait, or else of the other games


def _mine(viewer: Viewer, placed: bool) -> list[Turn]:
    if viewer.seat and viewer.seat.user_id and not viewer.borrowed:
        return agenda.games_of(viewer.seat.user_id, counted=placed)[1]
    # A GM who views as a player learns nothing of that player's other games.
    if not viewer.campaign.running:
        return []
    unread = {each.number: each.unread for each in threads.listed(viewer)} if placed else {}
    return [turn for turn in agenda.turns(viewer, unread) if turn.mine]


def after(viewer: Viewer, number: int, *, placed: bool = False) -> Onward | None:
    """This game first, then round the others, so that a move put off does not hide the rest.

    `placed` makes the turn's address that of its first unread post.
    """
    slug = viewer.campaign.slug
    games: dict[str, dict[int | None, Turn]] = {}
    for turn in _mine(viewer, placed):
        games.setdefault(turn.game.slug, {}).setdefault(turn.number, turn)
    ring = [turn for places in games.values() for turn in places.values()]
    here = [n for n, turn in enumerate(ring) if turn.game.slug == slug]
    start = next((n for n in here if ring[n].number == number), min(here, default=0))
    ahead = [t for t in ring[start:] + ring[:start] if (t.game.slug, t.number) != (slug, number)]
    if not ahead:
        return None
    if ahead[0].game.slug == slug:
        return Onward(ahead[0], True, len(games[slug].keys() - {number, None}))
    return Onward(ahead[0], False, len(games.keys() - {slug}))
