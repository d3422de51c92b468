"""A GM's changes to the campaign's clocks.

Each takes the `thread` that the GM is in, if any. A hidden clock leaves no line in any thread,
even a secret one, so there is none to reveal or move later.
"""

from __future__ import annotations

from typing import Any

from games import clocks
from games.clocks import Clock, Clocks
from games.refusal import Refusal
from pbp import audience, ledger
from pbp.actions.posts import posting
from pbp.campaigns.models import Event
from pbp.campaigns.verbs import Verb
from pbp.keys import short_key
from pbp.ledger import Act
from pbp.queries.scene import main_thread
from pbp.threads.models import Thread


class Moved(Refusal):
    """The clock is no longer as the GM's page showed it."""

    def __init__(self, clock: Clock) -> None:
        super().__init__(
            f"“{clock.name}” has changed since you looked, so nothing was done. "
            f"It is now {'hidden' if clock.hidden else 'open'}, at {clock.reading}."
        )


def _scene(act: Act, thread: Thread | None) -> Thread:
    """Everyone sees an open clock move, so a line in a private thread would betray that thread."""
    if thread is None:
        return main_thread(act.campaign)
    if thread.audience or thread.archived or thread.kind != Thread.Kind.SCENE:
        return main_thread(act.campaign, thread.party)
    return thread


def _save(act: Act, after: Clocks, thread: Thread | None, *, undoing: bool = False) -> None:
    clocks.check(after)
    before = clocks.read(act.campaign.clocks)
    act.set(act.campaign, clocks=clocks.stored(after))
    act.noticed_by(audience.GMS)
    for old, new in clocks.changes(before, after):
        if clocks.leaves_sight(old, new):
            act.noticed_by()
        elif said := clocks.told(old, new):
            text, role = said
            text = clocks.TAKEN_BACK + text if undoing else text
            posting.announce(act, _scene(act, thread), text, role=role)


def _put(act: Act, key: str, clock: Clock | None, thread: Thread | None) -> None:
    """Store one clock, or delete it. A change that has been made already is not made again."""
    every = clocks.read(act.campaign.clocks)
    old = every.pop(key, None)
    if clock != old:
        _save(act, {**every, key: clock} if clock else every, thread)
        act.done(clocks.logged(old, clock), key)


def _found(act: Act, key: str, *, away_too: bool = False) -> Clock:
    clock = clocks.read(act.campaign.clocks).get(key)
    if clock is None:
        raise Refusal("That clock has been deleted.")
    if clock.away and not away_too:
        raise Refusal(f"“{clock.name}” has been put away. Bring it back first.")
    return clock


@ledger.records(Verb.ADD_CLOCK, gm=True)
def add_clock(
    act: Act,
    name: str,
    segments: int,
    *,
    filled: int = 0,
    hidden: bool = False,
    thread: Thread | None = None,
) -> None:
    """The event's result is the clock's key."""
    last = max((each.place for each in clocks.read(act.campaign.clocks).values()), default=0)
    clock = clocks.made(name, segments, filled, hidden=hidden, place=last + 1)
    _put(act, short_key(), clock, thread)


@ledger.records(Verb.TICK_CLOCK, gm=True)
def tick_clock(
    act: Act, key: str, by: int = 1, *, stamp: str = "", thread: Thread | None = None
) -> None:
    """With a stamp, two GMs who tick for the same cause make one tick."""
    clock = _found(act, key)
    if stamp and stamp != clock.stamp:
        raise Moved(clock)
    _put(act, key, clocks.ticked(clock, by), thread)


@ledger.records(Verb.EDIT_CLOCK, gm=True)
def edit_clock(
    act: Act,
    key: str,
    *,
    name: str | None = None,
    segments: int | None = None,
    filled: int | None = None,
    stamp: str = "",
    thread: Thread | None = None,
) -> None:
    """What is not given stays as it is now."""
    clock = _found(act, key)
    if stamp and stamp != clock.stamp:
        raise Moved(clock)
    given: dict[str, Any] = {"name": name, "segments": segments, "filled": filled}
    values = clock.model_dump() | {field: new for field, new in given.items() if new is not None}
    _put(act, key, clocks.made(**values), thread)


@ledger.records(Verb.SHOW_CLOCK, gm=True)
def show_clock(act: Act, key: str, *, shown: bool = True, thread: Thread | None = None) -> None:
    _put(act, key, _found(act, key, away_too=not shown).but(hidden=not shown), thread)


@ledger.records(Verb.PUT_CLOCK_AWAY, gm=True)
def put_clock_away(act: Act, key: str, *, away: bool = True, thread: Thread | None = None) -> None:
    """It comes back as it was, open or hidden."""
    _put(act, key, _found(act, key, away_too=True).but(away=away), thread)


@ledger.records(Verb.DELETE_CLOCK, gm=True)
def delete_clock(act: Act, key: str) -> None:
    clock = clocks.read(act.campaign.clocks).get(key)
    if clock and not clock.away:
        raise Refusal(f"“{clock.name}” is back in play. Put it away first.")
    _put(act, key, None, None)


def put_back(act: Act, event: Event, restored: Clocks) -> None:
    """For an undo. Its line tells only what players see change now, and of no hidden event."""
    post = event.posts.select_related("thread").order_by("id").first()
    _save(act, restored, post.thread if post else None, undoing=post is not None)
