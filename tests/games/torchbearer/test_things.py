"""Giving, dropping and picking up, and what a void gives back afterwards."""

import pytest

from games import fields
from games.torchbearer import GAME, inventory, pile, stowing, things
from games.torchbearer.inventory import Item
from tests.games.torchbearer.delve import ADA, BO, CY, GM, dice, refused

TORCHES = Item(name="Torches", slot="Belt", count=4)
ROPE = Item(name="Rope", slot="Belt", size=2)
LADEN = tuple(
    Item(name=f"Rock {n}", slot=slot, size=inventory.BODY[slot])
    for n, slot in enumerate(("Belt", "Torso", "Hands, carried", "Pocket"))
)


def named(items, name):
    return next(item for item in items if item.name == name)


def handle(t, who, name, **values):
    t.move(who, things.key_of(named(t.sheet(who).items, name)), **values)


def take(t, who, name, **values):
    t.move(who, "pick-up", thing=named(t.table.party.pile, name).key, **values)


def held(t, who):
    return [(item.described, item.slot) for item in t.sheet(who).items]


def piled(t):
    return [item.described for item in t.table.party.pile]


def test_a_gift_stows_itself_and_is_told_in_one_line(t):
    t.edit(ADA, items=(ROPE, Item(name="Helmet", slot="Head")))
    t.edit(BO, items=(Item(name="Axe", slot="Belt", size=2),))
    handle(t, ADA, "Rope", do=f"give:{BO}")
    assert t.said() == "Ada gives Rope to Bo, to carry on the torso."
    handle(t, ADA, "Helmet", do=f"give:{BO}")
    assert held(t, ADA) == []
    assert held(t, BO)[1:] == [("Rope (2 slots)", "Torso"), ("Helmet", "Head")]


def test_a_stack_is_split_and_joined_but_never_outgrows_its_slots(t):
    t.edit(ADA, items=(TORCHES, ROPE.but(slot="Torso")))
    t.edit(BO, items=(TORCHES,))
    handle(t, ADA, "Torches", do=f"give:{BO}", count=1)
    assert held(t, BO) == [("Torches ×4", "Belt"), ("Torches", "Belt")]
    handle(t, ADA, "Torches", do=f"give:{BO}")
    assert held(t, BO) == [("Torches ×4", "Belt")] * 2
    t.edit(CY, items=(ROPE,))
    handle(t, ADA, "Rope", do=f"give:{CY}")
    assert held(t, CY) == [("Rope (2 slots)", "Belt"), ("Rope (2 slots)", "Torso")]


def test_using_takes_one_and_moving_takes_all(t):
    t.edit(ADA, items=(TORCHES,))
    handle(t, ADA, "Torches", do="use")
    handle(t, ADA, "Torches", slot="Hands, carried")
    assert held(t, ADA) == [("Torches ×3", "Hands, carried")]
    assert "Ada uses up Torches ×1, and has 3 left." in t.said()
    with refused("Choose one thing to do"):
        handle(t, ADA, "Torches")


def test_several_are_used_up_by_the_number_that_is_shown(t):
    t.edit(ADA, items=(TORCHES,))
    assert t.offer(ADA, things.key_of(TORCHES)).fields[0].options[0].label == "All 4"
    handle(t, ADA, "Torches", do="use-several", count=2)
    assert held(t, ADA) == [("Torches ×2", "Belt")]
    handle(t, ADA, "Torches", do="use-several")
    assert held(t, ADA) == []


def test_the_hungry_eat_a_thing_from_the_sheet(t):
    t.edit(ADA, items=(Item(name="Rations", slot="Belt", count=3), TORCHES))
    t.afflict(ADA, "Hungry and Thirsty")
    with refused("choose one of the options"):
        handle(t, ADA, "Torches", do="eat")
    handle(t, ADA, "Rations", do="eat")
    assert (t.sheet(ADA).conditions, held(t, ADA)[0]) == ((), ("Rations ×2", "Belt"))
    with refused("choose one of the options"):
        handle(t, ADA, "Rations", do="eat")


@pytest.mark.parametrize(
    ("pack", "count", "line", "stacks"),
    [
        ("", 2, "Torches ×2.", [4]),
        ("", 4, "Torches ×4, to carry on the belt.", [2, 4]),
        ("Satchel", 4, "Torches ×4.", [2, 4]),
    ],
)
def test_a_line_says_where_a_thing_went_unless_to_a_stack_or_the_pack(t, pack, count, line, stacks):
    t.edit(ADA, pack=pack, items=(TORCHES.with_count(2),))
    t.move(GM, "loot", thing_0="Torches", thing_0_count=count)
    take(t, ADA, "Torches")
    assert t.said().endswith(f"Ada picks up {line}")
    assert [item.count for item in t.sheet(ADA).items] == stacks


def test_a_form_from_before_a_change_moves_nothing(t):
    t.edit(ADA, items=(TORCHES, ROPE))
    handle(t, ADA, "Torches", do="drop", count=1)
    with refused("not offered"):
        t.move(ADA, things.key_of(TORCHES), do="drop", count=1)
    seen = t.table.party.pile[0].key
    handle(t, ADA, "Rope", do="drop")
    t.move(BO, "pick-up", thing=seen)
    with refused("no longer in the pile"):
        t.move(CY, "pick-up", thing=seen)
    assert (piled(t), held(t, CY)) == (["Rope (2 slots)"], [])


def test_with_no_room_a_thing_goes_by_the_pile_and_a_swap(t):
    t.edit(ADA, items=(ROPE,))
    t.edit(BO, items=LADEN)
    with refused("Bo has no room. Drop it"):
        handle(t, ADA, "Rope", do=f"give:{BO}")
    handle(t, ADA, "Rope", do="drop")
    with refused(r"no room for Rope \(2 slots\). Choose something to drop"):
        take(t, BO, "Rope")
    take(t, BO, "Rope", swap=LADEN[1].key)
    assert (piled(t), held(t, BO)[-1]) == (["Rock 1 (3 slots)"], ("Rope (2 slots)", "Torso"))


def test_a_player_adds_what_they_found(t):
    t.move(ADA, "add-thing", thing="  Opal ", thing_value=2, slot="Pocket")
    assert held(t, ADA) == [("Opal (2D)", "Pocket")]
    with refused("choose the pile"):
        t.move(ADA, "add-thing", thing="Boat", thing_size=6)
    t.move(ADA, "add-thing", thing="Boat", thing_size=6, slot="pile")
    assert piled(t) == ["Boat (6 slots)"]


def test_what_has_run_out_is_refilled_or_struck_off(t):
    t.edit(ADA, items=(TORCHES.with_count(0), ROPE.with_count(0)))
    with refused("Choose one thing to do"):
        handle(t, ADA, "Torches")
    handle(t, ADA, "Torches", do="refill")
    handle(t, ADA, "Rope", do="strike")
    assert t.sheet(ADA).items == (TORCHES,)


def test_the_gm_adds_corrects_and_clears_loot(t):
    coins = {"thing_0": "Coins", "thing_0_count": 5, "thing_0_value": 1}
    t.move(GM, "loot", **coins, thing_1="Censer", thing_1_size=2, thing_3="Bones")
    assert t.said() == "Added to the pile: Coins ×5 (1D each), Censer (2 slots) and Bones."
    take(t, ADA, "Coins", count=2)
    with refused("only 1 of those"):
        take(t, ADA, "Censer", count=9)
    t.move(GM, pile.key_of(t.table.party.pile[1]), thing_value=3)
    t.move(GM, pile.key_of(t.table.party.pile[2]), thing="")
    assert piled(t) == ["Coins ×3 (1D each)", "Censer (2 slots, 3D)"]
    t.move(GM, "clear-pile")
    assert (piled(t), held(t, ADA)) == ([], [("Coins ×2 (1D each)", "Belt")])


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        ({}, "Name at least one"),
        ({"thing_0": "Coins", "thing_1_value": 2}, "Give the new item a name"),
        ({"thing_0": "Coins", "thing_0_count": 0}, "at least 1"),
    ],
)
def test_loot_that_would_be_lost_is_refused(t, values, reason):
    with refused(reason):
        t.move(GM, "loot", **values)


def test_the_pile_has_a_limit(t):
    t.table = stowing.with_pile(t.table, (ROPE,) * stowing.MOST_IN_THE_PILE)
    with refused("40 things at most"):
        t.move(GM, "loot", thing_0="Straw")


def test_the_dead_are_stripped_but_given_nothing_and_nor_are_the_absent(t):
    t.edit(ADA, items=(ROPE,))
    t.edit(BO, items=(TORCHES,))
    t.afflict(ADA, "Dead")
    t.recast(CY, present=False, aside=True)
    handle(t, ADA, "Rope", do="drop")
    for who in (ADA, CY):
        with refused("choose one of the options"):
            handle(t, BO, "Torches", do=f"give:{who}")
        with refused("not offered"):
            take(t, who, "Rope")


def test_a_void_gives_back_supplies_whose_stack_was_given_away(t):
    salve = Item(name="Salve", slot="Belt", size=2, count=3, value=1)
    t.edit(ADA, items=(salve,))
    t.play_test("Scout", 1, dice(1, 4), supplies="Salve")
    handle(t, ADA, "Salve", do=f"give:{BO}")
    t.void(0)
    assert held(t, ADA) == [("Salve (2 slots, 1D)", "Belt")]
    assert held(t, BO) == [("Salve ×2 (2 slots, 1D each)", "Belt")]


def test_what_a_void_gives_back_goes_in_the_pile_if_its_room_is_taken(t):
    t.edit(ADA, items=(*LADEN[:3], Item(name="Chalk", slot="Pocket")))
    t.play_test("Scout", 1, dice(1, 4), supplies="Chalk")
    t.move(ADA, "add-thing", thing="Key")
    t.void(0)
    assert piled(t) == ["Chalk"]
    assert not inventory.overfull(t.sheet(ADA).items, "")


@pytest.mark.parametrize("count", [1, 2])
def test_a_meal_that_a_void_unmakes_comes_back_though_its_slot_was_filled(t, count):
    t.edit(BO, items=(Item(name="Ham", slot="Belt", size=2, count=count),))
    t.turns(3)
    t.play_test("Scout", 1, dice(1, 3))
    t.move(BO, "eat")
    if count > 1:
        handle(t, BO, "Ham", do="drop")
    t.move(BO, "add-thing", thing="Axe", thing_size=2, slot="Belt")
    t.void(0)
    assert set(held(t, BO)) == {("Axe (2 slots)", "Belt"), ("Ham (2 slots)", "Torso")}
    assert len(piled(t)) == count - 1


def test_supplies_on_a_receipt_that_knows_only_their_name_come_back(t):
    t.edit(ADA, items=(TORCHES,))
    t.call()
    t.move(ADA, "roll", supplies="Torches", faces=dice(0, 4))
    lead = t.procedure.lead
    change = lead.paid.changes[0].but(taken=(), used_up=("Torches",))
    bout = t.procedure.bout.with_attempt(0, lead.but(paid=lead.paid.but(changes=(change,))))
    t.table = t.table.with_procedure(t.procedure.but(bout=bout))
    handle(t, ADA, "Torches", do="drop")
    t.void(0)
    assert (held(t, ADA), piled(t)) == ([("Torches", "Belt")], ["Torches ×3"])


def test_only_food_and_drink_are_offered_as_a_meal(t):
    worn = (Item(name="Boots", slot="Feet"), Item(name="Honey silk hat", slot="Head"))
    meals = (Item(name="Dried APPLES", slot="Belt"), Item(name="Wineskin", slot="Belt"))
    t.edit(ADA, items=(*worn, *meals, Item(name="Silver fish", slot="Belt", value=2)))
    t.afflict(ADA, "Hungry and Thirsty")
    offered = [option.value for option in t.offer(ADA, "eat").fields[0].options]
    assert offered == ["item:Dried APPLES", "item:Wineskin", "found", "nothing"]


def test_the_sheets_form_sets_a_value_and_keeps_a_part_used_stack(t):
    sheet = t.sheet(ADA).but(items=(TORCHES.with_count(2),))
    layout = GAME.sheet_fields(sheet, npc=False)
    answers = fields.filled(layout, {"item_1": "Opal", "item_1_value": 2})
    edited = GAME.read_sheet(sheet, fields.read(layout, answers))
    assert edited.items == (*sheet.items, Item(name="Opal", slot="Belt", value=2))
