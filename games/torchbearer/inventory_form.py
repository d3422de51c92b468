"""The inventory's part of the form that edits a sheet, and the fields that describe one thing."""

from itertools import count, takewhile

from games.fields import Choice, Field, Group, Number, Option, Text, Values
from games.refusal import Refusal
from games.sections import rows
from games.torchbearer import inventory
from games.torchbearer.inventory import Item
from games.torchbearer.sheet import Sheet

BLANK = Item(name="", slot="")
ANY_SLOT = [Option("", "Wherever it fits"), *(Option(slot, slot) for slot in inventory.SLOTS)]
VALUE_HINT = "Treasure and cash are worth dice, for each one, on a Resources test."
_PACKS = [Option(pack, pack or "None") for pack in inventory.PACKS]
_STARTING_ROWS, _SPARE_ROWS = 11, 4


def thing_fields(
    key: str, item: Item = BLANK, label: str = "Item", *, required: bool = False
) -> list[Field]:
    def number(end: str, label: str, value: int | None, low: int, high: int) -> Number:
        return Number(f"{key}_{end}", label, low, max(high, value or 0), value, required=False)

    return [
        Text(key, label, initial=item.name, required=required, limit=60),
        number("count", "How many", item.count, 0, inventory.MOST_IN_A_STACK),
        number("size", "Slots", item.size, 1, 6),
        number("value", "Dice each", item.value or None, 0, inventory.MOST_VALUE),
    ]


def read_thing(values: Values, key: str, old: Item = BLANK) -> Item | None:
    """None if it has no name. A new row that was filled in but for its name is refused."""

    def number(end: str, shown: int) -> int:
        """Left empty it is 1, unless that would quietly replace another number."""
        given = values.maybe_number(f"{key}_{end}")
        if given is None and shown != 1:
            raise Refusal(f"Give a number for {values.text(key)}.", f"{key}_{end}")
        return 1 if given is None else given

    if not values.text(key) and old.name:
        return None
    item = old.with_count(number("count", old.count)).but(
        name=values.text(key), size=number("size", old.size), value=values.number(f"{key}_value")
    )
    if not item.name and (item != old or values.text(f"{key}_slot") not in ("", inventory.PACK)):
        raise Refusal("Give the new item a name, or clear its row.", key)
    return item if item.name else None


def read_new(values: Values, key: str) -> Item | None:
    item = read_thing(values, key)
    if item and not item.count:
        raise Refusal(f"Give at least 1 for {item.name}.", f"{key}_count")
    return item


def _row(place: int, item: Item, title: str) -> Group:
    key = f"item_{place}"
    name, *numbers, value = thing_fields(key, item)
    where = Choice(f"{key}_slot", "Where", ANY_SLOT[bool(item.name) :], item.slot)
    treasure = Group("", [value], layout="row", making=False)
    return Group(title, [name, where, *numbers, treasure], layout="row", folded=bool(title))


def group(sheet: Sheet) -> Group:
    held = len(sheet.items)
    filled = [_row(n, item, f"{item.slot}: {item.described}") for n, item in enumerate(sheet.items)]
    blank = [_row(n, BLANK, "") for n in range(held, max(held + _SPARE_ROWS, _STARTING_ROWS))]
    listed = rows("More items", filled, blank, shown=1 if held else 2)
    return Group(
        "Inventory",
        [Choice("pack", "Pack", _PACKS, sheet.pack), *listed],
        folded=True,
        hint=f"Clear an item’s name to strike it off. {VALUE_HINT}",
    )


def read(sheet: Sheet, values: Values) -> Sheet:
    old = {f"item_{place}": item for place, item in enumerate(sheet.items)}
    keys = takewhile(values.__contains__, (f"item_{place}" for place in count()))
    found = {key: read_thing(values, key, old.get(key, BLANK)) for key in keys}
    typed = [item.but(slot=values.text(f"{key}_slot")) for key, item in found.items() if item]
    pack = values.text("pack")
    items = inventory.stowed(typed, pack)
    if (items, pack) != (sheet.items, sheet.pack) and (reason := inventory.overfull(items, pack)):
        raise Refusal(reason, "pack")
    return sheet.but(items=items, pack=pack)
