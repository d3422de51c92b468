"""An action's card, holding only what its onlooker may know."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from games import dice
from games.core import Onlooker
from games.torg.action import outcome, rolling, terms
from games.torg.action.attempt import Attempt, Spend
from games.torg.chart import Column, around, signed
from games.torg.table import Torg

_USES = {
    "die": "for another die",
    "counter": "to counter",
    "boost": "for +3",
    "damage": "for +3 damage",
    "foil": "to cancel it",
    "retry": "for this roll",
}
_SOURCES = {"poss": "possibility", "hero": "card", "up": "up"}
_ENDINGS = {
    "success": "Succeeds",
    "failure": "Fails",
    "retried": "Fails, and is tried again",
    "defence": "Holds for the round",
    "foiled": "Foiled",
    "cancelled": "Cancelled",
}


@dataclass(frozen=True, slots=True)
class Die:
    face: int
    again: bool  # it rolled again
    floored: bool  # it counts as 10
    source: str  # what gave it, if it is an extra die


@dataclass(frozen=True, slots=True)
class ActionCard:
    details: dict[str, str]
    spends: Sequence[str]
    ending: str
    tone: str  # "pass", "fail" or nothing
    twist: str
    value: str = ""
    dice: Sequence[Die] = ()
    die_total: int | None = None
    chart: Sequence[Column] = ()
    bonus: str = ""
    total: int | None = None
    standing: str = ""  # how the total compares with the difficulty
    gm_only: bool = False  # it shows numbers that the players do not see


def card(table: Torg, action: Attempt, onlooker: Onlooker) -> ActionCard:
    sees_value = onlooker.gm or not action.hides_value(table)
    sees_difficulty = onlooker.gm or not action.hides_difficulty(table)
    if not action.footing and action.terms.who is not None and not action.done:
        action = rolling.footed(table, action)
    details = terms.details(table, action, gm=onlooker.gm)
    if action.terms.difficulty is None and action.difficulty is not None:
        how = "active" if action.stance.actively_defended else "passive"
        number = action.difficulty if sees_difficulty else "hidden"
        details["Difficulty"] = f"{number} ({how} {action.terms.defence})"
    for flag in ("up", "stymied"):
        if action.footing and flag in action.footing.flags:
            details[flag.title()] = "yes"
    result = action.outcome or ("failure" if action.step == "failed" else "")
    shown = ActionCard(
        details=details,
        spends=[_spend(table, spend) for spend in action.spends],
        ending=_ENDINGS.get(result, ""),
        tone={"success": "pass", "failure": "fail", "retried": "fail"}.get(result, ""),
        twist=action.twist,
        value=rolling.working(action, cards=True) if action.footing and sees_value else "",
        gm_only=onlooker.gm and action.hides_margin(table),
    )
    if not action.rolls or (action.stance.sealed and not onlooker.gm):
        return shown
    margin = action.margin if sees_value and sees_difficulty else None
    return replace(
        shown,
        dice=_dice(action),
        die_total=action.die,
        chart=around(action.die),
        bonus=signed(action.bonus),
        total=action.total if sees_value else None,
        standing="" if margin is None or action.terms.defending else outcome.verdict(margin),
    )


def _spend(table: Torg, spend: Spend) -> str:
    what = f"played {spend.card.name}" if spend.card else "spent a possibility"
    fate = " (countered)" if spend.countered else ""
    return f"{table.name(spend.who)} {what} {_USES[spend.use]}{fate}"


def _dice(action: Attempt) -> list[Die]:
    last = action.rolls[-1]
    drawn = dice.score_faces(dice.parse(last.notation), last.faces).dice
    return [
        Die(die.face, "exploded" in die.marks, "floored" in die.marks, _SOURCES.get(die.step, ""))
        for die in drawn
    ]
