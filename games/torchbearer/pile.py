"""The party's pile: the GM puts loot in it and corrects it, and characters pick things up."""

from collections.abc import Iterator

from games import sections
from games.core import Dice, Offer, Place
from games.fields import Choice, Choices, Later, Layout, Number, Option, Values
from games.refusal import Refusal
from games.torchbearer import inventory, inventory_form, stowing
from games.torchbearer.inventory import Item, Items
from games.torchbearer.state import Character, Table, living
from games.torchbearer.things import described_by
from games.words import listed

_ROWS = 8
_TAKEN = "That is no longer in the pile as you saw it. Choose again."


def key_of(item: Item) -> str:
    return f"pile-{item.key}"


def offers(table: Table) -> Iterator[Offer]:
    yield _loot(table)
    if table.party.pile:
        yield from (_pick_up(table, who) for who in living(table))
        yield from (_correct(table, place) for place in _places(table.party.pile).values())
        yield _clear(table)


def _places(items: Items) -> dict[str, int]:
    """Of stacks that are alike in every way, any one will do."""
    return {item.key: place for place, item in enumerate(items) if item.count}


def _options(items: Items) -> list[Option]:
    return [Option(key, items[place].described) for key, place in _places(items).items()]


def _loot(table: Table) -> Offer:
    keys = [f"thing_{row}" for row in range(_ROWS)]

    def fields() -> Layout:
        rows = [described_by(key, label=f"Thing {row}") for row, key in enumerate(keys, 1)]
        return sections.rows("More things", (), rows)

    def run(values: Values, _: Dice) -> Table:
        after, found = table, [inventory_form.read_new(values, key) for key in keys]
        loot = [item for item in found if item]
        if not loot:
            raise Refusal("Name at least one thing.", keys[0])
        for item in loot:
            after = stowing.put_down(after, item)
        return after.say(f"Added to the pile: {listed(item.described for item in loot)}.")

    return Offer(
        "loot",
        "Add loot",
        run,
        fields=Later(fields),
        hint=f"The whole party sees the pile. {inventory_form.VALUE_HINT}",
        prose="What do they find?",
        place=Place.STATUS,
    )


def _pick_up(table: Table, who: Character) -> Offer:
    pile, carried = table.party.pile, who.sheet.items

    def fields() -> Layout:
        most = inventory.MOST_IN_A_STACK  # the chosen stack's own limit is told by the refusal
        swaps = [Option("", "Nothing"), *_options(carried)]
        return [
            # It starts unchosen, so that when a thing has gone no other slips into its place.
            Choice("thing", "What", [Option("", "Choose…"), *_options(pile)], gone=_TAKEN),
            Number("count", "How many", 1, most, required=False, hint="All, if empty."),
            Choice("swap", "Drop to make room", swaps),
            Choice("slot", "Where", inventory_form.ANY_SLOT),
        ]

    def run(values: Values, _: Dice) -> Table:
        if not values.text("thing"):
            raise Refusal(f"Choose what {who.name} picks up.", "thing")
        place = _places(pile)[values.text("thing")]
        number = values.number("count") or pile[place].count
        if number > pile[place].count:
            raise Refusal(f"The pile has only {pile[place].count} of those.", "count")
        rest, item = inventory.split(pile, place, number)
        after, did = stowing.with_pile(table, rest), f"picks up {item.counted}"
        if swap := values.text("swap"):
            held = _places(carried)[swap]
            after = stowing.with_items(after, who.id, inventory.replaced(carried, held))
            after = stowing.put_down(after, carried[held])
            did = f"drops {carried[held].counted} and {did}"
        way_out = "Choose something to drop or a slot to wear it in, or leave it for another."
        stowed = stowing.stow(after, who.id, item, values.text("slot"), way_out)
        did += stowing.where(after, stowed, who.id)
        return stowed.say(f"{who.name} {did}.", about=[who.id])

    return Offer(
        "pick-up", "Pick up", run, by=who.id, about=who.id, fields=Later(fields), place=Place.INLINE
    )


def _correct(table: Table, place: int) -> Offer:
    pile = table.party.pile
    old = pile[place]

    def run(values: Values, _: Dice) -> Table:
        new = inventory_form.read_thing(values, "thing", old)
        if new == old:
            raise Refusal("Change something, or close this.")
        if new and new.count:
            after = stowing.with_pile(table, inventory.replaced(pile, place, new.but(full=0)))
            return after.say(f"In the pile, {old.described} becomes {new.described}.")
        after = stowing.with_pile(table, inventory.replaced(pile, place))
        return after.say(f"Gone from the pile: {old.counted}.")

    return Offer(
        key_of(old),
        "Correct it",
        run,
        fields=Later(lambda: [described_by("thing", old)]),
        hint="Clear its name to take it out of the pile.",
        place=Place.INLINE,
    )


def _clear(table: Table) -> Offer:
    pile = table.party.pile

    def run(values: Values, _: Dice) -> Table:
        gone = [item for item in pile if item.key in values.many("things")]
        if not gone:
            raise Refusal("Tick what is left behind.", "things")
        after = stowing.with_pile(table, tuple(item for item in pile if item not in gone))
        return after.say(f"Gone from the pile: {listed(item.counted for item in gone)}.")

    return Offer(
        "clear-pile",
        "Clear the pile",
        run,
        fields=Later(lambda: [Choices("things", "Left behind", _options(pile), [*_places(pile)])]),
        place=Place.INLINE,
    )
