"""What a character carries, and where there is room for it."""

from collections.abc import Sequence

from pydantic import NonNegativeInt, PositiveInt

from games.core import Frozen
from games.refusal import Refusal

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
_STOWING = (PACK, "Belt", TORSO, "Hands, carried", "Pocket")  # the rest are for what is worn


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
    return PACKS[pack][0] if slot == PACK else BODY[slot]


def worn(pack: str) -> list[Item]:
    """The pack itself, which takes up room on the torso."""
    return [Item(name=pack, slot=TORSO, size=PACKS[pack][1])] if pack else []


def filled(slot: str, items: Sequence[Item]) -> int:
    return sum(item.size for item in items if item.slot == slot and item.count)


def stowed(items: Sequence[Item], pack: str) -> tuple[Item, ...]:
    """With each that has no slot put in the first that has room for it."""
    placed = list(items)
    for place, item in enumerate(items):
        if item.slot:
            continue
        held = [*worn(pack), *placed]
        slot = next((s for s in _STOWING if filled(s, held) + item.size <= room(s, pack)), None)
        if slot is None:
            raise Refusal(
                f"There is no room for {item.name}. Say where it goes, or drop something."
            )
        placed[place] = item.but(slot=slot)
    return tuple(placed)


def overfull(items: Sequence[Item], pack: str) -> str:
    """Why these items do not fit, if they do not."""
    items = [*worn(pack), *items]
    for slot in SLOTS:
        if filled(slot, items) > room(slot, pack):
            if slot == PACK and not pack:
                return "Pack has room for 0: choose a satchel or a backpack, or another place."
            counting = f", counting the {pack.lower()}" if pack and slot == TORSO else ""
            takes = f"this takes {filled(slot, items)}{counting}"
            return f"{slot} has room for {room(slot, pack)}, and {takes}."
    return ""
