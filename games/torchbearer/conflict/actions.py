"""The kinds of conflict, and how one action meets another."""

from enum import StrEnum
from typing import Literal, NamedTuple

from games.torchbearer.skills import HEALTH, WILL


class Action(StrEnum):
    ATTACK = "Attack"
    DEFEND = "Defend"
    FEINT = "Feint"
    MANEUVER = "Maneuver"


VERSUS: Literal["versus"] = "versus"
NO_ROLL = None
Meeting = int | Literal["versus"] | None  # a number is an Ob

_MEETINGS: dict[Action, tuple[Meeting, ...]] = {
    Action.ATTACK: (0, VERSUS, 0, VERSUS),
    Action.DEFEND: (VERSUS, 3, NO_ROLL, VERSUS),
    Action.FEINT: (NO_ROLL, 0, VERSUS, 0),
    Action.MANEUVER: (VERSUS, VERSUS, 0, 0),
}


def meeting(mine: Action, theirs: Action) -> Meeting:
    return _MEETINGS[mine][list(Action).index(theirs)]


class Kind(NamedTuple):
    label: str
    disposition: str
    base: str
    skills: tuple[str, str, str, str]
    might: bool = False

    def skill(self, action: Action) -> str:
        return self.skills[list(Action).index(action)]


_CAPTURE = ("Fighter", "Hunter", "Hunter", "Fighter")
KINDS = {
    "kill": Kind("Kill", "Fighter", HEALTH, ("Fighter", HEALTH) * 2, might=True),
    "drive-off": Kind("Drive off", "Fighter", HEALTH, ("Fighter", WILL) * 2, might=True),
    "capture": Kind("Capture, by force", "Fighter", WILL, _CAPTURE, might=True),
    "hunt": Kind("Capture, by hunting", "Hunter", WILL, _CAPTURE, might=True),
    "convince": Kind(
        "Convince", "Persuader", WILL, ("Persuader", "Persuader", "Manipulator", "Manipulator")
    ),
    "crowd": Kind(
        "Convince a crowd", "Orator", WILL, ("Orator", "Orator", "Manipulator", "Manipulator")
    ),
    "flee": Kind("Flee or pursue, on foot", "Scout", HEALTH, ("Scout", HEALTH) * 2),
    "ride": Kind("Flee or pursue, mounted", "Rider", HEALTH, ("Rider", HEALTH) * 2),
    "trick": Kind("Trick or riddle", "Manipulator", WILL, ("Manipulator", "Lore Master") * 2),
}
# What an NPC can have its own disposition for. Two ways to capture, or to flee, share one.
DISPOSITIONS = {
    "kill": "Kill",
    "drive-off": "Drive off",
    "capture": "Capture",
    "convince": "Convince",
    "crowd": "Convince a crowd",
    "flee": "Flee or pursue",
    "trick": "Trick or riddle",
}


def disposition_key(kind: str) -> str:
    return {"hunt": "capture", "ride": "flee"}.get(kind, kind)


def compromise(start: int, left: int) -> str:
    """What a side owes, by the share of its disposition that it lost, in thirds."""
    lost = start - left
    if lost <= 0:
        return "no compromise"
    if 3 * lost <= start:
        return "a minor compromise"
    return "half a compromise" if 3 * lost <= 2 * start else "a major compromise"
