"""How a game tells the story: what each line is for, and each test as one result."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum

from games.words import listed


class Role(StrEnum):
    """What a line is to a reader. The values are stored."""

    NEWS = "news"  # a consequence, which stays in plain sight
    STEP = "step"  # bookkeeping, which is folded away
    VERDICT = "verdict"  # folded away, since a Result tells it. A secret copy comes straight after
    OPENING = "opening"  # a round or a phase begins: a rule across the page, above the post
    CLOSING = "closing"  # the same, below the post


class Mood(StrEnum):
    """How a result stands, from the players' side."""

    OPEN = "open"
    GOOD = "good"
    BAD = "bad"
    EVEN = "even"


@dataclass(frozen=True, slots=True)
class Result:
    """One roller's test as a player would tell it, holding nothing that its reader may not know."""

    tried: str  # "Scout, Ob 3"
    outcome: str = ""  # "fails by 1; a twist", or whom it waits for. If empty, it gets no line
    mood: Mood = Mood.OPEN
    who: int | None = None  # the character whose test it is, unless `tried` names them
    dice: tuple[tuple[int, int], ...] = ()  # the entry and index of each roll to draw
    entries: tuple[int, ...] = ()  # every entry that it accounts for, those included
    aids: tuple[str, ...] = ()  # what went into it: "a possibility", "help from Wren"
    retells: str = ""  # a line that it makes needless, which release 0.1 may have stored as news
    voided: tuple[int, ...] = ()  # entries that it once rested on, whose posts are marked as void

    @property
    def decided(self) -> bool:
        return self.mood is not Mood.OPEN


def waiting_for(names: Iterable[str]) -> str:
    return f"waiting for {listed(dict.fromkeys(names))}"


def mood_of(*, passed: bool, npc: bool) -> Mood:
    return Mood.GOOD if passed != npc else Mood.BAD


def role_by_wording(text: str, wordings: Mapping[Role, Iterable[str]]) -> Role:
    """For lines from release 0.1, which stored no role. Each wording is a whole line's pattern."""
    for role, patterns in wordings.items():
        if any(re.fullmatch(pattern, text, re.S) for pattern in patterns):
            return role
    return Role.NEWS
