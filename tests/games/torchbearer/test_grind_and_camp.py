import pytest

from games.core import Onlooker
from games.torchbearer import GAME
from games.torchbearer.inventory import Item
from tests.games.torchbearer.delve import ADA, BO, CY, GM, RAT, dice, refused


def status(t):
    return GAME.status(t.table, Onlooker())


def test_every_fourth_turn_brings_the_next_condition(t):
    gained = []
    for _ in range(6):
        t.turns(3)
        assert (len(t.conditions()), status(t).to_grind) == (len(gained), 1)
        t.turns(1)
        gained += [each for each in t.conditions() if each not in gained]
    assert gained == ["Hungry and Thirsty", "Exhausted", "Angry", "Sick", "Injured", "Afraid"]
    assert t.conditions(RAT) == []


def test_the_gm_confirms_a_death_or_spares_the_character(t):
    t.turns(28)
    assert "Dead" not in t.conditions()
    assert [death.who for death in t.table.procedures.values()] == [ADA, BO, CY]
    assert t.waiting() == {(GM, "confirm-death")}
    t.move(GM, "confirm-death", about=ADA)
    t.move(GM, "spare", about=BO)
    assert ("Dead" in t.conditions(), "Dead" in t.conditions(BO)) == (True, False)
    assert t.procedure.title(t.table) == "Cy at death’s door"
    t.move(GM, "take-back-turn")
    assert (t.idle, "Dead" in t.conditions()) == (True, False)


def test_the_status_shows_players_their_own_characters_and_town_has_no_lights(t):
    assert [who.name for who in GAME.status(t.table, Onlooker(characters={BO})).own] == ["Bo"]
    t.move(GM, "town")
    with refused("not offered"):
        t.move(GM, "light")


def test_a_turn_taken_back_returns_light_and_what_the_grind_took(t):
    t.afflict(ADA, "Fresh")
    t.turns(2)
    t.move(GM, "light", kind="torch")
    t.turns(1)
    before = t.table
    t.turns(1)
    t.move(GM, "take-back-turn")
    assert t.table == before


def test_an_instinct_is_free_unless_exhausted(t):
    t.play_test("Scout", 2, dice(2, 3), instinct=True)
    assert t.turn == 1
    t.afflict(ADA, "Exhausted")
    t.play_test("Scout", 2, dice(2, 3), instinct=True)
    assert (t.turn, t.notation) == (2, "3D Ob3")


def test_a_torch_lit_on_turn_2_covers_turns_2_and_3(t):
    t.turns(1)
    t.move(GM, "light", kind="torch")
    t.turns(1)
    assert (t.turn, status(t).lights) == (3, ["Ada’s torch: 1 turn left"])
    t.turns(1)
    assert (status(t).lights, status(t).cover) == ([], "No light")


@pytest.mark.parametrize(
    ("kind", "turns", "cover"),
    [
        ("candle", 4, "1 in light, 1 in dim light, 1 in darkness"),
        ("torch", 2, "2 in light, 1 in dim light"),
        ("lantern", 3, "Light for everyone"),
    ],
)
def test_each_light_has_its_own_time_and_reach(t, kind, turns, cover):
    t.move(GM, "light", kind=kind)
    t.turns(turns - 1)
    assert status(t).cover == cover
    t.turns(1)
    assert f"Ada’s {kind} goes out." in t.said()


def test_striking_a_light_uses_one_up_and_the_gm_can_change_it(t):
    t.edit(ADA, items=(Item(name="Pitch TORCHES"), Item(name="Coil of rope")))
    with refused("carries no oil"):
        t.move(ADA, "light", kind="lantern")
    t.move(ADA, "light", kind="torch")
    with refused("not offered"):
        t.move(ADA, "light")
    t.move(GM, "trim", left=5)
    assert status(t).lights == ["Ada’s torch: 5 turns left"]


def test_camp_restarts_the_count_and_its_tests_cost_checks_not_turns(t):
    t.turns(3)
    t.edit(ADA, checks=1)
    t.move(GM, "camp")
    t.play_test("Scout", 1, dice(3, 3))
    assert (t.sheet(ADA).checks, t.conditions()) == (0, [])
    t.move(GM, "adventure")
    assert status(t).to_grind == 4


def test_with_no_check_a_character_can_only_help_or_use_an_instinct(t):
    t.move(GM, "camp")
    t.call()
    t.move(BO, "help")
    with refused("only help or use an instinct"):
        t.move(ADA, "roll")
    t.move(ADA, "roll", instinct=True, faces=dice(4, 4))
    t.afflict(ADA, "Exhausted")
    with refused("costs a check"):
        t.move(ADA, "test", skill="Scout", instinct=True)


def test_checks_can_be_given_and_are_lost_when_camp_ends(t):
    t.edit(ADA, checks=3)
    t.move(GM, "camp")
    t.move(ADA, "give-checks", to=BO, checks=2)
    assert (t.sheet(ADA).checks, t.sheet(BO).checks) == (1, 2)
    t.play_test("Scout", 1, dice(3, 3))
    t.move(GM, "adventure")
    t.void(0)
    assert (t.sheet(ADA).checks, t.sheet(BO).checks) == (0, 0)


@pytest.mark.parametrize(
    ("condition", "pool", "ob"),
    [("Angry", 4, 2), ("Afraid", 4, 3), ("Exhausted", 5, 3), ("Injured", 5, 4), ("Sick", 4, 3)],
)
def test_each_recovery_has_its_own_test_with_no_penalty_or_help(t, condition, pool, ob):
    t.recast(BO, orders=frozenset({"help"}))
    t.afflict(ADA, condition)
    t.edit(ADA, checks=1)
    t.move(GM, "camp")
    t.move(ADA, "recover", faces=dice(ob, pool))
    assert (t.notation, t.conditions(), t.sheet(ADA).checks) == (f"{pool}D Ob{ob}", [], 0)


def test_recovery_goes_in_order_with_one_attempt_each_a_phase(t):
    t.afflict(ADA, "Hungry and Thirsty", "Angry", "Injured", "Sick")
    with refused("not offered"):
        t.move(ADA, "recover")
    t.move(GM, "town")
    with refused("Hungry and Thirsty comes first"):
        t.move(ADA, "recover")
    t.move(ADA, "eat", food="nothing")
    with refused("Angry comes first"):
        t.move(ADA, "recover", condition="Sick")
    t.move(ADA, "recover", condition="Angry", faces=dice(0, 4))
    assert (t.idle, "Angry" in t.conditions()) == (True, True)
    with refused("one attempt"):
        t.move(ADA, "recover", condition="Angry")
    t.move(ADA, "recover", condition="Sick", faces=dice(3, 4))
    t.move(ADA, "recover", condition="Injured", faces=dice(4, 5))
    t.move(GM, "camp")
    assert (t.conditions(), t.sheet(ADA).tried) == (["Hungry and Thirsty", "Angry"], ())


def test_eating_costs_a_ration_and_no_check(t):
    t.edit(ADA, items=(Item(name="Rope"), Item(name="Rations", count=2)))
    t.afflict(ADA, "Hungry and Thirsty")
    t.move(ADA, "eat")
    assert (t.conditions(), [item.count for item in t.sheet(ADA).items]) == ([], [1, 1])


def test_leaving_town_with_no_condition_makes_you_fresh(t):
    t.afflict(BO, "Angry")
    t.move(GM, "town")
    t.move(GM, "adventure")
    assert (t.conditions(), t.conditions(BO)) == (["Fresh"], ["Angry"])


def test_a_private_scene_grinds_and_rests_the_whole_party_but_no_other(t):
    t.recast(BO, present=False, aside=True)
    t.recast(CY, present=False)
    t.turns(4)
    assert (t.conditions(BO), t.conditions(CY)) == (["Hungry and Thirsty"], [])
    t.move(GM, "camp")
    for who in (BO, CY):
        t.edit(who, checks=2)
    t.move(GM, "adventure")
    assert (t.sheet(BO).checks, t.sheet(CY).checks) == (0, 2)


def test_taking_back_a_turn_keeps_the_turns_that_the_gm_gave_a_light(t):
    t.move(GM, "light", kind="torch")
    t.move(GM, "trim", left=9)
    t.turns(1)
    t.move(GM, "take-back-turn")
    assert t.table.party.lights[0].left == 9


def test_in_camp_nobody_is_awaited_for_a_test_that_they_cannot_pay_for(t):
    t.move(GM, "camp")
    t.edit(CY, checks=1)
    t.call("Fighter", who="")
    assert t.waiting() == {(ADA, "roll"), (CY, "roll")}  # Ada has an instinct
    t.move(GM, "amend", who=BO, skill="Laborer")
    assert t.waiting() == {(GM, "amend")}
    t.move(CY, "give-checks", to=BO)
    assert t.waiting() == {(BO, "roll")}


def test_a_recovery_against_a_hidden_ob_keeps_its_tax_on_nature(t):
    """No ruling follows a recovery, so the tax cannot wait for one."""
    t.afflict(ADA, "Angry")
    t.edit(ADA, persona=1, fate=1)
    t.move(GM, "town")
    t.move(ADA, "recover", channel=True, faces=[6, *dice(0, 8)])
    t.move(GM, "amend", ob=3, hidden=True)
    t.move(ADA, "stand")
    assert (t.idle, t.sheet(ADA).nature, t.conditions()) == (True, 3, ["Angry"])
