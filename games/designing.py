"""What a game gives the site so that its GM can design the sheet: see `Game.designer`.

The design is the campaign's settings. A *token*, of [a-z0-9-], names one edit of one part by that
part's key, so it means the same whatever else has changed since its page was drawn.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Protocol

from games.fields import Answers, Layout, Returned, Values, flatten, read, same
from games.frozen import Stored
from games.refusal import Refusal

GONE = "That is no longer part of the design."


@dataclass(frozen=True, slots=True)
class Link:
    """To an edit, or to a starting point."""

    token: str
    label: str
    hint: str = ""


@dataclass(frozen=True, slots=True)
class Item:
    """One line of the design's outline, with those under it."""

    anchor: str
    name: str
    about: str = ""
    _: KW_ONLY
    hidden: bool = False
    edit: str = ""  # these four are tokens
    up: str = ""
    down: str = ""
    restore: str = ""
    items: Sequence[Item] = ()
    adds: Sequence[Link] = ()
    folded: bool = False


@dataclass(frozen=True, slots=True)
class Redesign:
    """A design that may be saved, and what the GM should know of it first."""

    settings: Stored
    summary: str  # for the GM's log
    _: KW_ONLY
    anchor: str = ""  # of the item that changed
    key: str = ""  # the `data-key` of what changed, in the preview
    notes: Sequence[str] = ()
    odds: Sequence[tuple[str, float | None]] = ()
    # What each sheet must become in order to read as it did, if any must change.
    steadied: Callable[[Any], Stored] | None = None
    # The names of a sheet's own rolls that would stop working, if any could.
    stopped: Callable[[Any], Sequence[str]] | None = None


@dataclass(frozen=True, slots=True)
class Edit:
    title: str
    apply: Callable[[Values], Redesign]  # or it raises a Refusal
    fields: Layout = ()
    _: KW_ONLY
    button: str = "Save"
    hint: str = ""
    anchor: str = ""  # of the item that it starts from
    removal: Link | None = None
    names: Sequence[str] = ()  # what may be typed in braces
    takes_names: Sequence[str] = ()  # in these fields


class Designer(Protocol):
    """For the design as one campaign has it."""

    @property
    def begun(self) -> bool:
        """Whether a starting point has been chosen."""
        ...

    @property
    def limits(self) -> str:
        """How large a design may be, in words."""
        ...

    @property
    def file_bytes(self) -> int: ...

    def starts(self) -> Sequence[Link]: ...

    def outline(self) -> Sequence[Item]: ...

    def edit(self, token: str) -> Edit | None: ...

    def started(self, token: str) -> Redesign:
        """With a starting point in place of the design. No sheet loses a value."""
        ...

    def loaded(self, content: bytes) -> Redesign:
        """The same for a file."""
        ...

    def file(self) -> str:
        """As JSON."""
        ...

    def sample(self) -> object:
        """What the game's template `sheet` gets for the preview: a new character's."""
        ...

    def check(self) -> None:
        """Refuse a design that could not have been saved here."""
        ...


def attempt(edit: Edit | None, answers: Answers) -> Redesign:
    """What these answers make of the design as it stands. Untouched ones follow it."""
    if edit is None:
        raise Refusal(GONE)
    asked = {field.name for field in flatten(edit.fields)}
    shown = answers.shown if isinstance(answers, Returned) else answers
    if any(not same(answers[name], shown.get(name, ())) for name in answers.keys() - asked):
        raise Refusal("Part of this has just been changed elsewhere. Look it over, and save again.")
    return edit.apply(read(edit.fields, answers))
