"""What a character carries, and where there is room for it."""

from collections.abc import Sequence

from pydantic import NonNegativeInt, PositiveInt

from games.core import Frozen

TORSO, PACK = "Torso", "Pack"
BODY = {
    "Head": 1,
    "Neck": 1,
    "Hands, worn": 2,
    "Hands, carried": 2,
    TORSO: 3,
    "Belt": 3,
    "Feet": 1,
    "Pocket": 1,
}
SLOTS = (*BODY, PACK)
PACKS = {"": (0, 0), "Satchel": (3, 1), "Backpack": (6, 2)}  # what it holds, and takes of the torso


class Item(Frozen):
    name: str
    slot: str = PACK
    size: PositiveInt = 1
    count: NonNegativeInt = 1  # one that is used up stays listed, so that a void can give it back

    @property
    def described(self) -> str:
        if not self.count:
            return f"{self.name} (none left)"
        many = f" ×{self.count}" if self.count > 1 else ""
        return self.name + many + (f" ({self.size} slots)" if self.size > 1 else "")


def room(slot: str, pack: str) -> int:
    holds, takes = PACKS[pack]
    if slot == PACK:
        return holds
    return BODY[slot] - takes if slot == TORSO else BODY[slot]


def filled(slot: str, items: Sequence[Item]) -> int:
    return sum(item.size for item in items if item.slot == slot and item.count)


def overfull(items: Sequence[Item], pack: str) -> str:
    """Why these items do not fit, if they do not."""
    for slot in SLOTS:
        if filled(slot, items) > room(slot, pack):
            return f"{slot} has room for {room(slot, pack)}, and this takes {filled(slot, items)}."
    return ""
