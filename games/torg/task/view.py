"""The track as it is drawn, holding only what its onlooker may know."""

from collections.abc import Sequence
from dataclasses import dataclass

from games.core import Onlooker
from games.torg.drama.initiative import LETTERS
from games.torg.table import Torg
from games.torg.task import standing, steps, track
from games.torg.task.record import Task
from games.torg.task.track import Position
from games.words import count


@dataclass(frozen=True, slots=True)
class Box:
    letter: str
    skill: str
    difficulty: int | None  # None if it is hidden, or no longer matters
    cleared: bool
    next: bool


@dataclass(frozen=True, slots=True)
class Row:
    name: str
    where: str
    held: str  # why it cannot roll now
    boxes: Sequence[Box]


@dataclass(frozen=True, slots=True)
class TrackView:
    title: str
    clock: str  # "round 2 of 5", if there is a limit
    card: str
    ending: str
    rows: Sequence[Row]
    hidden: bool  # tells the GM what the players do not see


def of(table: Torg, onlooker: Onlooker) -> TrackView | None:
    task = standing.shown(table)
    if task is None:
        return None
    ending, in_time = standing.ending(table, task), not standing.out_of_time(table, task)
    numbers = onlooker.gm or not task.hidden
    playing, now = in_time and not ending, track.of(task)
    return TrackView(
        title=task.title,
        clock=_clock(table, task) if playing else "",
        card=standing.card_words(table, task) if playing else "",
        ending=ending,
        rows=[
            Row(
                standing.subject(table, position.lane)[0],
                standing.where(position),
                steps.cannot_try(table, task, position)
                if playing and not (now.winner or position.stuck or position.trying)
                else "",
                _boxes(position, numbers=numbers, over=bool(ending)),
            )
            for position in now.positions.values()
        ],
        hidden=onlooker.gm and task.hidden,
    )


def _clock(table: Torg, task: Task) -> str:
    if not task.limit:
        return ""
    number = standing.counted_round(table, task)
    return (
        f"round {number} of {task.limit}"
        if number
        else f"{count(task.limit, 'round')} after this one"
    )


def _boxes(position: Position, *, numbers: bool, over: bool) -> list[Box]:
    return [
        Box(
            letter=LETTERS[place],
            skill=position.step(place).skill,
            difficulty=position.difficulty(place)
            if numbers and place >= position.cleared
            else None,
            cleared=place < position.cleared,
            next=place == position.cleared and not over,
        )
        for place in range(len(position.lane.steps))
    ]
