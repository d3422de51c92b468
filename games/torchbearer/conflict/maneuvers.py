"""Spending the margin of a Maneuver."""

from collections.abc import Iterator
from typing import NamedTuple

from games.core import Offer
from games.fields import Choice, Option
from games.torchbearer.conflict.struggle import Struggle
from games.torchbearer.state import Table
from games.words import listed


class Effect(NamedTuple):
    cost: int
    words: str


IMPEDE, POSITION, DISARM = "impede", "position", "disarm"
EFFECTS = {
    IMPEDE: Effect(1, "−1D to their next action"),
    POSITION: Effect(2, "+2D to our next action"),
    DISARM: Effect(3, "disarm"),
}
_CHOICES = (
    (IMPEDE, POSITION, DISARM),
    (POSITION, DISARM),
    (IMPEDE, DISARM),
    (IMPEDE, POSITION),
    (DISARM,),
    (POSITION,),
    (IMPEDE,),
)


def _cost(effects: tuple[str, ...]) -> int:
    return sum(EFFECTS[effect].cost for effect in effects)


def _words(effects: tuple[str, ...]) -> str:
    return listed(EFFECTS[effect].words for effect in effects)


def actor(conflict: Struggle, index: int) -> int:
    return conflict.teams[index].script[conflict.position.action].actor


def spend(table: Table, conflict: Struggle, index: int, effects: tuple[str, ...] = ()) -> Table:
    """With no choice made, it buys as much as the margin allows."""
    margin = conflict.position.margins[index]
    effects = effects or next(choice for choice in _CHOICES if _cost(choice) <= margin)
    ours, theirs = conflict.teams[index], conflict.teams[1 - index]
    if IMPEDE in effects:
        theirs = theirs.but(impeded=True)
    if POSITION in effects:
        ours = ours.but(positioned=True)
    if DISARM in effects:
        theirs = theirs.but(disarmed=tuple(sorted({*theirs.disarmed, actor(conflict, 1 - index)})))
    position = conflict.position.with_team(index, ours).with_team(1 - index, theirs)
    table = table.with_procedure(conflict.but(position=position.with_margin(index, 0)))
    who = actor(conflict, index)
    return table.say(f"{table.name(who)} maneuvers: {_words(effects)}.", about=[who])


def offers(table: Table, conflict: Struggle) -> Iterator[Offer]:
    for index, margin in enumerate(conflict.position.margins):
        if margin:
            yield _offer(table, conflict, index, margin)


def _offer(table: Table, conflict: Struggle, index: int, margin: int) -> Offer:
    options = [
        Option("-".join(choice), f"{_words(choice)} ({_cost(choice)})")
        for choice in _CHOICES
        if _cost(choice) <= margin
    ]
    return Offer(
        "maneuver",
        f"Spend a margin of {margin}",
        lambda values, _: spend(table, conflict, index, tuple(values.text("effect").split("-"))),
        by=actor(conflict, index),
        fields=[Choice("effect", "Effect", options, radio=True)],
        waiting="spend the Maneuver’s margin",
        primary=True,
        prose="How do you gain the upper hand?",
    )
