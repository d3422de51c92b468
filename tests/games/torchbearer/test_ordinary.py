import pytest

from games.core import Secret
from tests.games.torchbearer.delve import ADA, BO, CY, GM, SIX, WYRM, dice, refused


def test_a_passed_test_takes_one_move_each(t):
    t.call(stakes="The guard wakes.")
    assert t.card(BO).stakes == "The guard wakes."
    assert t.waiting() == {(ADA, "roll"), (BO, "help")}
    t.move(ADA, "roll", faces=dice(3, 3))
    assert t.idle
    assert "Ada’s Scout passes by 1" in t.said()


def test_a_failure_gets_a_twist_or_a_condition_never_both(t):
    t.call()
    t.move(BO, "help")
    t.move(ADA, "roll", faces=dice(0, 4))
    assert t.waiting() == {(GM, "twist")}
    t.move(GM, "twist", twist="The floor gives.")
    assert "A twist for Ada and Bo: The floor gives." in t.said()
    with refused("not offered"):
        t.move(GM, "condition")


def test_a_twist_can_open_the_next_test(t):
    t.call()
    t.move(ADA, "roll", faces=dice(0, 3))
    t.move(GM, "twist", skill="health", ob=3)
    assert t.procedure.title(t.table) == "Ada: Health"
    assert t.turn == 2


def test_helpers_can_get_a_lesser_condition_in_the_same_step(t):
    t.call()
    t.move(BO, "help")
    t.move(ADA, "roll", faces=dice(0, 4))
    with refused("less than Angry"):
        t.move(GM, "condition", condition="Angry", lesser="Injured")
    t.move(GM, "condition", condition="Injured", lesser="Angry")
    assert [t.conditions(who) for who in (ADA, BO, CY)] == [["Injured"], ["Angry"], []]


def test_the_first_volunteer_takes_the_test_and_cannot_help_themselves(t):
    t.call(who="")
    assert t.waiting() == {(ADA, "roll"), (BO, "roll"), (CY, "roll")}
    t.move(BO, "help")
    t.move(BO, "roll", faces=dice(0, 2))
    with refused("not offered"):
        t.move(ADA, "roll")


def test_the_gm_can_reassign_and_cancel(t):
    t.call()
    t.move(GM, "amend", who=CY, skill="Hunter", ob=1)
    assert t.waiting() == {(CY, "roll")}
    t.move(GM, "cancel")
    assert (t.idle, t.turn) == (True, 1)


def test_a_misspelt_skill_is_refused_and_a_custom_one_can_be_called(t):
    with refused("not a known skill"):
        t.call("Scuot")
    t.call("Juggler", base="Health")
    t.move(ADA, "roll", faces=dice(3, 3))
    assert t.sheet(ADA).base("Juggler") == "Health"


def test_a_player_rolls_at_once_and_the_gm_sets_the_ob(t):
    t.move(ADA, "test", skill="Scout", trait="for:Bold", faces=dice(2, 4))
    assert (t.notation, t.waiting()) == ("4D", {(GM, "amend")})
    t.move(GM, "amend", ob=2)
    assert t.idle


def test_a_player_leaves_a_test_open_for_help_and_the_ob(t):
    t.move(ADA, "test", skill="Scout", when="open")
    assert t.waiting() == {(GM, "amend"), (BO, "help")}
    t.move(GM, "amend", ob=2)
    assert t.waiting() == {(ADA, "roll"), (BO, "help")}


def test_the_standing_order_helps_even_a_roll_made_at_once(t):
    t.recast(BO, orders=frozenset({"help"}))
    t.move(ADA, "test", skill="Scout", faces=dice(4, 4))
    assert t.card().sides[0].helpers == ["Bo (Scout)"]


def test_help_by_standing_order_can_be_withdrawn(t):
    t.recast(BO, orders=frozenset({"help"}))
    t.call()
    assert (t.pool(), t.waiting()) == ("4D", {(ADA, "roll")})
    t.move(BO, "decline")
    assert t.pool() == "3D"


def test_nobody_waits_for_a_player_who_is_away(t):
    t.recast(BO, away=True)
    t.recast(ADA, away=True)
    t.edit(ADA, fate=1)
    t.call()
    assert t.waiting() == {(ADA, "roll")}
    t.move(ADA, "roll", faces=[SIX, WYRM, WYRM])
    assert t.waiting() == {(GM, "twist")}


def test_deadlines_give_no_help_and_no_spend_and_never_roll(t):
    t.edit(ADA, fate=1)
    t.call()
    assert t.procedure.default(t.table) == "no help"
    t.lapse()
    assert (t.waiting(), t.procedure.default(t.table)) == ({(ADA, "roll")}, "")
    t.move(ADA, "roll", faces=[SIX, WYRM, WYRM])
    with refused("not final"):
        t.move(GM, "twist")
    assert t.procedure.default(t.table) == "no spend"
    t.lapse()
    assert (t.waiting(), t.sheet(ADA).fate) == ({(GM, "twist")}, 1)


def test_a_pass_waits_for_a_spend_only_if_the_player_asked(t):
    t.edit(ADA, fate=1)
    t.call()
    t.move(ADA, "roll", faces=[SIX, SIX, WYRM])
    assert t.idle
    t.call()
    t.move(ADA, "roll", press=True, faces=[SIX, SIX, WYRM])
    assert t.waiting() == {(ADA, "stand")}


def seen_by_players(t):
    offers = [(o.by, o.label, o.waiting, o.blocked) for o in t.procedure.offers(t.table) if o.by]
    return offers, t.card(ADA), t.procedure.title(t.table), t.procedure.stage(), t.said()


def test_players_see_the_same_whatever_the_hidden_ob(t):
    seen = []
    for ob, table in ((1, t), (7, type(t)())):
        table.edit(ADA, fate=1)
        table.call(ob=ob, hidden=True)
        before = seen_by_players(table), table.preview(ADA, "roll")
        table.move(ADA, "roll", faces=[SIX, 4, WYRM])
        after = seen_by_players(table), table.preview(ADA, "reroll6"), table.notation
        seen.append((before, after))
    assert seen[0] == seen[1]


def test_a_hidden_obs_margin_is_told_only_to_the_gm(t):
    t.call(ob=7, hidden=True)
    t.move(ADA, "roll", faces=dice(1, 3))
    assert t.said().endswith("Ada’s Scout fails.")
    assert (t.lines[-1].secret, "by 6" in t.lines[-1].text) == (Secret(), True)
    assert t.card(ADA).sides[0].result == "Fails"
    assert t.card(gm=True).sides[0].ob == "Ob 7, hidden"


def test_several_characters_test_at_once_in_one_turn(t):
    t.call(also=[BO])
    with refused("not offered"):
        t.move(BO, "help")
    t.move(ADA, "roll", faces=dice(3, 3))
    assert t.turn == 1
    t.move(BO, "roll", faces=dice(2, 2))
    assert t.turn == 2


def test_a_shared_turn_passes_though_its_last_test_is_cancelled(t):
    t.call(also=[BO])
    t.move(BO, "roll", faces=dice(2, 2))
    t.move(GM, "cancel")
    assert t.turn == 2


def test_the_gm_can_override_a_result_in_the_open(t):
    t.call()
    t.move(ADA, "roll", faces=dice(0, 3))
    t.move(GM, "override", successes=2)
    assert "overrides the dice: Ada has 2 successes" in t.said()
    assert (t.idle, t.marks("Scout")) == (True, (3, 1, 0))


def test_the_dead_make_no_tests_and_the_gm_is_asked_to_step_in(t):
    t.call("Fighter")
    t.afflict(ADA, "Dead")
    assert t.waiting() == {(GM, "amend")}
    with refused("dead"):
        t.move(ADA, "test")


def test_players_forms_list_no_npc(t):
    assert "Rat" not in repr([offer.fields for offer in t.offers() if offer.by == ADA])


def test_a_void_rewinds_a_finished_test(t):
    t.afflict(ADA, "Fresh")
    t.edit(ADA, persona=1, fate=1)
    t.turns(3)
    t.call(ob=5)
    before = t.table.characters, t.table.party
    t.move(ADA, "roll", trait="against:Bold", channel=True, faces=[SIX, *dice(0, 7)])
    t.move(ADA, "reroll6", faces=[WYRM])
    t.move(GM, "condition", condition="Afraid")
    assert t.conditions() == ["Hungry and Thirsty", "Afraid"]
    t.void(1)
    assert (t.sheet(ADA).fate, t.waiting()) == (1, {(ADA, "stand")})
    t.void(0)
    assert (t.table.characters, t.table.party) == before
    assert (ADA, "roll") in t.waiting()


def test_a_void_keeps_marks_that_were_earned_later(t):
    t.play_test("Scout", 1, dice(3, 3))
    t.play_test("Scout", 1, dice(0, 3))
    t.void(0)
    assert t.marks("Scout") == (3, 0, 1)


def test_disallowed_help_leaves_the_pool_and_cannot_be_offered_again(t):
    t.recast(BO, orders=frozenset({"help"}))
    t.call()
    t.move(GM, "disallow-help", helper=BO)
    assert (t.pool(), t.voided) == ("3D", [])
    with refused("disallowed Bo’s help"):
        t.move(BO, "help")


def test_disallowing_help_after_the_roll_voids_it_and_refunds_the_roller(t):
    t.edit(ADA, persona=1)
    t.call()
    t.move(BO, "help")
    t.move(ADA, "roll", persona=1, faces=dice(0, 5))
    t.move(GM, "disallow-help", helper=BO)
    assert (t.voided, t.sheet(ADA).persona, t.marks("Scout")) == ([0], 1, (3, 0, 0))
    assert (t.pool(), t.waiting()) == ("3D", {(ADA, "roll")})


def test_at_ob_0_the_card_gives_only_the_count(t):
    t.call(ob=0, plus=1)
    t.move(ADA, "roll", trait="for:Bold", faces=dice(1, 4))
    assert t.card(ADA).sides[0].result == "2 successes"


def test_the_gm_can_ask_to_see_a_pass_and_change_it_with_the_same_dice(t):
    t.call(held=True)
    t.move(ADA, "roll", faces=dice(2, 3))
    assert (t.waiting(), t.turn) == ({(GM, "accept")}, 1)
    t.move(GM, "amend", ob=3)
    assert (t.waiting(), t.marks("Scout"), t.voided) == ({(GM, "twist")}, (3, 0, 1), [])


@pytest.mark.parametrize("gone", ["dead", "retired"])
def test_nobody_waits_for_a_spend_by_someone_who_is_gone(t, gone):
    t.edit(ADA, fate=1)
    t.call()
    t.move(ADA, "roll", faces=[SIX, WYRM, WYRM])
    t.afflict(ADA, "Dead") if gone == "dead" else t.recast(ADA, present=False)
    t.turns(1)
    assert t.waiting() == {(GM, "twist")}
