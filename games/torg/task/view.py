"""The track as it is drawn, holding only what its onlooker may know."""

from collections.abc import Sequence
from dataclasses import dataclass

from games.core import Onlooker
from games.torg.drama.initiative import LETTERS
from games.torg.table import Torg
from games.torg.task import standing, track
from games.torg.task.track import Position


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
    playing = in_time and not ending
    return TrackView(
        title=task.title,
        clock=f"round {standing.round_of(table, task)} of {task.limit}"
        if playing and task.limit
        else "",
        card=standing.card_words(table, task) if playing else "",
        ending=ending,
        rows=[
            Row(
                standing.subject(table, position.lane)[0],
                standing.where(position),
                _boxes(position, numbers=numbers, over=bool(ending)),
            )
            for position in track.of(task).positions.values()
        ],
        hidden=onlooker.gm and task.hidden,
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
