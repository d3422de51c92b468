"""All that is stored of a task: its steps, and what has happened on it, in order.

Where each side stands is never stored. `track.py` works it out, so a void only changes one mark.
"""

from typing import Annotated, Literal

from pydantic import Field

from games.core import Frozen
from games.references import Who, one_of
from games.torg.drama.initiative import DILEMMAS, LETTERS
from games.torg.skills import ATTRIBUTES

Side = Literal["heroes", "villains"]


class Step(Frozen):
    skill: str
    attribute: Annotated[str, one_of(*ATTRIBUTES)]
    difficulty: int


class Lane(Frozen):
    """One side's part in a task. A chase has two."""

    side: Side
    runner: Who | None = None  # any hero, if nobody
    steps: tuple[Step, ...]


class Try(Frozen):
    """An action that was rolled for a step, or against a dilemma."""

    kind: Literal["try"] = "try"
    side: Side
    action: int
    beat: int
    step: Annotated[int, one_of(*range(len(LETTERS)))]
    dilemma: Annotated[str, one_of("", *DILEMMAS)] = ""
    complications: int = 0  # those that its difficulty included
    state: Literal["open", "judged", "foiled", "cancelled"] = "open"
    margin: int = 0


class Unfaced(Frozen):
    """A dilemma's round ended. It bites unless a roll met it."""

    kind: Literal["unfaced"] = "unfaced"
    side: Side
    beat: int
    dilemma: Annotated[str, one_of(*DILEMMAS)]


class Recovery(Frozen):
    """The answer to a critical problem: a new skill, or with none a new start."""

    kind: Literal["recovery"] = "recovery"
    side: Side
    skill: str = ""
    attribute: Annotated[str, one_of("", *ATTRIBUTES)] = ""


class Override(Frozen):
    kind: Literal["override"] = "override"
    side: Side
    cleared: Annotated[int | None, one_of(None, *range(len(LETTERS) + 1))] = None
    complications: int | None = None
    skills: bool = False  # the GM named the skills, which replaces any that a runner chose


Mark = Annotated[Try | Unfaced | Recovery | Override, Field(discriminator="kind")]


class Task(Frozen):
    number: int
    title: str
    lanes: tuple[Lane, ...]
    hidden: bool = False  # its difficulties
    limit: int | None = None  # in rounds
    scene: int
    began: int  # the beat of its first round
    late: tuple[Side, ...] = ()  # the sides that could no longer act in that round
    private: bool = False  # it began in a private thread
    missed: tuple[Who, ...] = ()  # who in the party could not read that
    marks: tuple[Mark, ...] = ()
    called_off: bool = False

    @property
    def chase(self) -> bool:
        return len(self.lanes) > 1

    @property
    def length(self) -> int:
        return len(self.lanes[0].steps)

    def marked(self, *marks: Mark) -> "Task":
        return self.but(marks=(*self.marks, *marks))
