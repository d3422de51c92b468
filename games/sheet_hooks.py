"""For a game whose sheets have hidden fields, or a form that a GM can change.

It is part of `core.Game`, and all optional. A hidden field is seen by its character's player and
the GMs. Everyone else gets what the `open_` hooks give.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Generic, TypeVar

from games.fields import Layout

if TYPE_CHECKING:
    from games.core import AnyTable

SheetT = TypeVar("SheetT")


class SheetHooks(Generic[SheetT]):
    has_sheets: bool = True  # if not, a character is only a name, a portrait and notes
    has_tests: bool = True  # if not, no page speaks of calling for a roll
    has_hidden_fields: bool = False  # if so, the three `open_` hooks are asked
    # `sheet_fields` may change while a form is open, so a field that is not sent is left as it is.
    # Such a form can have no `Flag` or `Choices`, which send nothing when they are not ticked.
    form_changes: bool = False

    def open_sheet(self, sheet: SheetT) -> SheetT:
        """The sheet without what is hidden. While this stays the same, others notice no change."""
        return sheet

    def open_facts(self, sheet: SheetT) -> Mapping[str, str]:
        """`facts`, for the other players. With this default, they get no history."""
        return {}

    def open_sheet_view(self, table: AnyTable, character: int) -> object:
        """`sheet_view`, for the other players."""
        raise NotImplementedError("A game with hidden fields must say what others see.")

    def unasked_fields(self, sheet: SheetT) -> Layout:
        """If `form_changes`: those that `read_sheet` gets only when they are sent.

        They are the ones that an earlier form asked, and any that the game's own templates send.
        """
        return ()

    def kept_unseen(self, before: SheetT, after: SheetT) -> Sequence[str]:
        """If `form_changes`: the names of the removed fields in which an edit put something."""
        return ()

    def new_sheet(self, sheet: SheetT) -> SheetT:
        """The sheet as it is stored when its character is made, or comes from a library."""
        return sheet

    def for_library(self, sheet: SheetT) -> SheetT:
        """The sheet as a library keeps it. There its `facts` are asked with no settings."""
        return sheet
