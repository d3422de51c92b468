"""A void leaves things as if the roll had never been made, whatever has happened since."""

from games.torchbearer import deeds
from games.torchbearer.conditions import HARDSHIPS
from games.torchbearer.inventory import Item
from games.torchbearer.sheet import Rating
from games.torchbearer.state import Party
from tests.games.torchbearer.delve import ADA, BO, CY, GM, dice


def fail_with(t, condition):
    t.call()
    t.move(ADA, "roll", faces=dice(0, 3))
    t.move(GM, "condition", condition=condition)


def lights(t):
    return [light.left for light in t.table.party.lights if light.left > 0]


def test_a_rise_that_needed_the_voided_mark_is_taken_back_and_the_later_mark_stays(t):
    t.edit(ADA, ratings=t.sheet(ADA).ratings | {"Scout": Rating(value=3, passes=2, fails=1)})
    t.play_test("Scout", 1, dice(1, 3))
    t.play_test("Scout", 1, dice(0, 3))
    assert t.marks("Scout") == (4, 0, 0)
    t.finished = {1: t.finished[1]}  # the site may not load the later test
    t.void(0)
    assert t.marks("Scout") == (3, 2, 2)
    assert "Ada’s Scout is 3, not 4." in t.said()


def test_a_mark_that_sickness_prevented_is_made(t):
    fail_with(t, "Sick")
    t.play_test("Fighter", 1, dice(1, 2))
    t.void(0)
    assert (t.conditions(), t.marks("Fighter")) == ([], (3, 1, 0))


def test_the_grind_falls_a_turn_later_and_gives_what_was_then_lacking(t):
    fail_with(t, "Hungry and Thirsty")
    t.turns(4)
    assert t.conditions() == ["Hungry and Thirsty", "Exhausted"]
    t.void(0)
    assert (t.turn, t.conditions(), t.conditions(BO)) == (5, *[["Hungry and Thirsty"]] * 2)


def test_a_grind_that_would_not_have_come_before_camp_is_undone_with_the_meal(t):
    t.edit(BO, items=(Item(name="Rations", slot="Belt"),))
    t.play_test("Scout", 1, dice(1, 3))
    t.turns(3)
    t.move(GM, "camp")
    t.move(BO, "eat")
    t.void(0)
    assert (t.conditions(CY), t.sheet(BO).carried) == ([], ["Rations"])


def test_a_condition_that_was_given_again_stays(t):
    fail_with(t, "Angry")
    t.move(GM, "remove-condition", about=ADA)
    t.afflict(ADA, "Angry")
    t.void(0)
    assert t.conditions() == ["Angry"]


def test_a_check_that_was_lost_with_a_camp_is_not_taken_twice(t):
    t.play_test("Scout", 1, dice(1, 2), trait="against:Bold")
    t.move(GM, "camp")
    t.move(GM, "adventure")
    t.move(GM, "award-checks", about=ADA)
    t.void(0)
    assert t.sheet(ADA).checks == 1


def test_only_the_lights_that_burned_for_that_turn_get_it_back(t):
    t.move(GM, "light", kind="candle")
    t.play_test("Scout", 1, dice(1, 3))
    t.move(GM, "light", kind="lantern")
    t.turns(1)
    t.void(0)
    assert lights(t) == [3, 2]


def test_what_was_edited_by_hand_since_is_kept(t):
    fail_with(t, "Angry")
    t.edit(ADA, conditions=t.sheet(ADA).gaining("Afraid").conditions, checks=2)
    t.turns(1)
    t.void(0)
    assert (t.conditions(), t.sheet(ADA).checks) == (["Afraid"], 2)


def test_a_death_that_would_not_have_come_is_undone_and_one_that_would_is_asked_again(t):
    t.afflict(BO, *HARDSHIPS)
    t.play_test("Scout", 1, dice(1, 3))
    t.turns(3)
    t.move(GM, "confirm-death")
    t.turns(1)
    t.void(0)
    assert "Dead" not in t.conditions(BO)
    assert (GM, "confirm-death") in t.waiting()


def test_a_group_has_no_turn_until_its_voided_test_is_done_again(t):
    t.call(also=[BO], ob=1)
    t.move(BO, "roll", faces=dice(1, 2))
    t.move(ADA, "roll", faces=dice(1, 3))
    t.finished = {2: t.finished[2]}
    t.void(0)
    assert t.turn == 1
    t.move(GM, "cancel")
    assert t.turn == 2  # Ada's test still earned it


def test_a_group_whose_only_roll_was_voided_takes_no_turn(t):
    t.call(also=[BO], ob=1)
    t.move(ADA, "roll", faces=dice(1, 3))
    t.void(0)
    t.move(GM, "cancel")
    t.move(GM, "cancel")
    assert (t.idle, t.turn) == (True, 1)


def test_the_test_that_a_twist_opened_goes_with_the_twist(t):
    t.call()
    t.move(ADA, "roll", faces=dice(0, 3))
    t.move(GM, "twist", skill="Fighter", ob=1)
    t.move(ADA, "roll", faces=dice(1, 3))
    t.void(0)
    assert (sorted(t.voided), list(t.table.procedures)) == ([0, 1], [1])
    assert (t.turn, t.marks("Fighter")) == (1, (3, 0, 0))


def test_a_roll_from_before_the_deeds_that_are_kept_still_gives_back_its_own(t):
    fail_with(t, "Angry")
    for _ in range(deeds.KEPT):
        t.move(GM, "award-checks", about=CY)
    assert len(t.table.party.deeds) == deeds.KEPT
    t.void(0)
    assert (t.turn, t.conditions(), t.marks("Scout")) == (1, [], (3, 0, 0))


def test_a_test_stored_before_there_were_deeds_is_voided(t):
    fail_with(t, "Angry")
    test = t.finished[1]
    t.finished[1] = test.but(judged=test.judged.but(deeds=()), ruled=test.ruled.but(deeds=()))
    t.table = t.table.with_party(Party(turn=2))
    t.void(0)
    assert (t.turn, t.conditions(), t.marks("Scout")) == (1, [], (3, 0, 0))
