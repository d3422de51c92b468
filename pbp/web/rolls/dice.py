"""What templates/macros/dice.jinja shows of a roll."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from games.dice import Die
from pbp import access, links
from pbp.access import Viewer
from pbp.threads.models import Post

_SPOKEN = {
    "success": "success",
    "wyrm": "wyrm",
    "added": "extra die",
    "exploded": "adds a die",
    "rerolled": "re-rolled",
    "dropped": "dropped",
    "counted": "counts",
    "uncounted": "does not count",
    "floored": "counts as 10",
}
_FUDGE = {1: "−", 2: "0", 3: "+"}


@dataclass(frozen=True, slots=True)
class ShownDie:
    sides: int
    face: int
    shown: str
    classes: str
    lender: str
    spoken: str  # for a screen reader


@dataclass(frozen=True, slots=True)
class Tray:
    dice: list[ShownDie]
    spoken: str


@lru_cache(maxsize=1024)
def _shown(die: Die, lender: str) -> ShownDie:
    shown = _FUDGE[die.face] if "fudge" in die.marks else str(die.face)
    classes = ["die", *sorted(die.marks)]
    notes = [words for mark, words in _SPOKEN.items() if mark in die.marks]
    if lender:
        classes.append("lent")
        notes.append(f"from {lender}")
    spoken = f"{shown} ({', '.join(notes)})" if notes else shown
    return ShownDie(die.sides, die.face, shown, " ".join(classes), lender, spoken)


def lay_out(thrown: Sequence[Die], lenders: Sequence[str]) -> Tray:
    """The dice in the order drawn. `lenders` are behind the last dice of the first throw."""
    first = sum("added" not in die.marks for die in thrown)
    lent = dict(zip(reversed(range(first)), reversed(lenders), strict=False))
    dice = [_shown(die, lent.get(place, "")) for place, die in enumerate(thrown)]
    return Tray(dice, ", ".join(die.spoken for die in dice))


def split_working(line: str) -> tuple[str, str]:
    """A roll's working, and then the result that it ends with."""
    line = f"Total: {line}" if line.lstrip("-").isdigit() else line
    cut = max((line.rfind(mark) + len(mark) for mark in (": ", "= ") if mark in line), default=0)
    return line[:cut], line[cut:]


@dataclass(frozen=True)
class Menu:
    url: str = ""
    may_reveal: bool = False
    may_void: bool = False
    back: str = ""  # where a void is told


def menu(viewer: Viewer, post: Post) -> Menu:
    """What the viewer may do with a post's roll."""
    entry = access.unsealed_entries(viewer).filter(post=post).first()
    if entry is None:
        return Menu()
    url = links.to("proof", viewer.campaign.slug, entry.n)
    back = links.thread_end(viewer.campaign.slug, post.thread.number)
    return Menu(url, access.may_reveal_roll(viewer, entry), viewer.gm and not entry.voided, back)
