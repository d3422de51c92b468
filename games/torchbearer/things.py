"""What a character does with a thing: give, drop, use up or move it, or add a new one."""

from collections.abc import Iterator

from games.core import Dice, Offer, Place
from games.fields import Choice, Field, Group, Later, Layout, Number, Option, Values
from games.refusal import Refusal
from games.torchbearer import camp, inventory, inventory_form, stowing
from games.torchbearer.conditions import Condition
from games.torchbearer.inventory import Item
from games.torchbearer.state import Character, Table, living

_DROP, _USE, _REFILL, _STRIKE, _PILE = "drop", "use", "refill", "strike", "pile"
_EAT, _USE_SEVERAL = "eat", "use-several"
_WAY_BACK = "What is dropped goes to the party’s pile. A gift can be given back."
_UNPRESSED = Option("", "")


def key_of(item: Item) -> str:
    return f"thing-{item.key}"


def described_by(
    key: str, item: Item = inventory_form.BLANK, label: str = "What", *, required: bool = False
) -> Group:
    """A thing's name, over its numbers."""
    name, *numbers = inventory_form.thing_fields(key, item, label, required=required)
    return Group("", [name, Group("", numbers, layout="row")])


def offers(table: Table) -> Iterator[Offer]:
    for who in table.players:
        # Stacks that are alike in every way share an offer.
        places = {item.key: place for place, item in enumerate(who.sheet.items)}
        for place in places.values():
            yield _handle(table, who, place)
        if not who.sheet.has(Condition.DEAD):
            yield _add(table, who)


def _handle(table: Table, who: Character, place: int) -> Offer:
    item = who.sheet.items[place]
    ask, run = (_fields, _handled) if item.count else (_empty_fields, _empty_handled)
    return Offer(
        key_of(item),
        item.described,
        lambda values, _: run(table, who, place, values),
        by=who.id,
        about=who.id,
        fields=Later(lambda: ask(table, who, item)),
        hint=_WAY_BACK if item.count else "",
        place=Place.INLINE,
    )


def _fields(table: Table, who: Character, item: Item) -> Layout:
    one = item.with_count(1)
    gifts = [
        Option(
            f"give:{ally.id}",
            f"Give to {ally.name}",
            "" if stowing.fits(table, ally.id, one) else _full(ally),
        )
        for ally in living(table)
        if ally.id != who.id
    ]
    hungry = who.sheet.has(Condition.HUNGRY) and not who.sheet.has(Condition.DEAD)
    eating = "Eat or drink one" if item.count > 1 else "Eat or drink"
    meal = [Option(_EAT, eating)] if hungry and camp.is_food(item) else []
    using = [Option(_USE, "Use up")]
    if item.count > 1:
        using = [Option(_USE, "Use one"), Option(_USE_SEVERAL, "Use up")]
    uses = [_UNPRESSED, *meal, *gifts, Option(_DROP, "Drop"), *using]
    slots = [
        Option(slot, slot)
        for slot in inventory.SLOTS
        if slot != item.slot and stowing.fits(table, who.id, one, slot)
    ]
    asked: list[Field | Group] = [Choice("do", "What to do", uses, buttons=True)]
    if item.count > 1:
        # A list, since a box for a number would draw a phone's keyboard over the buttons.
        amounts = [Option(str(number), str(number)) for number in range(1, item.count)]
        usual = Option("", f"All {item.count}")
        asked.insert(0, Choice("count", "How many", [usual, *amounts]))
    if slots:
        where = Choice("slot", "Where to", [_UNPRESSED, *slots], buttons=True)
        asked.append(Group("Move to another slot", [where], folded=True))
    return asked


def _full(ally: Character) -> str:
    return f"{ally.name} has no room. Drop it, and they can swap something for it."


def _handled(table: Table, who: Character, place: int, values: Values) -> Table:
    do, slot, stack = values.text("do"), values.text("slot"), who.sheet.items[place]
    if bool(do) == bool(slot):
        raise Refusal(f"Choose one thing to do with {stack.name}.")
    if do == _EAT:
        return camp.meal(table, who.id, stack.name)
    number = 1 if do == _USE else values.number("count") or stack.count
    rest, item = inventory.split(who.sheet.items, place, number)
    table = stowing.with_items(table, who.id, rest)
    if slot:
        table = stowing.stow(table, who.id, item, slot, "Move fewer, or choose another slot.")
        return table.say(f"{who.name} moves {item.counted} to “{slot}”.", about=[who.id])
    if do == _DROP:
        table = stowing.put_down(table, item)
        return table.say(f"{who.name} drops {item.counted}.", about=[who.id])
    if do in (_USE, _USE_SEVERAL):
        left = f", and has {stack.count - number} left" if stack.count > number else ""
        used = f"{item.name} ×{number}" if stack.count > 1 else item.name
        return table.say(f"{who.name} uses up {used}{left}.", about=[who.id])
    ally = table.characters[int(do.removeprefix("give:"))]
    after = stowing.stow(table, ally.id, item, way_out="Give fewer, or drop it for them.")
    line = f"{who.name} gives {item.counted} to {ally.name}{stowing.where(table, after, ally.id)}."
    return after.say(line, about=[who.id, ally.id])


def _empty_fields(table: Table, who: Character, item: Item) -> Layout:
    most = max(inventory.MOST_IN_A_STACK, item.capacity)
    uses = [_UNPRESSED, Option(_REFILL, "Refill"), Option(_STRIKE, "Strike it off")]
    return [
        Number("count", "How many", 1, most, item.capacity or 1),
        Choice("do", "What to do", uses, buttons=True),
    ]


def _empty_handled(table: Table, who: Character, place: int, values: Values) -> Table:
    items = who.sheet.items
    if not values.text("do"):
        raise Refusal(f"Choose one thing to do with {items[place].name}.")
    table = stowing.with_items(table, who.id, inventory.replaced(items, place))
    if values.text("do") == _STRIKE:
        return table.say(f"{who.name} strikes off {items[place].name}.", about=[who.id])
    item = items[place].with_count(values.number("count"))
    after = stowing.stow(table, who.id, item, way_out="Drop something first.")
    line = f"{who.name} refills {item.counted}{stowing.where(table, after, who.id)}."
    return after.say(line, about=[who.id])


def _add(table: Table, who: Character) -> Offer:
    def fields() -> Layout:
        slots = [*inventory_form.ANY_SLOT, Option(_PILE, "The party’s pile")]
        return [described_by("thing", required=True), Choice("slot", "Where", slots)]

    def run(values: Values, _: Dice) -> Table:
        item, slot = inventory_form.read_new(values, "thing"), values.text("slot")
        assert item, "its name is required"
        if slot == _PILE:
            after, line = stowing.put_down(table, item), f"puts {item.described} in the pile"
        else:
            way_out = "Under “Where”, choose the pile, and then swap something for it."
            after = stowing.stow(table, who.id, item, slot, way_out)
            line = f"gains {item.described}{stowing.where(table, after, who.id)}"
        return after.say(f"{who.name} {line}.", about=[who.id])

    return Offer(
        "add-thing",
        "Add a thing",
        run,
        by=who.id,
        about=who.id,
        fields=Later(fields),
        hint=f"Something found or bought. {inventory_form.VALUE_HINT}",
        place=Place.INLINE,
    )
