"""Who a procedure is waiting for, worked out from its offers."""

from __future__ import annotations

from games import core
from pbp.access import Viewer
from pbp.campaigns.models import Seat
from pbp.play.models import Wait
from pbp.queries.cast import Cast
from pbp.threads.models import Thread

THE_GM = "The GM"
_STEP_IN = "step in for "


def _shut_out(seat: Seat, thread: Thread) -> bool:
    reads = Viewer(seat.campaign, seat).sees(thread.audience)
    return not seat.gm and (seat.muted or thread.locked or not reads)


def _absent(cast: Cast, seat: Seat | None) -> bool:
    return seat is not None and (cast.is_away(seat) or cast.is_unclaimed(seat))


def awaited(cast: Cast, offers: list[core.Offer], thread: Thread, *, overdue: bool) -> list[Wait]:
    """Who must do what, unsaved. An NPC's move is the GM's, and does not name the NPC."""
    found: dict[tuple[int | None, str], Wait] = {}
    for offer in offers:
        if offer.waiting and not offer.blocked:
            seat = cast.player_of(offer.by)
            who = cast.characters[offer.by].name if seat and offer.by else THE_GM
            wait = Wait(seat=seat, who=who, what=offer.waiting[:300])
            found.setdefault((wait.seat_id, who), wait)
    stuck = [wait for wait in found.values() if wait.seat]
    found = {k: w for k, w in found.items() if not (w.seat and _shut_out(w.seat, thread))}
    if stuck and (overdue or all(_absent(cast, wait.seat) for wait in found.values())):
        names = ", ".join(wait.who for wait in stuck)
        what = _STEP_IN + names
        if thread.locked:
            what = f"unlock the thread, or {what}"
        found.setdefault((None, THE_GM), Wait(who=THE_GM, what=what[:300]))
    return list(found.values())


def stepping_in_once(things: list[str]) -> list[str]:
    """What one person is to do, with every call to step in made one that names each player once."""
    calls = [what for what in things if _STEP_IN in what]
    if len(calls) < 2:
        return things
    names = (name for what in calls for name in what.partition(_STEP_IN)[2].split(", "))
    one = calls[0].partition(_STEP_IN)[0] + _STEP_IN + ", ".join(dict.fromkeys(names))
    return [*(what for what in things if what not in calls), one]
