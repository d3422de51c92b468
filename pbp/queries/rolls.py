"""Reading the rolls in a log entry, scored again so that each die has its marks."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, replace
from functools import lru_cache

from games import dice
from games.dice import Die, Roll
from games.refusal import Refusal
from games.results import Mood, Result
from games.words import signed, successes
from pbp.rolls.models import Entry

FEW_ROLLS = 2  # a void names each of so many, and counts any more
_TARGET = re.compile(r"(\S+) (dc|under)([0-9]+)")


@dataclass(frozen=True)
class Logged:
    """One roll of an entry. `roll` covers its whole chain, and `new_dice` are its own."""

    label: str
    roll: Roll
    new_dice: tuple[Die, ...]
    working: str
    lenders: tuple[str, ...]

    @property
    def shown(self) -> Roll:
        """The roll for a page that also has the game's verdict on it.

        The log proves a Torg action as it was rolled, and cards and rulings then move its total
        and its difficulty. Only a roll made by the rules has a `working`.
        """
        if self.working and self.roll.working and "bonus" in self.roll.result:
            return _unjudged(self.roll.notation, tuple(die.face for die in self.roll.dice))
        return self.roll


@lru_cache(maxsize=1024)
def scored(notation: str, faces: tuple[int, ...]) -> Roll:
    return dice.score_faces(dice.parse(notation), faces)


@lru_cache(maxsize=1024)
def _unjudged(notation: str, faces: tuple[int, ...]) -> Roll:
    action = dice.parse(notation)
    if isinstance(action, dice.Action):
        action = replace(action, difficulty=None)
    return dice.score_faces(action, faces)


def rolls_in(entry: Entry) -> list[Logged]:
    """Only for a roll entry that the viewer may read."""
    found = []
    for logged, caption in zip(json.loads(entry.body)["rolls"], entry.captions, strict=False):
        try:
            roll = scored(logged["notation"], tuple(caption["faces"]))
        except Refusal:  # imported from a later release
            plain = tuple(Die(sides, face) for sides, face in logged["dice"])
            roll = Roll(logged["notation"], plain, logged["result"], "")
        new = roll.dice[len(roll.dice) - len(logged["dice"]) :]
        found.append(
            Logged(logged["label"], roll, new, caption["working"], tuple(caption["lenders"]))
        )
    return found


def _told_sum(logged: Logged) -> tuple[str, str]:
    """What was tried, and the total. A sum's notation is how players say it."""
    roll = logged.roll
    plain, total, margin = roll.notation, roll.result.get("total", ""), roll.result.get("margin")
    counted = roll.dice and all(die.marks & {"counted", "uncounted"} for die in roll.dice)
    outcome = successes(total) if counted and "*" not in plain else str(total)
    if margin is not None and (aimed := _TARGET.fullmatch(plain)):
        summed, word, target = aimed.groups()
        plain = f"{summed}: {outcome} against {target}{' or less' if word == 'under' else ''}"
    return f"{logged.label}, {plain}" if logged.label else plain, outcome


def as_result(logged: Logged) -> Result:
    """A roll that no game tells, such as a roll tag's, in plain words."""
    scored = logged.shown.result
    tried, margin = logged.label or "A roll", scored.get("margin")
    if "successes" in scored:
        outcome = successes(scored["successes"])
        tried += "" if margin is None else f", Ob {scored['successes'] - margin}"
    elif "bonus" in scored and logged.working:  # the game has added to its total, or hidden it
        outcome = f"bonus {signed(scored['bonus'])}"
    elif "bonus" in scored:
        outcome = str(scored["total"])
        tried += "" if margin is None else f": {outcome} against {scored['total'] - margin}"
    else:
        tried, outcome = _told_sum(logged)
    if margin is None:
        return Result(tried, outcome, Mood.EVEN)
    by = f" by {abs(margin)}" if margin else ""
    if margin < 0:
        return Result(tried, f"fails{by}", Mood.BAD)
    return Result(tried, f"passes{by}", Mood.GOOD)
