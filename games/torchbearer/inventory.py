"""What a character carries, and where there is room for it."""

from collections.abc import Sequence
from typing import Annotated, Self
from zlib import crc32

from pydantic import NonNegativeInt, PositiveInt

from games.core import Frozen
from games.fields import fold
from games.references import one_of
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
_STOWING = (PACK, "Belt", TORSO, "Hands, carried", "Pocket")
WORN = frozenset(SLOTS).difference(_STOWING)
MOST_IN_A_STACK, MOST_VALUE = 99, 20
_EMPTIES_KEPT = 10


class Item(Frozen):
    """A stack of like things, which share its slots."""

    name: str
    # In the pile, where it was last carried, if anywhere.
    slot: Annotated[str, one_of("", *SLOTS)] = PACK
    size: PositiveInt = 1
    count: NonNegativeInt = 1  # one that has run out stays listed, to be refilled
    value: NonNegativeInt = 0  # in dice, for each one
    full: NonNegativeInt = 0  # how many it once held, if that is more than now

    @property
    def described(self) -> str:
        if not self.count:
            return f"{self.name} (none left)"
        notes = [f"{self.size} slots"] if self.size > 1 else []
        notes += [f"{self.value}D{' each' if self.count > 1 else ''}"] if self.value else []
        return self.counted + (f" ({', '.join(notes)})" if notes else "")

    @property
    def counted(self) -> str:
        return f"{self.name} ×{self.count}" if self.count > 1 else self.name

    @property
    def key(self) -> str:
        """Names this stack as it stands, so that a form from before a change finds nothing."""
        facts = f"{self.name}|{self.slot}|{self.size}|{self.count}|{self.value}"
        return f"{crc32(facts.encode()):08x}"

    @property
    def capacity(self) -> int:
        return max(self.full, self.count)

    def with_count(self, count: int) -> Self:
        return self.but(count=count, full=self.capacity if self.capacity > count else 0)

    def is_like(self, other: "Item") -> bool:
        return (fold(self.name), self.size, self.value) == (
            fold(other.name),
            other.size,
            other.value,
        )


Items = tuple[Item, ...]


def room(slot: str, pack: str) -> int:
    return PACKS[pack][0] if slot == PACK else BODY[slot]


def worn(pack: str) -> list[Item]:
    """The pack itself, which takes up room on the torso."""
    return [Item(name=pack, slot=TORSO, size=PACKS[pack][1])] if pack else []


def filled(slot: str, items: Sequence[Item]) -> int:
    return sum(item.size for item in items if item.slot == slot and item.count)


def free_slot(item: Item, items: Sequence[Item], pack: str, slots: Sequence[str]) -> str:
    """The first of these that has room for it, if any has."""
    held = [*worn(pack), *items]
    return next((s for s in slots if s and filled(s, held) + item.size <= room(s, pack)), "")


def stowed(items: Sequence[Item], pack: str) -> Items:
    """With each that has no slot put in the first that has room for it."""
    placed = list(items)
    for place, item in enumerate(items):
        if item.slot:
            continue
        slot = free_slot(item, placed, pack, _STOWING)
        if not slot:
            raise Refusal(
                f"There is no room for {item.name}. Say where it goes, or drop something."
            )
        placed[place] = item.but(slot=slot)
    return tuple(placed)


def replaced(items: Items, place: int, *new: Item) -> Items:
    return (*items[:place], *new, *items[place + 1 :])


def split(items: Items, place: int, count: int) -> tuple[Items, Item]:
    """What is left, and that many from one stack."""
    stack = items[place]
    rest = [stack.with_count(stack.count - count)] if count < stack.count else []
    return replaced(items, place, *rest), stack.with_count(count)


def joined(items: Items, new: Item, slot: str = "") -> Items | None:
    """With it added to a like stack. None grows past what either has held, so slots still count."""
    for place, stack in enumerate(items):
        total, most = stack.count + new.count, max(stack.capacity, new.capacity)
        if stack.count and total <= most and slot in ("", stack.slot) and stack.is_like(new):
            return replaced(items, place, stack.but(full=most).with_count(total))
    return None


def added(items: Items, pack: str, new: Item, slot: str = "") -> Items | None:
    """With it in that slot, or else where it was or wherever it fits. None if there is no room."""
    if found := joined(items, new, slot):
        return found
    slot = free_slot(new, items, pack, [slot] if slot else [new.slot, *_STOWING])
    if not slot:
        return None
    # It takes the place of a like stack that has run out, or past the limit, of the oldest such.
    empty = [place for place, each in enumerate(items) if not each.count]
    spare = [place for place in empty if items[place].is_like(new)] + empty[:-_EMPTIES_KEPT]
    return replaced(items, spare[0] if spare else len(items), new.but(slot=slot))


def missing(old: Items, new: Items) -> tuple[tuple[int, Item], ...]:
    """What has been taken from these stacks, each with its place among the old."""
    found, left = [], list(new)
    for place, stack in enumerate(old):
        stays = left and _same_stack(left[0], stack) and left[0].count <= stack.count
        if taken := stack.count - (left.pop(0).count if stays else 0):
            found.append((place, stack.with_count(taken)))
    return tuple(found)


def _same_stack(one: Item, other: Item) -> bool:
    return one.slot == other.slot and one.is_like(other)


def put_back(items: Items, pack: str, place: int, item: Item) -> Items | None:
    """As it was before `missing` found it gone, if its place can still take it."""
    there = items[place] if place < len(items) and _same_stack(items[place], item) else None
    if there is None:  # the rest of its stack moves up when something before it goes
        short = (
            (n, each)
            for n, each in enumerate(items[:place])
            if _same_stack(each, item) and each.count + item.count <= each.full
        )
        place, there = next(short, (place, None))
    if there and there.count and (stack := joined((there,), item)):
        return replaced(items, place, *stack)
    if not free_slot(item, items, pack, [item.slot]):
        return None
    if there and not there.count:
        return replaced(items, place, item)
    return (*items[:place], item, *items[place:])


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
