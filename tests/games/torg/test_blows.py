"""Blows that need no decision, blows that come together, and the order to resist them."""

import random
from dataclasses import replace
from itertools import product

import pytest

from games import moves
from games.results import Role
from games.torg import harm
from games.torg.blow import Blow
from games.torg.blows import resisting
from games.torg.damage import Damage, Effects, from_table
from tests.games.replay import twin
from tests.games.torg.scene import DUKE, GM, PRIEST, SNIPER, THUG, Scene, refused

ORDER = frozenset({resisting.WHEN_DROPPED})
K, OH = Effects(k=True, shock=1), Effects(o=True, shock=2)
WOUND = Effects(wounds=1, k=True, shock=3)


def rain(scene, *effects, victim=PRIEST, entry=0):
    """Blows from one entry of the log. Gives their ids."""
    table, first = scene.table, scene.table.next_id
    for each in effects:
        shot = {"source": f"Shot {table.next_id}", "attacker": THUG, "entries": (entry,)}
        table = table.with_procedure(Blow(id=table.next_id, victim=victim, effects=each, **shot))
    scene.keep(moves.settle(table))
    return list(range(first, first + len(effects)))


def hurt(scene, who=PRIEST):
    return scene.sheet(who).damage


def news(scene):
    return [line.text for line in scene.lines if line.role is Role.NEWS]


@pytest.mark.parametrize("victim", [THUG, DUKE])
def test_an_npc_with_nothing_to_spend_takes_a_blow_at_once_in_the_attacks_own_line(scene, victim):
    scene.edit(DUKE, possibilities=0, damage=Damage(shock=9))
    scene.act(19, target=victim, difficulty=5)
    assert not scene.table.procedures and scene.sheet(victim).helpless(scene.table.settings)
    assert scene.told(1)[0].endswith("hits; dead" if victim == THUG else "hits; knocked out")
    assert not (scene.told(gm=True) or news(scene))
    assert "Toughness" in scene.seen_by(gm=True) and "points" not in scene.seen_by(SNIPER)


@pytest.mark.parametrize(
    ("victim", "rules", "call"),
    [(DUKE, {}, {}), (THUG, {"bluff": True}, {}), (THUG, {}, {"forced": True})],
)
def test_a_blow_waits_for_a_stormer_or_to_keep_the_players_guessing(victim, rules, call):
    scene = Scene(**rules)
    scene.act(19, target=victim, **call)
    assert (scene.waiting(), hurt(scene, victim)) == ({GM}, Damage())


def test_an_ords_death_is_taken_back_in_one_press_and_the_roll_stands(scene):
    scene.act(19, target=THUG)
    scene.move(GM, "take_back_2")
    assert (hurt(scene, THUG), scene.voided) == (Damage(), [])
    assert news(scene) == ["The GM takes back the blow to Thug.", "Thug is not dead after all."]
    assert not {"take_back_2", "change_blow"} & scene.offered(GM)
    scene.move(GM, "damage", about=THUG, shock=2)
    scene.void(0)
    assert hurt(scene, THUG) == Damage(shock=2)


def test_changing_a_blow_works_the_later_ones_out_again_and_hides_the_numbers(scene):
    scene.edit(THUG, attributes=scene.sheet(THUG).attributes | {"Toughness": 30})
    scene.act(11, target=THUG, damage=32)  # a K and 1 shock
    scene.act(11, target=THUG, damage=36)  # a knockdown, K/O and 4 shock
    scene.move(GM, "minutes", minutes=1)
    assert scene.sheet(THUG).knocked_out
    scene.move(GM, "change_blow", blow_2_k=False, blow_2_shock=17)
    assert hurt(scene, THUG) == Damage(shock=20, k_age=60, down=True)
    assert "17" in scene.seen_by(gm=True) and "17" not in scene.seen_by(SNIPER)
    scene.void(0)
    assert hurt(scene, THUG) == Damage(shock=3, k_age=60, down=True)


def test_an_older_blow_is_changed_from_the_sheet_until_all_but_its_wounds_have_faded(scene):
    scene.move(GM, "introduce", about=THUG)
    scene.move(GM, "damage", about=THUG, wounds=1, shock=5)
    for _ in range(2):
        scene.move(GM, "minutes", minutes=1)
    assert [offer.about for offer in scene.offers() if offer.key == "change_blow"] == [THUG]
    with refused("Tick a blow"):
        scene.move(GM, "change_blow")
    with refused("not both"):
        scene.move(GM, "change_blow", blows=[1], blow_1_shock=2)
    scene.move(GM, "minutes", minutes=3)
    assert "change_blow" not in scene.offered(GM)


def test_a_change_that_leaves_a_stormer_dying_asks_the_gm_once_and_can_be_taken_back(scene):
    scene.move(GM, "damage", about=PRIEST, wounds=5)
    scene.move(PRIEST, "resist")
    for wounds in (7, 8):
        scene.move(GM, "change_blow", blow_1_wounds=wounds)
    assert [offer.key for offer in scene.offers() if offer.waiting] == ["confirm"]
    scene.move(GM, "confirm")
    scene.move(GM, "change_blow", blows=[1])
    assert (hurt(scene), scene.pools(PRIEST)) == (Damage(), [9])


def test_the_blows_of_one_move_are_one_wait_and_one_line(scene):
    rain(scene, K, OH, WOUND)
    assert scene.told() == ["3 blows to Priest — waiting for Priest"]
    rain(scene, K, entry=1)
    rain(scene, K, victim=SNIPER)
    assert [each.kind for each in scene.table.procedures.values()] == ["blows", "blow", "blow"]


def test_a_possibility_resists_one_of_them_and_the_form_ticks_what_keeps_you_up(scene):
    first, second, third = rain(scene, K, OH, WOUND)
    assert scene.preview(PRIEST, "resist").lines == [
        "Spends 1 possibility to resist an O and 2 shock.",
        "Takes 1 wound, a K and 4 shock.",
    ]
    assert "knocked out" in scene.preview(PRIEST, "resist", blows=[]).lines[0]
    scene.move(PRIEST, "resist", blows=[second, third], **{f"blow_{third}_wounds": 1})
    assert (hurt(scene), scene.pools(PRIEST)) == (Damage(shock=4, k_age=0), [8])
    assert [line for n in (first, second, third, 4) for line in scene.told(n)] == [
        "3 blows to Priest — resisted, to a K and 4 shock"
    ]
    assert not (scene.table.procedures or news(scene))


def test_a_later_blow_can_be_resisted_though_an_earlier_one_knocks_you_out(scene):
    _, second = rain(scene, Effects(shock=10), Effects(wounds=2))
    scene.move(PRIEST, "resist", blows=[second])
    assert scene.told() == ["2 blows to Priest — resisted, to 10 shock; knocked out"]


def test_the_form_refuses_more_than_can_be_paid_for_and_effects_with_no_tick():
    scene = Scene(cap=1)
    both = rain(scene, Effects(wounds=5), K)
    with refused("a possibility for each. Priest has 10 possibilities, and .* allows 1 more"):
        scene.move(PRIEST, "resist", blows=both)
    with refused("effects of Shot 2, but not that blow"):
        scene.move(PRIEST, "resist", blows=[1], blow_2_k=True)
    with refused("those are 5"):
        scene.move(PRIEST, "resist", blows=[1], blow_1_wounds=5)


def test_they_are_taken_at_the_deadline_and_the_gm_confirms_one_death(scene):
    rain(scene, Effects(wounds=7), Effects(wounds=1), K)
    scene.lapse()
    assert [offer.key for offer in scene.offers() if offer.waiting] == ["confirm"]
    scene.move(GM, "spare")
    assert (hurt(scene).wounds, scene.table.procedures) == (6, {})


def test_each_can_be_stopped_changed_or_met_with_a_card_and_a_void_gives_all_back(scene):
    scene.hold(SNIPER, "Opponent Fails")
    scene.hold(PRIEST, "Hero")
    fresh = scene.sheet(PRIEST)
    rain(scene, K, OH, WOUND, Effects(wounds=6))
    scene.move(SNIPER, "foil", blow=1)
    scene.move(GM, "cancel", blows=[2])
    stage = scene.procedure.stage()
    scene.move(GM, "amend", blow_3_shock=1)
    assert scene.procedure.stage() != stage
    scene.move(PRIEST, "card", blow=4)
    scene.move(PRIEST, "resist", blows=[4])
    assert hurt(scene) == Damage(wounds=1, shock=1, k_age=0)
    scene.void(0)
    assert (scene.hand(SNIPER), scene.hand(PRIEST)) == (["Opponent Fails"], ["Hero"])
    assert (scene.sheet(PRIEST), scene.told()) == (fresh, [])


@pytest.mark.parametrize("met", [False, True])
def test_one_of_them_can_be_voided_alone(scene, met):
    rain(scene, K, OH)
    if met:
        scene.move(PRIEST, "take")
    table = replace(scene.table, procedures=scene.finished | dict(scene.table.procedures))
    assert table.procedures[1].linked() == {3}
    scene.keep(table.procedures[1].void(table, 0))
    if not met:
        scene.move(PRIEST, "take")
    assert scene.told() == ["A blow to Priest — an O and 2 shock"]
    assert hurt(scene) == Damage(shock=2, o_age=0)


def test_several_blows_to_an_npc_show_the_players_no_number():
    seen = []
    for effects in (K, WOUND):
        scene = Scene()
        scene.edit(DUKE, friendly=True)
        scene.move(GM, "introduce", about=DUKE)
        scene.hold(SNIPER, "Opponent Fails")
        rain(scene, effects, effects, victim=DUKE)
        pending = scene.seen_by(SNIPER)
        scene.move(DUKE, "resist", blows=[1])
        seen.append((pending, scene.seen_by(SNIPER)))
    assert seen[0] == seen[1]


def test_a_blow_that_the_last_release_left_open_is_still_met_and_voided(scene):
    stored = {"version": 1, "id": 1, "done": False, "victim": PRIEST, "effects": {"wounds": 5}}
    stored |= {"source": "Duke’s trick", "attacker": DUKE, "working": "", "entries": [0]}
    stored |= {"payments": [], "before": None, "recorded": False, "fatal": False, "plight": ""}
    scene.keep(moves.settle(scene.table.with_procedure(Blow.model_validate(stored))))
    scene.move(PRIEST, "resist")
    assert hurt(scene) == Damage(wounds=1)
    scene.void(0)
    assert scene.sheet(PRIEST) == Scene().sheet(PRIEST)


@pytest.mark.parametrize(("who", "away"), [(PRIEST, False), (PRIEST, True), (DUKE, False)])
@pytest.mark.parametrize("blow", [{"k": True, "o": True}, {"shock": 10}, {"wounds": 7}])
def test_the_order_resists_a_blow_that_would_drop_them(scene, who, away, blow):
    scene.move(GM, "introduce", about=DUKE)
    scene.arrange(who, orders=ORDER, away=away)
    scene.move(GM, "damage", about=who, **blow)
    assert not (scene.sheet(who).helpless(scene.table.settings) or scene.table.procedures)
    assert scene.pools(who) == [9] and "by standing order" in scene.said()


@pytest.mark.parametrize(
    ("blow", "rules"),
    [({"wounds": 6, "knockdown": True}, {}), ({"shock": 22}, {}), ({"shock": 10}, {"cap": 0})],
)
def test_the_order_spends_nothing_unless_it_is_needed_enough_and_allowed(blow, rules):
    scene = Scene(**rules)
    scene.arrange(PRIEST, orders=ORDER, away=True)
    scene.move(GM, "damage", about=PRIEST, **blow)
    assert scene.pools(PRIEST) == [10] and hurt(scene) == Damage().taking(Effects(**blow))


def test_the_order_leaves_a_lesser_blow_to_the_player_and_saves_a_life_at_least(scene):
    scene.arrange(PRIEST, orders=ORDER)
    scene.move(GM, "damage", about=PRIEST, wounds=1)
    assert scene.waiting() == {PRIEST}
    scene.move(GM, "amend", wounds=8, shock=30)
    assert (hurt(scene).wounds, scene.sheet(PRIEST).knocked_out) == (4, True)


@pytest.mark.parametrize("seed", range(12))
def test_the_order_spends_the_fewest_that_any_choice_could(seed):
    """Against trying every way of resisting."""
    rng, scene = random.Random(seed), Scene(cap=2, resisted=2 + seed % 3)
    scene.hurt(PRIEST, wounds=rng.randint(0, 6), shock=rng.randint(0, 4))
    blows = [from_table(rng.randint(2, 13), stormer=seed % 4 > 0) for _ in range(3)]
    sheet, most = scene.sheet(PRIEST), scene.table.settings.resisted

    def fall(damage):
        return 2 if damage.wounds >= 7 else damage.knocked_out(10)

    def end(picks):
        damage = sheet.damage
        for effects, resisted in zip(blows, picks, strict=True):
            damage = damage.taking(harm.left_of(effects, sheet.damage, resisted))
        return fall(damage), sum(map(bool, picks))

    options = [(Effects(), *harm.resistances(each.against(sheet.damage), most)) for each in blows]
    best = min(found for found in map(end, product(*options)) if found[1] <= 2)
    present = twin(scene)
    scene.arrange(PRIEST, orders=ORDER, away=True)
    rain(scene, *blows)
    rain(present, *blows)
    present.move(PRIEST, "resist")
    assert (fall(hurt(scene)), scene.sheet(PRIEST).spent) == best
    assert fall(hurt(present)) == best[0]
    assert present.sheet(PRIEST).spent == best[1] or best == (1, 0)  # then it lessens the wounds


@pytest.mark.parametrize(
    ("wounds", "state", "ticked"), [(0, "awake", 0), (2, "awake", 3), (7, "alive", 0)]
)
def test_the_form_says_when_resisting_is_hopeless_and_ticks_the_best(scene, wounds, state, ticked):
    scene.arrange(PRIEST, orders=ORDER)
    rain(scene, *[Effects(wounds=wounds, shock=20)] * 3)
    ticks = scene.offer(PRIEST, "resist").fields[0]
    assert f"cannot keep Priest {state}, so the standing order spent none." in ticks.hint
    assert (len(ticks.initial), scene.sheet(PRIEST).spent) == (ticked, 0)


def test_three_possibilities_keep_you_alive_if_not_awake(scene):
    scene.arrange(PRIEST, orders=ORDER)
    rain(scene, *[from_table(21, stormer=True)] * 3)
    assert (scene.sheet(PRIEST).helpless(scene.table.settings), hurt(scene).wounds) == (
        "knocked out",
        6,
    )


def test_one_hopeless_blow_says_so_too(scene):
    rain(scene, Effects(wounds=11))
    assert scene.offer(PRIEST, "resist").hint.endswith("cannot keep Priest alive.")


def test_players_see_what_an_npcs_blows_do_and_not_their_points(scene):
    scene.squad(3)
    scene.move(GM, "call", who="squad:Trooper", target="heroes", faces=[19, 19, 19])
    assert {each.kind for each in scene.table.procedures.values()} == {"blow", "blows"}
    assert scene.seen_by(gm=True).count(" points") >= 3
    assert not any(word in scene.seen_by(SNIPER, PRIEST) for word in ("points", "Damage 18"))


def test_counter_says_what_you_have_to_spend(scene):
    scene.edit(PRIEST, possibilities=3)
    scene.roll(2, who=DUKE, target=PRIEST)
    scene.move(DUKE, "spend")
    assert scene.offer(PRIEST, "counter").hint.endswith("Priest has 3 possibilities.")
