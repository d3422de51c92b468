import pytest

from games.torg import GAME
from games.torg.action.counter import NEVER, WHEN_TARGET
from tests.games.torg.scene import DUKE, GM, PRIEST, SNIPER, THUG, Scene, refused


def test_the_worked_example_totals_19_and_hits(scene):
    scene.roll(6, target=DUKE)
    assert scene.card().total == 9
    scene.move(SNIPER, "spend")
    assert scene.waiting() == {GM}
    scene.move(GM, "pass")
    scene.move(SNIPER, "roll", faces=[12])
    action = scene.finished[1]
    assert (action.die, action.bonus, action.total, action.outcome) == (18, 5, 19, "success")


def test_a_countered_possibility_costs_both_sides_and_draws_no_die(scene):
    scene.roll(6, target=DUKE)
    scene.move(SNIPER, "spend")
    scene.move(DUKE, "counter")
    assert scene.pools(SNIPER, DUKE) == [9, 9]
    assert (scene.card().total, len(scene.entries)) == (9, 1)
    assert not {"spend", "counter"} & scene.offered(SNIPER)


def test_with_nobody_to_counter_the_die_is_rolled_at_once_and_rolls_on(scene):
    scene.roll(6, target=THUG)
    scene.move(SNIPER, "spend", faces=[20, 10, 2])
    assert scene.notation() == "torg 14 poss"
    assert scene.finished[1].die == 38


def test_only_one_possibility_goes_on_an_action(scene):
    scene.hold(SNIPER, "Idea")
    scene.roll(2, difficulty=20)
    scene.move(SNIPER, "spend", faces=[2])
    with refused("Only one possibility"):
        scene.move(SNIPER, "spend")


@pytest.mark.parametrize(
    ("sheet", "rule"),
    [
        ({"stormer": False}, "only stormers"),
        ({"possibilities": 0}, "no possibilities left"),
        ({"spent": 2}, "cap of 2"),
    ],
)
def test_a_spend_is_refused_with_its_rule(sheet, rule):
    scene = Scene(cap=2)
    scene.hold(SNIPER, "Idea")
    scene.edit(SNIPER, **sheet)
    scene.roll(2, difficulty=20)
    with refused(rule):
        scene.move(SNIPER, "spend")


def test_the_last_possibility_is_spent_once_across_two_actions(scene):
    scene.edit(SNIPER, possibilities=1)
    scene.roll(2, difficulty=20)
    scene.roll(2, difficulty=20)
    scene.move(SNIPER, "spend", faces=[2])
    assert "spend" not in scene.offered(SNIPER)
    assert scene.pools(SNIPER) == [0]


def villain_spends(scene, faces=(), **terms):
    scene.roll(2, who=DUKE, target=PRIEST, **terms)
    scene.move(DUKE, "spend", faces=faces)


def test_an_ally_may_counter_and_only_the_first_counter_is_charged(scene):
    villain_spends(scene)
    assert scene.waiting() == {SNIPER, PRIEST}
    scene.move(SNIPER, "counter")
    with refused("not offered"):
        scene.move(PRIEST, "counter")
    assert scene.pools(SNIPER, PRIEST, DUKE) == [9, 10, 9]


def test_the_window_stays_open_until_everyone_has_let_it_go(scene):
    villain_spends(scene)
    scene.move(PRIEST, "pass")
    assert scene.waiting() == {SNIPER}
    scene.move(SNIPER, "pass")
    assert scene.waiting() == {DUKE}


def test_the_deadline_closes_the_window_and_leaves_the_die_to_the_spender(scene):
    villain_spends(scene)
    assert scene.procedure.default(scene.table) == "no counter"
    scene.lapse()
    assert (scene.waiting(), len(scene.entries)) == ({DUKE}, 1)
    assert scene.pools(SNIPER, PRIEST) == [10, 10]


def test_the_unaware_and_the_unconscious_cannot_counter(scene):
    villain_spends(scene, unaware=[SNIPER])
    with refused("not aware"):
        scene.move(SNIPER, "counter")
    scene.move(GM, "damage", about=PRIEST, k=True, o=True)
    scene.move(PRIEST, "take")
    assert scene.procedure.step == "die"


def test_orders_and_absence_keep_the_window_shut(scene):
    scene.arrange(PRIEST, orders=frozenset({NEVER}))
    scene.arrange(SNIPER, away=True)
    villain_spends(scene, faces=[1])
    assert len(scene.entries) == 2


def test_an_order_counters_for_the_target_alone(scene):
    scene.arrange(SNIPER, orders=frozenset({WHEN_TARGET}))
    villain_spends(scene)
    assert scene.pools(SNIPER) == [10]
    scene.arrange(DUKE, orders=frozenset({WHEN_TARGET, NEVER}))
    scene.roll(6, target=DUKE)
    scene.move(SNIPER, "spend")
    assert scene.pools(SNIPER, DUKE) == [9, 8]
    assert len(scene.entries) == 2


def test_an_npc_counters_for_an_ally_only_once_in_the_scene_and_on_their_side(scene):
    scene.move(GM, "introduce", about=DUKE)
    scene.roll(6, target=THUG)
    scene.move(SNIPER, "spend")
    assert "counter" in scene.offered(DUKE)
    scene.edit(DUKE, friendly=True)
    assert "counter" not in scene.offered(DUKE)


def test_an_ally_cannot_spend_on_anothers_defence_or_resistance(scene):
    scene.roll(2, who=PRIEST, skill="dodge", defending=True)
    scene.move(GM, "damage", about=PRIEST, wounds=1)
    assert {"spend", "resist"} <= scene.offered(PRIEST)
    assert not {"spend", "resist"} & scene.offered(SNIPER)


def test_the_gm_awards_and_removes_but_never_below_zero(scene):
    scene.move(GM, "award", about=SNIPER, number=2, reason="a fine speech")
    assert "Sniper gains 2 possibilities (now 12): a fine speech" in scene.said()
    with refused("has only 12"):
        scene.move(GM, "award", about=SNIPER, number=-13)
    scene.move(GM, "award", about=SNIPER, number=-12)
    assert GAME.facts(scene.sheet(SNIPER))["Possibilities"] == "0"


def test_closing_refills_each_stormer_never_lowers_and_resets_the_count(scene):
    scene.edit(SNIPER, possibilities=3, spent=7)
    scene.edit(PRIEST, possibilities=13)
    scene.edit(DUKE, possibilities=1, spent=1)
    scene.close_session()
    assert scene.pools(SNIPER, PRIEST, DUKE, THUG) == [10, 13, 10, 0]
    assert scene.sheet(SNIPER).spent == scene.sheet(DUKE).spent == 0
    assert "Duke" not in scene.said()


def test_closing_neither_names_nor_refills_someone_who_has_left_play(scene):
    scene.edit(SNIPER, possibilities=3, spent=7)
    scene.arrange(SNIPER, present=False)
    scene.close_session()
    assert (scene.pools(SNIPER), scene.sheet(SNIPER).spent) == ([3], 0)
    assert "Sniper" not in scene.said()


def test_pools_can_carry_over_and_the_gm_can_edit_each():
    scene = Scene(carry_over=True)
    scene.edit(SNIPER, possibilities=3)
    scene.close_session(pool_2=6)
    assert scene.pools(SNIPER, PRIEST) == [3, 6]
    assert "the GM’s number, in place of 10" in scene.said()


def test_a_void_refunds_the_die_and_goes_back_to_the_choice(scene):
    scene.roll(6, difficulty=12)
    scene.move(SNIPER, "spend", faces=[12])
    scene.void(1)
    assert (scene.sheet(SNIPER).possibilities, scene.sheet(SNIPER).spent) == (10, 0)
    assert scene.card().die_total == 6
    assert "spend" in scene.offered(SNIPER)


def test_voiding_the_first_roll_refunds_a_counter_too(scene):
    villain_spends(scene)
    scene.move(SNIPER, "counter")
    scene.void(0)
    assert scene.pools(SNIPER, DUKE) == [10, 10]
    assert "roll" in scene.offered(DUKE)


def test_a_spend_counts_in_the_session_in_which_it_was_made(scene):
    scene.roll(6, difficulty=12)
    scene.move(SNIPER, "spend", faces=[12])
    scene.close_session()
    scene.roll(6, difficulty=12)
    scene.move(SNIPER, "spend", faces=[12])
    scene.void(1)
    assert scene.sheet(SNIPER).spent == 1


@pytest.mark.parametrize("carry_over", [False, True])
def test_a_void_after_the_close_gives_back_only_what_no_refill_has(carry_over):
    scene = Scene(carry_over=carry_over)
    scene.roll(6, difficulty=12)
    scene.move(SNIPER, "spend", faces=[12])
    scene.close_session()
    scene.void(1)
    assert scene.pools(SNIPER) == [10]


def test_the_gms_open_form_is_the_targets_counter_or_else_letting_it_go(scene):
    def opened():
        return [offer.label for offer in scene.procedure.offers(scene.table) if offer.primary]

    scene.roll(6, target=DUKE)
    scene.move(SNIPER, "spend")
    assert opened() == ["Counter as Duke"]
    scene.edit(DUKE, possibilities=0)
    scene.roll(6, target=DUKE, forced=True)
    scene.move(SNIPER, "spend")
    assert opened() == ["Let it go"]


def test_a_possibility_on_a_defence_counts_against_an_attack_already_rolled(scene):
    scene.call(DUKE, target=PRIEST)
    scene.move(PRIEST, "defend", faces=[11])
    scene.move(DUKE, "roll", faces=[11])
    scene.arrange(DUKE, orders=frozenset({"never_counter"}))
    scene.move(PRIEST, "spend", faces=[8])
    scene.move(DUKE, "stand")
    assert "Total 17, difficulty 18: fails by 1" in scene.seen_by(gm=True)
