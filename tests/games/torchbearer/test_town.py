"""Treasure on a Resources test, lifestyle, and the bill for leaving town."""

import pytest

from games.torchbearer import GAME
from games.torchbearer.inventory import Item
from tests.games.torchbearer.delve import ADA, BO, CY, GM, RAT, dice, refused

PURSE = (
    Item(name="Gem: red", slot="Pocket", value=3),
    Item(name="Coins", slot="Belt", count=2, value=1),
    Item(name="Rope", slot="Torso"),
    Item(name="Coins", slot="Torso", count=3, value=1),
)
SPEND = {"treasure": ["1:3:Gem: red"], "cash_0": "3:1:Coins"}


@pytest.fixture
def town(t):
    t.edit(ADA, items=PURSE)
    t.move(GM, "town")
    return t


def bills(t):
    return {test.lead.who: test.lead.ob for test in t.table.procedures.values()}


def test_treasure_and_part_of_a_stack_add_dice_and_a_void_gives_them_back(town):
    town.call("Resources", 8)
    preview = town.preview(ADA, "roll", **SPEND)
    assert preview.lines[0] == "Resources 2 + Coins 3 + Gem: red 3 = 8D"
    assert preview.odds == [("to pass Ob 8", pytest.approx(0.5**8))]
    town.move(ADA, "roll", **SPEND, faces=dice(1, 8))
    assert [item.described for item in town.sheet(ADA).items] == ["Rope", "Coins ×2 (1D each)"]
    town.void(0)
    assert town.sheet(ADA).items == PURSE


def test_treasure_chosen_for_an_open_test_is_kept_for_the_roll(town):
    town.move(ADA, "test", skill="Resources", when="open", **SPEND)
    assert (town.sheet(ADA).items, town.pool()) == (PURSE, "8D")


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        ({"skill": "Scout"}, "only to a Resources test"),
        ({"skill": "Resources", "supplies": "Coins"}, "both spent and used"),
    ],
)
def test_treasure_is_spent_once_and_only_on_resources(town, values, reason):
    with refused(reason):
        town.move(ADA, "test", **values, **SPEND)


def test_leaving_opens_a_test_for_each_at_their_lifestyle_with_no_help(town):
    town.recast(BO, orders=frozenset({"help"}))
    town.move(ADA, "lifestyle", what="Market")
    town.move(GM, "lifestyle", who=[ADA, BO], what="Inn", cost=2)
    assert "Ada at Ob 3, Bo at Ob 2 and Cy at Ob 1" in town.preview(GM, "adventure").lines[0]
    town.move(GM, "adventure")
    assert bills(town) == {ADA: 3, BO: 2, CY: 1}
    assert town.waiting() == {(who, "roll") for who in (ADA, BO, CY)}
    assert not any(offer.key == "help" for offer in town.offers())
    assert (town.pool(), town.sheet(ADA).bill) == ("2D", ())
    with refused("against yourself in camp or town"):
        town.move(ADA, "roll", trait="against:Bold")
    town.move(ADA, "roll", treasure=SPEND["treasure"], faces=dice(3, 5))
    town.move(BO, "roll", faces=dice(0, 2))
    town.move(GM, "condition", condition="Angry")
    assert (town.conditions(), town.conditions(BO), town.turn) == (["Fresh"], ["Angry"], 1)
    town.void(1)
    assert (town.conditions(BO), bills(town)) == (["Fresh"], {BO: 2, CY: 1})


def test_the_bill_costs_no_check_in_camp_and_the_dead_owe_nothing(town):
    town.afflict(CY, "Dead")
    town.move(GM, "camp")
    assert bills(town) == {ADA: 1, BO: 1}
    town.move(ADA, "roll", faces=dice(1, 2))
    assert bills(town) == {BO: 1}


def test_nobody_leaves_unbilled_from_a_private_scene_unless_the_gm_waives_it(town):
    town.move(CY, "lifestyle", what="Inn")
    town.recast(CY, present=False, aside=True)
    with refused("Cy cannot read this scene"):
        town.move(GM, "adventure")
    town.move(GM, "adventure", waive=True)
    assert (town.idle, town.sheet(CY).bill, town.conditions(CY)) == (True, (), ["Fresh"])


def test_the_gm_corrects_a_line_within_the_limit(town):
    town.move(ADA, "lifestyle", what="Inn", cost=19)
    with refused("20 at most, and Ada’s would be 21"):
        town.move(ADA, "lifestyle", what="Bath", cost=2)
    town.move(ADA, "lifestyle", what="Bath")
    town.move(GM, "correct-bill", line=f"{ADA}:19:Inn", cost=2)
    with refused("choose one of the options"):
        town.move(GM, "correct-bill", line=f"{ADA}:19:Inn")
    town.move(GM, "correct-bill", line=f"{ADA}:1:Bath")
    assert GAME.facts(town.sheet(ADA))["Lifestyle"] == "Inn 2"
    assert GAME.copied(town.sheet(ADA)).bill == ()


def test_a_test_in_town_carries_a_cost_until_it_is_voided(town):
    with refused("An NPC has no bill"):
        town.call("Circles", 1, who=RAT, lifestyle=2)
    town.call("Circles", 1, lifestyle=2)
    assert "Ada’s lifestyle rises by 2: Circles test." in town.preview(ADA, "roll").lines
    town.move(ADA, "roll", faces=dice(1, 3))
    town.move(ADA, "lifestyle", what="Inn")
    town.void(0)
    assert town.sheet(ADA).lifestyle == 1
    town.move(GM, "amend", lifestyle=3)
    town.move(ADA, "roll", faces=dice(1, 3))
    assert town.sheet(ADA).lifestyle == 4


def test_a_void_from_an_earlier_visit_leaves_this_bill_alone(town):
    town.call("Circles", 1, lifestyle=1)
    town.move(ADA, "roll", faces=dice(1, 3))
    town.move(GM, "adventure", waive=True)
    town.move(GM, "town")
    town.move(ADA, "lifestyle", what="Circles test")
    town.void(0)
    assert town.sheet(ADA).lifestyle == 1
