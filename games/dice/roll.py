"""What every kind of notation shares: dice as they are drawn, and a roll once it is scored."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from games.refusal import Refusal

MAX_DICE = 100
MAX_DRAWN = 300
MAX_SIDES = 1000

Draw = Callable[[int], int]
Result = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Die:
    """A die as it fell.

    Its marks: `success` or `wyrm` in a pool; `exploded` if it brought another die; `added` if an
    explosion, a re-roll or a step brought it; `rerolled` if a later die took its place; `dropped`
    if it was not kept; `counted` or `uncounted` under `cs`; `floored` if it counts as 10; `fudge`
    if it is worth its face less 2.
    """

    sides: int
    face: int
    marks: frozenset[str] = frozenset()
    step: str = ""


@dataclass(frozen=True, slots=True)
class Roll:
    notation: str
    dice: tuple[Die, ...]
    result: Result
    working: str

    @property
    def pairs(self) -> list[list[int]]:
        """The dice as the log writes them."""
        return [[die.sides, die.face] for die in self.dice]


@dataclass(slots=True)
class Thrown:
    """A die in the tray, which may still gain marks."""

    sides: int
    face: int
    marks: set[str]
    step: str


class Tray:
    """The dice of one roll so far."""

    def __init__(self, draw: Draw) -> None:
        self.draw = draw
        self.dice: list[Thrown] = []

    @property
    def full(self) -> bool:
        return len(self.dice) >= MAX_DRAWN

    def throw(self, sides: int, *marks: str, step: str = "") -> Thrown:
        self.dice.append(Thrown(sides, self.draw(sides), set(marks), step))
        return self.dice[-1]

    def explode(self, dice: Iterable[Thrown], step: str = "") -> list[Thrown]:
        """These dice and one more for each top face, new ones included."""
        queue = list(dice)
        for die in queue:
            if die.face == die.sides and not self.full:
                die.marks.add("exploded")
                queue.append(self.throw(die.sides, "added", step=step))
        return queue


@dataclass(frozen=True, kw_only=True)
class Notation(ABC):
    """What to roll. The label is not part of it, so it is left out of comparisons."""

    canonical: str
    label: str = field(default="", compare=False)
    steps: tuple[str, ...] = ()

    @abstractmethod
    def words(self) -> str:
        """What will be rolled, in plain words."""

    @abstractmethod
    def play(self, tray: Tray) -> tuple[Result, str]:
        """Throw the dice into the tray, and give the result and its working."""

    def follows(self, parent: Notation) -> bool:
        """Whether this is the parent with more steps, and nothing else changed."""
        new = self.steps[len(parent.steps) :]
        return bool(new) and self.canonical == " ".join((parent.canonical, *new))


def score(notation: Notation, draw: Draw) -> Roll:
    """Roll it. `draw` is given a number of sides and answers with a face."""
    tray = Tray(draw)
    result, working = notation.play(tray)
    dice = tuple(Die(die.sides, die.face, frozenset(die.marks), die.step) for die in tray.dice)
    return Roll(notation.canonical, dice, result, working)


def score_faces(notation: Notation, faces: Sequence[int]) -> Roll:
    """Score dice that have already fallen, in the order drawn."""
    waiting = enumerate(faces, 1)

    def draw(sides: int) -> int:
        place, face = next(waiting, (0, 0))
        if not place:
            raise Refusal(f"Too few faces: {notation.canonical} needs more than {len(faces)}.")
        if not 1 <= face <= sides:
            raise Refusal(f"Die {place} has {plural(sides, 'side')}, so it cannot show {face}.")
        return face

    roll = score(notation, draw)
    if len(roll.dice) < len(faces):
        raise Refusal(
            f"Too many faces: {notation.canonical} uses {len(roll.dice)} of these {len(faces)}."
        )
    return roll


def judged(total: int, target: int | None) -> Result:
    if target is None:
        return {"outcome": None, "margin": None}
    return {"outcome": "pass" if total >= target else "fail", "margin": total - target}


def verdict(margin: int) -> str:
    if margin == 0:
        return "passed exactly"
    return f"passed by {margin}" if margin > 0 else f"failed by {-margin}"


def plural(count: int, one: str, many: str = "") -> str:
    return f"{count} {one if count == 1 else many or one + 's'}"


def added_up(numbers: Sequence[int]) -> str:
    """`14 - 2 + 5 = 17`, or a lone number as it is."""
    first, *rest = numbers or [0]
    terms = "".join(f" {'-' if number < 0 else '+'} {abs(number)}" for number in rest)
    return f"{first}{terms} = {sum(numbers)}" if rest else str(first)
