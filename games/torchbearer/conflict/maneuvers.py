"""Spending the margin of a Maneuver."""

from collections.abc import Iterator
from typing import NamedTuple

from games.core import Dice, Offer
from games.fields import Choice, Option, Values
from games.torchbearer.conflict import arming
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


def _words(effects: tuple[str, ...], disarming: str) -> str:
    return listed(
        f"{EFFECTS[effect].words} {disarming}".strip()
        if effect == DISARM
        else EFFECTS[effect].words
        for effect in effects
    )


def actor(conflict: Struggle, index: int) -> int:
    return conflict.teams[index].script[conflict.position.action].actor


def _targets(table: Table, conflict: Struggle, index: int) -> dict[int, str]:
    """Who can be disarmed, and of what: whoever acted, then any other whose weapon was seen."""
    facing = actor(conflict, 1 - index)
    others = (each for each in conflict.teams[1 - index].able(table) if each != facing)
    seen = {each: weapon for each in others if (weapon := arming.last_seen(table, conflict, each))}
    return {facing: arming.in_hand(table, conflict, facing), **seen}


def _disarming(table: Table, target: int, weapon: str) -> str:
    return table.name(target) + (weapon and f" of {weapon}")


def spend(
    table: Table,
    conflict: Struggle,
    index: int,
    effects: tuple[str, ...] = (),
    target: int | None = None,
) -> Table:
    """With no choice made, it buys as much as the margin allows, against whoever acted."""
    target = target or actor(conflict, 1 - index)
    weapon = _targets(table, conflict, index)[target]
    margin = conflict.position.margins[index]
    effects = effects or next(choice for choice in _CHOICES if _cost(choice) <= margin)
    ours, theirs = conflict.teams[index], conflict.teams[1 - index]
    if IMPEDE in effects:
        theirs = theirs.but(impeded=True)
    if POSITION in effects:
        ours = ours.but(positioned=True)
    if DISARM in effects and weapon:
        theirs = theirs.but(lost=(*theirs.lost, (target, weapon)))
    elif DISARM in effects:
        theirs = theirs.but(disarmed=tuple(sorted({*theirs.disarmed, target})))
    position = conflict.position.with_team(index, ours).with_team(1 - index, theirs)
    table = table.with_procedure(conflict.but(position=position.with_margin(index, 0)))
    who = actor(conflict, index)
    return table.say(
        f"{table.name(who)} maneuvers: {_words(effects, _disarming(table, target, weapon))}.",
        about=[who, target] if DISARM in effects else [who],
    )


def offers(table: Table, conflict: Struggle) -> Iterator[Offer]:
    for index, margin in enumerate(conflict.position.margins):
        if margin:
            yield _offer(table, conflict, index, margin)


def _offer(table: Table, conflict: Struggle, index: int, margin: int) -> Offer:
    targets = [
        Option(str(who), _disarming(table, who, weapon))
        for who, weapon in _targets(table, conflict, index).items()
    ]
    only = targets[0].label if len(targets) == 1 else ""
    options = [
        Option("-".join(choice), f"{_words(choice, only)} ({_cost(choice)})")
        for choice in _CHOICES
        if _cost(choice) <= margin
    ]
    fields = [Choice("effect", "Effect", options, radio=True)]
    if not only and margin >= EFFECTS[DISARM].cost:
        fields.append(Choice("target", "If you disarm", targets))

    def run(values: Values, _: Dice) -> Table:
        effects = tuple(values.text("effect").split("-"))
        return spend(table, conflict, index, effects, values.maybe_number("target"))

    return Offer(
        "maneuver",
        f"Spend a margin of {margin}",
        run,
        by=actor(conflict, index),
        fields=fields,
        waiting="spend the Maneuver’s margin",
        primary=True,
        prose="How do you gain the upper hand?",
    )
