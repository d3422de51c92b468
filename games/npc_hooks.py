"""What a game may tell the site about its NPCs. It is part of `core.Game`, and all optional."""

from typing import Generic, TypeVar

from games.fields import Layout, Values

SheetT = TypeVar("SheetT")
SettingsT = TypeVar("SettingsT")

# An offer about one member that acts on its whole squad ends its key so, and is on the squad's row.
WHOLE_SQUAD = "_squad"


class NpcHooks(Generic[SheetT, SettingsT]):
    has_squads: bool = False  # several NPCs may share one sheet: see `following`
    npc_kit: Layout = ()  # what else a quick NPC's form asks: see `equipped`

    def equipped(self, sheet: SheetT, values: Values) -> SheetT:
        """A quick NPC's sheet, with the answers to `npc_kit`."""
        return sheet

    def following(self, member: SheetT, before: SheetT, after: SheetT) -> SheetT:
        """A squad member's sheet once another's was edited. It keeps its own state of play."""
        return member

    def hurt(self, settings: SettingsT, sheet: SheetT) -> str:
        """An NPC's damage in a few words for the GM, or none if it is unhurt."""
        return ""

    def has_fallen(self, settings: SettingsT, sheet: SheetT) -> bool:
        """Whether an NPC is out of the fight, and so the first to be retired."""
        return False
