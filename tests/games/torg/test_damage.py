import pytest

from games.torg import GAME
from games.torg.damage import Damage, Effects, from_table
from games.torg.settings import BY_THE_BOOK
from games.torg.table import Party
from tests.games.torg.scene import DUKE, GM, PRIEST, SNIPER, THUG, Scene, refused

ORD = {
    "wounds": [0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 2, 2, 3, 3, 4],
    "shock": [1, 1, 1, 2, 3, 3, 4, 5, 7, 9, 10, 11, 12, 13, 14, 15],
    "knockdown": [6, 7],
    "k": [2, 5, 12, 13, 14, 15],
    "o": [1, 3, 4, 12, 13, 14, 15],
    "k_or_o": [6, 7, 8, 9, 10, 11],
}
STORMER = {
    "wounds": [0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 3],
    "shock": [1, 1, 1, 1, 2, 2, 2, 2, 2, 3, 4, 4, 5, 4, 5, 5],
    "knockdown": [6, 7, 8],
    "k": [3, 7, 8, 9, 10, 12, 14, 15],
    "o": [2, 5, 6, 11, 13, 14, 15],
    "k_or_o": [],
}


def states(scene, who):
    return GAME.sheet_view(scene.table, who).states


def strike(scene, who=PRIEST, **effects):
    scene.move(GM, "damage", about=who, **effects)
    scene.move(GM if who > PRIEST else who, "take")


@pytest.mark.parametrize(("stormer", "column"), [(False, ORD), (True, STORMER)])
def test_the_damage_table(stormer, column):
    for points in range(16):
        marks = {mark: points in column[mark] for mark in ("knockdown", "k", "o", "k_or_o")}
        numbers = {name: column[name][points] for name in ("wounds", "shock")}
        assert from_table(points, stormer=stormer) == Effects(**marks, **numbers)
    assert from_table(-1, stormer=stormer) == Effects()
    extra = [from_table(points, stormer=stormer).wounds for points in (16, 17, 18, 19)]
    assert [wounds - column["wounds"][15] for wounds in extra] == [0, 1, 1, 2]


def test_k_or_o_is_an_o_only_for_someone_who_holds_a_k():
    once = Damage().taking(Effects(k_or_o=True))
    assert (once.has_k, once.has_o) == (True, False)
    assert once.taking(Effects(k_or_o=True)).has_o


def test_a_hit_goes_through_the_table_and_holds_up_nobody_else(scene):
    scene.edit(PRIEST, armour=2)
    scene.act(16, who=DUKE, target=PRIEST)
    assert scene.card(gm=True).working == "Damage 18 + 3 bonus − Toughness 10 − armour 2 = 9 points"
    assert scene.card(PRIEST).effects == "1 wound, a K and 3 shock"
    assert scene.waiting() == {PRIEST}
    scene.act(15, difficulty=10)
    assert scene.sheet(PRIEST).damage == Damage()
    scene.lapse()
    assert scene.sheet(PRIEST).damage == Damage(wounds=1, shock=3, k_age=0)
    assert scene.pools(PRIEST) == [10]


def test_a_hit_below_zero_points_does_nothing_and_bare_hands_use_strength(scene):
    scene.act(9, skill="unarmed combat", target=PRIEST, difficulty=5)
    assert "does Priest no harm" in scene.said()
    scene.act(11, skill="unarmed combat", target=PRIEST)
    assert scene.card().effects == "1 shock"


def test_the_gm_can_use_the_table_and_edit_a_pending_blow(scene):
    scene.move(GM, "damage", about=PRIEST, total=14)
    scene.move(GM, "amend", wounds=1)
    assert "from 2 shock to 1 wound and 2 shock" in scene.said()


@pytest.mark.parametrize(
    "effects",
    [{"wounds": 2, "knockdown": True, "shock": 3}, {"shock": 6, "k": True, "o": True}],
)
def test_one_possibility_resists_four_effects_and_cannot_be_countered(scene, effects):
    scene.move(GM, "introduce", about=DUKE)
    scene.move(GM, "damage", about=PRIEST, **effects)
    scene.move(PRIEST, "resist")
    assert scene.sheet(PRIEST).damage == Damage()
    assert scene.pools(PRIEST) == [9]
    assert not scene.table.procedures


def test_five_shock_costs_two_effects_and_the_player_may_choose_others(scene):
    scene.move(GM, "damage", about=PRIEST, wounds=3, shock=5)
    with refused("up to 4 effects; those are 5"):
        scene.move(PRIEST, "resist", wounds=3, shock=5)
    preview = scene.preview(PRIEST, "resist", wounds=2, shock=5)
    assert preview.lines == ["Resists 2 wounds and 5 shock (4 of 4 effects).", "Takes 1 wound."]
    scene.move(PRIEST, "resist", wounds=2, shock=5)
    assert scene.sheet(PRIEST).damage == Damage(wounds=1)


@pytest.mark.parametrize(("wounds", "after", "out"), [(0, 1, False), (6, 6, True)])
def test_the_suggestion_keeps_you_alive_and_then_awake(scene, wounds, after, out):
    scene.hurt(PRIEST, wounds=wounds)
    scene.move(GM, "damage", about=PRIEST, wounds=4, k=True, o=True)
    scene.move(PRIEST, "resist")
    assert (scene.sheet(PRIEST).damage.wounds, scene.sheet(PRIEST).knocked_out) == (after, out)


def test_a_blow_lands_at_once_on_someone_away_or_with_nothing_to_spend(scene):
    scene.arrange(SNIPER, away=True)
    scene.edit(PRIEST, possibilities=0)
    for who in (SNIPER, PRIEST):
        scene.move(GM, "damage", about=who, shock=2)
        assert scene.sheet(who).damage.shock == 2


def test_a_stormer_is_in_peril_from_four_wounds_and_the_gm_confirms_the_seventh(scene):
    strike(scene, wounds=3)
    assert states(scene, PRIEST) == []
    strike(scene, wounds=1)
    assert states(scene, PRIEST) == ["mortal peril"]
    strike(scene, wounds=2)
    assert "test" in scene.offered(PRIEST)
    strike(scene, wounds=1)
    assert (scene.waiting(), scene.sheet(PRIEST).damage.dead) == ({GM}, False)
    assert scene.procedure.default(scene.table) == ""
    scene.move(GM, "spare")
    assert scene.sheet(PRIEST).damage.wounds == 6
    strike(scene, wounds=1)
    scene.move(GM, "confirm")
    assert states(scene, PRIEST) == ["dead"]
    assert not scene.table.procedures


def test_an_ord_is_in_peril_at_three_and_dies_at_four(scene):
    scene.move(GM, "introduce", about=THUG)
    scene.move(GM, "damage", about=THUG, wounds=3)
    assert states(scene, THUG) == ["mortal peril"]
    scene.move(GM, "damage", about=THUG, wounds=1)
    assert "Thug is dead." in scene.said()


def test_by_the_book_three_effects_are_resisted_and_four_wounds_kill():
    scene = Scene(**BY_THE_BOOK)
    scene.move(GM, "damage", about=PRIEST, wounds=7)
    scene.move(PRIEST, "resist")
    assert scene.sheet(PRIEST).damage.wounds == 4
    assert "confirm" in scene.offered(GM)


@pytest.mark.parametrize(
    "blows", [({"k": True}, {"o": True}), ({"o": True}, {"k": True}), ({"shock": 9}, {"shock": 1})]
)
def test_a_k_with_an_o_or_shock_that_reaches_toughness_is_a_knockout(scene, blows):
    strike(scene, **blows[0])
    assert states(scene, PRIEST) == []
    strike(scene, **blows[1])
    with refused("Priest is knocked out"):
        scene.move(PRIEST, "test")


def test_standing_up_takes_the_next_action(scene):
    scene.round()
    strike(scene, knockdown=True)
    with refused("standing up takes their next action"):
        scene.move(PRIEST, "test")
    scene.move(PRIEST, "stand_up")
    with refused("already acted"):
        scene.move(PRIEST, "test")
    scene.round()
    assert "test" in scene.offered(PRIEST)


def test_shock_o_and_k_clear_on_their_own_clocks_and_wounds_do_not(scene):
    strike(scene, k=True, wounds=1)
    scene.move(GM, "minutes", minutes=5)
    strike(scene, o=True, shock=12)
    scene.move(GM, "minutes", minutes=9)
    assert scene.sheet(PRIEST).damage.shock == 3
    assert GAME.sheet_view(scene.table, PRIEST).marks == [("K", "16 minutes"), ("O", "1 minute")]
    assert states(scene, PRIEST) == ["knocked out"]
    scene.move(GM, "minutes", minutes=1)
    assert "Priest comes round." in scene.said()
    scene.move(GM, "minutes", minutes=14)
    assert scene.sheet(PRIEST).damage.has_k
    scene.move(GM, "minutes", minutes=1)
    assert scene.sheet(PRIEST).damage == Damage(wounds=1)
    scene.move(GM, "heal", about=PRIEST, wounds=1)
    assert scene.sheet(PRIEST).damage == Damage()


def test_nobody_wakes_while_either_cause_remains():
    scene = Scene(**BY_THE_BOOK)
    strike(scene, k=True, o=True, shock=11)
    scene.move(GM, "minutes", minutes=1)
    assert not scene.sheet(PRIEST).damage.has_o
    assert scene.sheet(PRIEST).knocked_out
    scene.move(GM, "minutes", minutes=1)
    assert not scene.sheet(PRIEST).knocked_out


def test_six_rounds_make_a_minute_and_a_closed_session_makes_none(scene):
    scene.round()
    strike(scene, shock=2)
    scene.close_session()
    shock = []
    for _ in range(6):
        scene.round()
        shock.append(scene.sheet(PRIEST).damage.shock)
    assert shock == [2, 2, 2, 2, 2, 1]


def test_voiding_a_hit_undoes_its_blow_and_refunds_the_resistance(scene):
    scene.hurt(PRIEST, wounds=1, k_age=60)
    scene.act(20, 15, who=DUKE, target=PRIEST)
    scene.move(PRIEST, "resist")
    assert scene.sheet(PRIEST).knocked_out is False
    scene.void(0)
    damage = scene.sheet(PRIEST).damage
    assert (damage.wounds, damage.shock, damage.has_k, damage.has_o) == (1, 0, True, False)
    assert scene.pools(PRIEST) == [10]


def test_time_in_a_private_scene_passes_for_the_whole_party_but_no_other(scene):
    for who, aside in ((SNIPER, True), (PRIEST, False)):
        scene.hurt(who, shock=5)
        scene.arrange(who, present=False, aside=aside)
    scene.move(GM, "minutes", minutes=2)
    assert [scene.sheet(who).damage.shock for who in (SNIPER, PRIEST)] == [3, 5]


def test_one_partys_time_does_not_wake_an_npc_in_anothers_scene(scene):
    def elsewhere(minutes):
        ours, scene.table = scene.table.party, scene.table.with_party(Party())
        scene.move(GM, "minutes", minutes=minutes)
        scene.table = scene.table.with_party(ours)

    scene.move(GM, "introduce", about=DUKE)
    scene.hurt(DUKE, shock=12)
    elsewhere(5)
    assert scene.sheet(DUKE).damage.shock == 12
    scene.move(GM, "minutes", minutes=1)
    scene.move(GM, "dismiss", about=DUKE)
    elsewhere(5)
    assert scene.sheet(DUKE).damage.shock == 6
