import pytest

from games.torchbearer.inventory import Item
from games.torchbearer.outcome import Score, judge
from tests.games.torchbearer.delve import ADA, BO, CY, GM, SIX, WYRM, dice, refused


@pytest.mark.parametrize(
    ("score", "ob", "margin"),
    [
        (Score(3), 3, 0),
        (Score(5), 3, 2),
        (Score(1), 3, -2),
        (Score(2, plus=1), 3, -1),
        (Score(3, plus=1), 3, 1),
        (Score(3, plus=1, minus=1), 3, -1),
        (Score(0, minus=2), 1, -1),
    ],
)
def test_a_penalty_always_bites_and_a_bonus_never_rescues(score, ob, margin):
    assert judge(score, ob).margin == margin


def test_four_to_six_succeed(t):
    t.call(ob=3, dice=3)
    t.move(ADA, "roll", faces=[1, 2, 3, 4, 5, 6])
    assert "passes exactly, with 3 successes against Ob 3" in t.said()


def test_the_preview_itemises_the_pool_and_gives_exact_odds(t):
    t.call(ob=3)
    t.move(BO, "help")
    preview = t.preview(ADA, "roll", trait="for:Bold")
    assert preview.lines[0] == "Scout 3 + help from Bo 1 + Bold 1 = 5D"
    assert preview.odds == [("to pass Ob 3", pytest.approx(0.5))]


def test_the_gms_modifiers_reach_the_log(t):
    t.call(dice=-1, plus=2, minus=1)
    t.move(ADA, "roll", faces=dice(2, 2))
    assert t.notation == "2D +2s -1s Ob2"
    assert "fails by 1" in t.said()


def test_a_players_own_modifier_needs_a_reason(t):
    t.call()
    assert t.pool(own_dice=1, own_successes=1, reason="a spell") == "4D +1s"
    with refused("where the modifier comes from"):
        t.move(ADA, "roll", own_dice=1)


def test_beginners_luck_with_will_5_is_3d(t):
    t.rate(ADA, Will=5)
    t.call("Cook")
    assert t.pool() == "3D"


def test_beginners_luck_halves_help_but_not_fresh_or_a_trait(t):
    t.afflict(ADA, "Fresh")
    t.call("Laborer")
    t.move(BO, "help")
    assert t.pool(trait="for:Bold") == "5D"


def test_beginners_luck_with_will_4_while_injured_is_1d(t):
    t.afflict(ADA, "Injured")
    t.call("Cook")
    assert t.pool() == "1D"


def test_nature_stands_in_unhalved_but_only_for_an_unlearned_skill(t):
    t.edit(ADA, taxed=1)
    t.call("Cook")
    assert t.pool(nature=True) == "4D"
    with refused("not learned"):
        t.move(ADA, "test", skill="Scout", nature=True)


def test_channelling_nature_taxed_to_3_of_5_adds_3d(t):
    t.edit(ADA, taxed=2, persona=1)
    t.call()
    assert t.pool(channel=True) == "6D"


@pytest.mark.parametrize("ability", ["Resources", "Circles"])
def test_nature_is_not_channelled_into_town_abilities(t, ability):
    t.edit(ADA, persona=1)
    with refused("cannot be channelled"):
        t.move(ADA, "test", skill=ability, channel=True)


def test_up_to_three_persona_add_a_die_each(t):
    t.edit(ADA, persona=4)
    t.call()
    with refused("choose one of the options"):
        t.move(ADA, "roll", persona=4)
    t.move(ADA, "roll", persona=3, faces=dice(6, 6))
    assert t.sheet(ADA).persona == 1


def test_persona_cannot_be_spent_twice_over(t):
    t.edit(ADA, persona=1)
    t.call()
    with refused("takes 2 persona"):
        t.move(ADA, "roll", persona=1, channel=True)


def test_gear_and_supplies_add_a_die_each_and_supplies_run_out(t):
    t.edit(ADA, items=(Item(name="Glass"), Item(name="Chalk")))
    t.call()
    t.move(ADA, "roll", gear="Glass", supplies="Chalk", faces=dice(5, 5))
    assert t.sheet(ADA).carried == ["Glass"]


@pytest.mark.parametrize(
    ("conditions", "skill", "pool"),
    [
        (["Fresh"], "Scout", "4D"),
        (["Fresh"], "Circles", "3D"),
        (["Fresh", "Angry"], "Scout", "3D"),
        (["Injured"], "Nature", "4D"),
        (["Sick"], "Will", "3D"),
        (["Injured", "Sick"], "Scout", "1D"),
        (["Injured", "Sick"], "Resources", "2D"),
    ],
)
def test_conditions_change_the_pool_by_themselves(t, conditions, skill, pool):
    t.afflict(ADA, *conditions)
    t.call(skill)
    assert t.pool() == pool


def test_conditions_can_empty_a_pool_but_choice_cannot(t):
    t.call(dice=-2)
    with refused("leave none"):
        t.move(ADA, "roll", trait="against:Bold")
    t.afflict(ADA, "Injured", "Sick")
    t.move(ADA, "roll")
    assert t.notation == "0D Ob2"


def test_the_afraid_have_no_beginners_luck(t):
    t.afflict(ADA, "Afraid")
    t.call("Cook")
    with refused("Afraid"):
        t.move(ADA, "roll", nature=False)
    assert t.pool() == "5D"


def test_help_takes_the_same_skill_a_related_one_or_a_wise(t):
    t.call()
    with refused("Cy has no Scout"):
        t.move(CY, "help")
    t.move(GM, "amend", related=" hunter ")
    t.move(CY, "help")
    t.edit(BO, wises=("Rat-wise",))
    t.move(BO, "help", using="Rat-wise")
    assert t.pool() == "5D"
    with refused("not offered"):
        t.move(BO, "help")


@pytest.mark.parametrize("condition", ["Afraid", "Dead"])
def test_help_is_lost_with_the_helper(t, condition):
    t.call()
    t.move(BO, "help")
    t.afflict(BO, condition)
    assert t.pool() == "3D"
    with refused("Afraid|not offered"):
        t.move(BO, "help")


def test_the_angry_use_no_wise_and_no_helpful_trait(t):
    t.edit(CY, wises=("Rat-wise",))
    t.edit(ADA, wises=("Rat-wise",), fate=1)
    t.afflict(CY, "Angry")
    t.afflict(ADA, "Angry")
    t.call()
    with refused("no wise to use"):
        t.move(CY, "help")
    with refused("Angry"):
        t.move(ADA, "roll", trait="for:Bold")
    t.move(ADA, "roll", trait="against:Bold", faces=[SIX, WYRM])
    with refused("Angry"):
        t.move(ADA, "deeper")


def test_each_spend_is_a_follow_up_of_its_own(t):
    t.edit(ADA, wises=("Rat-wise",), fate=2, persona=1)
    t.call(ob=4)
    t.move(ADA, "roll", faces=[SIX, WYRM, WYRM])
    assert t.preview(ADA, "deeper").odds == [("to pass Ob 4", 0)]
    t.move(ADA, "deeper", faces=[WYRM])
    t.move(ADA, "ofcourse", faces=[4])
    t.move(ADA, "reroll6", faces=[SIX, 5])
    assert t.notation == "3D Ob4 deeper ofcourse reroll6"
    assert (len(t.entries), t.sheet(ADA).fate, t.sheet(ADA).persona) == (4, 0, 0)
    assert "passes exactly" in t.said()


def test_spends_come_once_each_and_in_order(t):
    t.edit(ADA, wises=("Rat-wise",), fate=5, persona=5)
    t.call(ob=5)
    t.move(ADA, "roll", faces=[SIX, WYRM, WYRM])
    t.move(ADA, "ofcourse", faces=[WYRM, WYRM])
    with refused("once"):
        t.move(ADA, "ofcourse")
    with refused("in order"):
        t.move(ADA, "deeper")


def test_a_wyrm_is_never_re_rolled_twice(t):
    t.edit(ADA, wises=("Rat-wise",), fate=5, persona=5)
    t.call(ob=5)
    t.move(ADA, "roll", faces=[SIX, 4, WYRM])
    t.move(ADA, "deeper", faces=[WYRM])
    with refused("no wyrm left"):
        t.move(ADA, "ofcourse")


def test_sixes_are_free_where_the_gm_grants_it(t):
    t.call(free_sixes=True)
    t.move(ADA, "roll", faces=[SIX, WYRM, WYRM])
    t.move(ADA, "reroll6", faces=[4])
    assert t.idle
