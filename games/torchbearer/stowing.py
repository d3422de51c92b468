"""Putting a thing on a sheet or in the party's pile, in play or when a void gives it back."""

from collections.abc import Iterable

from games.refusal import Refusal
from games.torchbearer import inventory
from games.torchbearer.inventory import Item, Items
from games.torchbearer.state import Table
from games.words import count

MOST_IN_THE_PILE = 40
_PLACES = {
    "Head": "wear on the head",
    "Neck": "wear round the neck",
    "Hands, worn": "wear on the hands",
    "Hands, carried": "carry in hand",
    inventory.TORSO: "carry on the torso",
    "Belt": "carry on the belt",
    "Feet": "wear on the feet",
    "Pocket": "keep in a pocket",
}


def with_items(table: Table, who: int, items: Items) -> Table:
    return table.with_sheet(who, table.sheet(who).but(items=items))


def with_pile(table: Table, pile: Items) -> Table:
    return table.with_party(table.party.but(pile=pile))


def fits(table: Table, who: int, item: Item, slot: str = "") -> bool:
    sheet = table.sheet(who)
    return inventory.added(sheet.items, sheet.pack, item, slot) is not None


def no_room(table: Table, who: int, item: Item, slot: str = "") -> str:
    where = f" in “{slot}”" if slot else ""
    return f"{table.name(who)} has no room{where} for {item.counted} ({count(item.size, 'slot')})."


def stow(table: Table, who: int, item: Item, slot: str = "", way_out: str = "") -> Table:
    sheet = table.sheet(who)
    found = inventory.added(sheet.items, sheet.pack, item, slot)
    if found is None:
        raise Refusal(f"{no_room(table, who, item, slot)} {way_out}".strip())
    return with_items(table, who, found)


def where(before: Table, after: Table, who: int) -> str:
    """Ends the line about a thing just stowed, unless it joined a stack or went in the pack."""
    old, new = before.sheet(who).items, after.sheet(who).items
    taken = (slot for slot in _PLACES if inventory.filled(slot, new) > inventory.filled(slot, old))
    return next((f", to {_PLACES[slot]}" for slot in taken), "")


def _piled(table: Table, item: Item) -> Table:
    pile = table.party.pile
    return with_pile(table, inventory.joined(pile, item) or (*pile, item))


def put_down(table: Table, item: Item) -> Table:
    after = _piled(table, item)
    if len(after.party.pile) > max(MOST_IN_THE_PILE, len(table.party.pile)):
        raise Refusal(f"The pile holds {MOST_IN_THE_PILE} things at most. The GM can clear some.")
    return after


def give_back(table: Table, who: int, item: Item, place: int) -> Table:
    """To where it was, though the rest of its stack may have gone and its slot been filled."""
    items, pack = table.sheet(who).items, table.sheet(who).pack
    if found := inventory.put_back(items, pack, place, item) or inventory.added(items, pack, item):
        return with_items(table, who, found)
    line = f"{table.name(who)} has no room to take back {item.counted}, which goes in the pile."
    return _piled(table, item).say(line, about=[who])


def restocked(table: Table, before: Table) -> Table:
    """Find room for what a refund has given back by name alone, which `Sheet.stocked` cannot."""
    for who in table.characters:
        old, new = before.sheet(who), table.sheet(who)
        if old.items == new.items:
            continue
        had = {(item.name, item.slot) for item in old.items if item.count}
        back = [item for item in new.items if item.count and (item.name, item.slot) not in had]
        if any(not item.slot for item in back) or _squeezed(old.items, new.items, new.pack):
            table = with_items(table, who, tuple(each for each in new.items if each not in back))
            for item in back:
                known = item if item.slot else _modelled(before, item)
                table = give_back(table, who, known, new.items.index(item))
    return table


def _squeezed(old: Items, new: Items, pack: str) -> bool:
    return bool(inventory.overfull(new, pack)) and not inventory.overfull(old, pack)


def _everything(table: Table) -> Iterable[Item]:
    yield from table.party.pile
    for who in table.company:
        yield from who.sheet.items


def _modelled(table: Table, item: Item) -> Item:
    """With the size and value of the stack that it left, wherever that is now."""
    model = next((each for each in _everything(table) if each.name == item.name), item)
    return model.with_count(item.count)
