"""Clocks that a GM ticks, in any game: what is stored, each change, and the words for it.

These count segments towards some event. They have nothing to do with a game's own time.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated, Any, Self

from pydantic import Field, StringConstraints, TypeAdapter, model_validator

from games.fields import fold, tidy
from games.frozen import Frozen
from games.refusal import Refusal
from games.results import Role
from games.words import listed

MOST_CLOCKS = 50  # in a campaign, with those that are put away
LONGEST_NAME = 60
FEWEST_SEGMENTS, MOST_SEGMENTS = 2, 24
TAKEN_BACK = "The GM takes back a change. "
# The lines of `told` that say how full a clock is.
_READING = re.compile(
    rf"(?:{re.escape(TAKEN_BACK)})?The clock “(?P<name>.{{1,{LONGEST_NAME}}}?)” "
    rf"(?:is now called “(?P<renamed>.{{1,{LONGEST_NAME}}})” and )?"
    r"(?:ticks on to|goes back to|(?:now )?stands at|is full, at) (?P<reading>\d+ of \d+)\."
)


class Clock(Frozen):
    name: str = Field(max_length=LONGEST_NAME, pattern=r"^[^\r\n]+$")
    segments: int = Field(ge=FEWEST_SEGMENTS, le=MOST_SEGMENTS)
    filled: int = Field(default=0, ge=0)
    hidden: bool = False
    away: bool = False
    place: int = 0  # in the list, since PostgreSQL does not keep the order of keys

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if self.filled > self.segments:
            raise ValueError("a clock has more filled than it has segments")
        return self

    @property
    def in_sight(self) -> bool:
        """Whether players know of it."""
        return not (self.hidden or self.away)

    @property
    def full(self) -> bool:
        return self.filled == self.segments

    @property
    def reading(self) -> str:
        return f"{self.filled} of {self.segments}"

    @property
    def stamp(self) -> str:
        """What a tick was decided on: how near it is to full, and who would be told."""
        return f"{self.filled}.{self.segments}.{self.hidden:d}"

    @property
    def title(self) -> str:
        return f"the {'hidden ' if self.hidden else ''}clock “{self.name}”"


Clocks = dict[str, Clock]
_Key = Annotated[str, StringConstraints(pattern="^[a-z0-9]{1,32}$")]
SHAPE: TypeAdapter[Clocks] = TypeAdapter(
    Annotated[dict[_Key, Clock], Field(max_length=MOST_CLOCKS)]
)


def read(stored: Mapping[str, Any]) -> Clocks:
    """Oldest first."""
    clocks = SHAPE.validate_python(stored)
    return dict(sorted(clocks.items(), key=lambda each: (each[1].place, each[0])))


def stored(clocks: Clocks) -> dict[str, Any]:
    return {key: clock.model_dump() for key, clock in clocks.items()}


def check(clocks: Clocks) -> None:
    """The story calls a clock by its name, so no two in play may share one."""
    if len(clocks) > MOST_CLOCKS:
        raise Refusal(
            f"A campaign can have {MOST_CLOCKS} clocks. Put one away, and then delete it."
        )
    taken = set()
    for clock in clocks.values():
        if not clock.away:
            if fold(clock.name) in taken:
                raise Refusal(f"Another clock is called “{clock.name}”.", "name")
            taken.add(fold(clock.name))


def made(name: str, segments: int, filled: int = 0, **rest: Any) -> Clock:
    """A clock from what was typed."""
    name = tidy(name)
    if not fold(name):
        raise Refusal("Give the clock a name.", "name")
    if len(name) > LONGEST_NAME:
        raise Refusal(f"A clock’s name can be {LONGEST_NAME} characters.", "name")
    if not FEWEST_SEGMENTS <= segments <= MOST_SEGMENTS:
        raise Refusal(f"A clock has {FEWEST_SEGMENTS} to {MOST_SEGMENTS} segments.", "segments")
    if not 0 <= filled <= segments:
        raise Refusal(f"A clock of {segments} segments cannot have {filled} filled.", "filled")
    return Clock(name=name, segments=segments, filled=filled, **rest)


def ticked(clock: Clock, by: int) -> Clock:
    """It stops at full, and at empty."""
    filled = max(0, min(clock.segments, clock.filled + by))
    if filled == clock.filled:
        state = "full" if clock.full else "at " + clock.reading
        raise Refusal(f"“{clock.name}” is already {state}.")
    return clock.but(filled=filled)


def changes(before: Clocks, after: Clocks) -> Iterator[tuple[Clock | None, Clock | None]]:
    for key in {**before, **after}:
        if before.get(key) != after.get(key):
            yield before.get(key), after.get(key)


def _differences(old: Clock, new: Clock) -> list[str]:
    said = []
    if new.name != old.name:
        said.append(f"is now called “{new.name}”")
    if new.full and not old.full:
        said.append(f"is full, at {new.reading}")
    elif new.segments != old.segments:
        said.append(f"now stands at {new.reading}")
    elif new.filled != old.filled:
        said.append(f"{'ticks on' if new.filled > old.filled else 'goes back'} to {new.reading}")
    return said


def leaves_sight(old: Clock | None, new: Clock | None) -> bool:
    return bool(old and old.in_sight and not (new and new.in_sight))


def told(old: Clock | None, new: Clock | None) -> tuple[str, Role] | None:
    """The story's line for a change, if it has one.

    It is worded from what players saw and see, and nothing else, so a clock that is shown reads
    like a new one. One that leaves their sight is not named again: it may have been shown in error.
    """
    old, new = (each if each and each.in_sight else None for each in (old, new))
    if new is None:
        return None
    if old is None:
        state = f"is full, at {new.reading}" if new.full else f"stands at {new.reading}"
        return f"The clock “{new.name}” {state}.", Role.NEWS
    if not (said := _differences(old, new)):
        return None
    fills = new.full and not old.full
    return f"The clock “{old.name}” {listed(said)}.", Role.NEWS if fills else Role.STEP


def tells_a_reading(line: str) -> bool:
    return bool(_READING.fullmatch(line))


def standings(lines: Iterable[tuple[str, Role]]) -> list[str]:
    """Where these lines leave each clock, unless its last is news, which speaks for itself."""
    last: dict[str, str] = {}
    for text, role in lines:
        if said := _READING.fullmatch(text):
            last.pop(said["name"], None)
            if role is Role.STEP:
                last[said["renamed"] or said["name"]] = said["reading"]
    return [f"“{name}” stands at {reading}" for name, reading in last.items()]


def logged(old: Clock | None, new: Clock | None) -> str:
    """A change, for GMs."""
    if new is None:
        return f"Deleted {old.title}" if old else ""
    if old is None:
        return f"Added {new.title}, at {new.reading}"
    if new.away != old.away:
        return f"{'Put away' if new.away else 'Brought back'} {new.title}, at {new.reading}"
    if new.hidden != old.hidden:
        return f"{'Hid' if new.hidden else 'Showed'} the clock “{new.name}”, at {new.reading}"
    if (new.name, new.segments) == (old.name, old.segments):
        verb = "Ticked" if new.filled > old.filled else "Turned back"
        return f"{verb} {new.title} from {old.filled} to {new.reading}"
    said = [f"“{new.name}”"] if new.name != old.name else []
    if new.reading != old.reading:
        said.append(f"{new.reading} (it was {old.reading})")
    return f"Changed {old.title} to {', '.join(said)}"


def foreseen(old: Clock | None, new: Clock | None) -> str:
    """What an undo would do to a clock, for GMs."""
    if old is None or new is None:
        what = ["is deleted" if new is None else "is no longer deleted"]
    else:
        what = _differences(old, new)
        if new.hidden != old.hidden:
            what.append("is hidden" if new.hidden else f"is shown to all, at {new.reading}")
        if new.away != old.away:
            what.append("is put away" if new.away else "comes back")
    clock = old or new
    return f"T{clock.title[1:]} {listed(what)}." if clock else ""
