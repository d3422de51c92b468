"""The line that a flipped card gives a round. These lines are our own."""

from typing import Annotated
from zlib import crc32

from games.core import Frozen
from games.references import one_of
from games.torg.drama.cards import Card

CONDITIONS = {
    "up": "an extra die on each action",
    "flurry": "an extra action",
    "stymied": "the first die that would roll again does not",
    "fatigued": "2 shock",
    "setback": "something goes wrong; the GM says what",
}
APPROVED = ("attack", "defend", "maneuver", "trick", "test of will", "taunt", "intimidation", "any")
LETTERS = "ABCD"
DILEMMAS = {
    "setback": "a failure loses a step",
    "complication": "a failure makes each later step 1 harder",
    "critical problem": "a failure means a new skill, or starting again",
}

# What befalls the side that the scene favours, and the other. The three cycles of
# 3, 13 and 8 cards share no factor, so the parts of a line vary independently.
_FORTUNES = (
    ("", ""),
    ("up", ""),
    ("", "stymied"),
    ("", ""),
    ("flurry", ""),
    ("", "fatigued"),
    ("stymied", ""),
    ("", ""),
    ("up", "fatigued"),
    ("", "setback"),
    ("", "up"),
    ("", ""),
    ("fatigued", "stymied"),
)
# For a dramatic task, in a cycle of 17. Each letter is on about half, and 4 are dilemmas.
_TASK_LINES = (
    *("ABCD", "AB", "setback", "BCD", "AC", "ABD", "complication", "CD", "ABC"),
    *("BD", "critical problem", "ACD", "BC", "AD", "complication", "ABCD", "A"),
)


class Initiative(Frozen):
    heroes_first: bool = True
    heroes: Annotated[str, one_of("", *CONDITIONS)] = ""
    villains: Annotated[str, one_of("", *CONDITIONS)] = ""
    approved: str = ""
    steps: str = LETTERS  # those of a task that can be tried. With no card, any can
    dilemma: Annotated[str, one_of("", *DILEMMAS)] = ""

    def __str__(self) -> str:
        parts = [f"The {'heroes' if self.heroes_first else 'villains'} go first."]
        for side, condition in (("Heroes", self.heroes), ("Villains", self.villains)):
            if condition:
                parts.append(f"{side}: {condition} ({CONDITIONS[condition]}).")
        if self.approved:
            parts.append(f"Approved action: {self.approved}.")
        return " ".join(parts)


def printed_on(card: Card, *, dramatic: bool) -> Initiative:
    """Standard scenes favour the heroes, and dramatic ones the villains."""
    number = crc32(card.name.encode()) + card.serial
    favoured, other = _FORTUNES[number % len(_FORTUNES)]
    task_line = _TASK_LINES[number % len(_TASK_LINES)]
    return Initiative(
        heroes_first=(number % 3 > 0) != dramatic,
        heroes=other if dramatic else favoured,
        villains=favoured if dramatic else other,
        approved=APPROVED[number % len(APPROVED)],
        steps="" if task_line in DILEMMAS else task_line,
        dilemma=task_line if task_line in DILEMMAS else "",
    )
