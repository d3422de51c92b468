"""A rule holds however it is reached, and no answer on a form is ignored in silence."""

import pytest

from games import fields, moves
from games.torg import GAME
from games.torg.settings import Settings
from games.torg.sheet import Weapon
from tests.games.torg.chase import PASS, Chase
from tests.games.torg.scene import DUKE, GM, PRIEST, RIFLE, SNIPER, THUG, refused


def read_sheet(sheet, settings=None, **values):
    layout = GAME.sheet_fields(sheet, npc=True)
    answers = fields.read(layout, fields.filled(layout, values))
    return GAME.read_sheet_under(settings or Settings(), sheet, answers)


def retire(scene, who):
    scene.arrange(who, present=False)
    scene.keep(moves.settle(scene.table))


@pytest.mark.parametrize("card", ["Action", "Hero", "Second Chance"])
def test_a_card_pooled_after_the_die_is_not_played_on_that_roll(scene, card):
    scene.hold(SNIPER, card)
    scene.round()
    scene.roll(2, difficulty=12)
    scene.move(SNIPER, "pool")
    assert "card" not in scene.offered(SNIPER)
    scene.move(SNIPER, "stand")
    assert "card" not in scene.offered(SNIPER)
    scene.round()
    assert "card" not in scene.offered(SNIPER)
    scene.move(GM, "end_rounds")
    assert ("card" in scene.offered(SNIPER)) == (card == "Second Chance")


def test_nor_on_anothers_roll_or_its_blow_but_on_the_next(scene):
    scene.hold(SNIPER, "Opponent Fails")
    scene.round()
    scene.move(SNIPER, "act")
    scene.roll(15, who=DUKE, target=PRIEST)
    scene.move(SNIPER, "pool")
    assert "card" not in scene.offered(SNIPER)
    scene.move(DUKE, "stand")
    assert "take" in scene.offered(PRIEST) and "foil" not in scene.offered(SNIPER)
    scene.roll(15, who=DUKE, target=PRIEST)
    assert "card" in scene.offered(SNIPER)


def test_a_players_own_modifier_waits_for_the_gms_ruling(scene):
    scene.move(GM, "introduce", about=DUKE)
    scene.move(SNIPER, "test", target=DUKE, modifier=20, faces=[11])
    scene.move(SNIPER, "stand")
    assert (scene.waiting(), "succeeds" in scene.seen_by(gm=True)) == ({GM}, False)
    assert scene.procedure.default(scene.table) == ""
    scene.void(0)
    scene.move(SNIPER, "roll", faces=[11])
    scene.move(SNIPER, "stand")
    scene.move(GM, "rule", modifier=2)
    assert "Modifier: +2 (was +20)." in scene.said()
    assert "Total 16, difficulty 18: fails by 2" in scene.seen_by(gm=True)


def test_a_plain_attack_is_judged_at_once_but_not_a_punch_with_a_rifles_damage(scene):
    scene.move(GM, "introduce", about=THUG)
    for skill, ruled in (("fire combat", False), ("unarmed combat", True)):
        scene.move(SNIPER, "test", skill=skill, target=THUG, weapon="Rifle", faces=[11])
        scene.move(SNIPER, "stand")
        assert ("rule" in scene.offered(GM)) == ruled


def test_a_taunt_deals_no_rifles_damage_and_says_so(scene):
    scene.move(GM, "introduce", about=THUG)
    taunt = {"skill": "taunt", "target": THUG, "weapon": "Rifle"}
    assert "no damage with taunt" in str(scene.preview(SNIPER, "test", **taunt))
    scene.move(SNIPER, "test", faces=[19], **taunt)
    scene.move(SNIPER, "stand")
    assert "succeeds" in scene.said() and "no damage with taunt" in scene.said()
    assert not scene.table.procedures
    scene.call(skill="taunt", target=THUG)
    assert not scene.offer(SNIPER, "roll").fields


def test_a_weapon_made_for_a_skill_still_serves_it(scene):
    scene.edit(SNIPER, weapons=(RIFLE, Weapon(name="Wrath", damage=20, skill="faith")))
    scene.act(11, skill="faith", target=THUG, difficulty=5)
    assert "Damage 20 + 0 bonus" in scene.seen_by(gm=True)


@pytest.mark.parametrize("invite", [False, True])
def test_an_attack_waits_for_the_rest_of_its_targets_defence(scene, invite):
    scene.arrange(DUKE, orders=frozenset({"never_counter"}))
    scene.call(DUKE, target=PRIEST, invite=invite)
    scene.move(PRIEST, "defend", faces=[11])
    scene.move(DUKE, "roll", faces=[11])
    scene.move(DUKE, "stand")
    assert (scene.waiting(), "succeeds" in scene.said()) == ({PRIEST}, False)
    scene.move(PRIEST, "spend", faces=[8])
    assert "Total 17, difficulty 18: fails by 1" in scene.seen_by(gm=True)


@pytest.mark.parametrize(("by", "key"), [(PRIEST, "defence_stand"), (GM, "judge")])
def test_the_wait_for_a_defence_can_be_ended_from_the_attacks_card(scene, by, key):
    scene.call(DUKE, target=PRIEST)
    scene.move(PRIEST, "defend", faces=[11])
    scene.move(DUKE, "roll", faces=[11])
    scene.move(DUKE, "stand")
    scene.move(by, key)
    assert "Total 17, difficulty 13: succeeds" in scene.seen_by(gm=True)


def test_an_attack_waits_for_a_defence_that_the_gm_has_called_and_that_is_not_yet_rolled(scene):
    scene.call(PRIEST, "dodge", defending=True)
    scene.act(11, who=DUKE, target=PRIEST)
    scene.move(PRIEST, "roll", faces=[19])
    scene.move(PRIEST, "stand")
    assert "Total 17, difficulty 18: fails by 1" in scene.seen_by(gm=True)


def test_amending_the_stakes_does_not_end_the_wait_for_a_defence(scene):
    scene.call(DUKE, target=PRIEST, invite=True)
    scene.move(GM, "amend", stakes="His hat")
    assert scene.waiting() == {PRIEST}


def test_a_card_earned_by_a_defence_goes_if_the_attack_then_succeeds(scene):
    scene.hold(SNIPER, "Second Chance", zone="pools")  # so that the miss stays open
    scene.round(approved="defend")
    scene.move(PRIEST, "defend", skill="dodge", faces=[15])
    scene.move(PRIEST, "stand")
    scene.act(9, target=PRIEST)
    assert scene.table.party.owed == {PRIEST: 1}
    scene.move(GM, "amend", modifier=3)
    assert scene.table.party.owed == {}


def test_a_copy_is_unhurt_and_in_no_scene(scene):
    fresh = scene.sheet(DUKE)
    scene.act(19, target=DUKE, damage=40)
    scene.move(DUKE, "resist")
    assert scene.sheet(DUKE).damage.wounds
    assert GAME.copied(scene.sheet(DUKE)) == fresh


def test_an_ord_made_a_stormer_gets_the_allowance_unless_a_number_is_given():
    thug, rules = GAME.quick_npc(9), Settings(allowance=6)
    assert read_sheet(thug, rules, kind="stormer").possibilities == 6
    assert read_sheet(thug, rules, kind="stormer", possibilities=2).possibilities == 2
    assert read_sheet(thug.but(stormer=True), rules).possibilities == 0


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"damage": 15}, "needs a target"),
        ({"defence": "dodge"}, "needs a target"),
        ({"invite": True}, "needs a target"),
        ({"invite": True, "target": PRIEST, "skill": "climbing"}, "Nothing usually defends"),
        ({"invite": True, "target": PRIEST, "difficulty": 12}, "nothing to change"),
        ({"invite": True, "target": PRIEST, "unaware": [PRIEST]}, "unaware"),
        ({"defending": True, "difficulty": 12}, "has no difficulty"),
        ({"defending": True, "target": PRIEST, "damage": 12}, "is for an attack"),
    ],
)
def test_a_call_refuses_an_answer_that_would_do_nothing(scene, values, words):
    with refused(words):
        scene.call(**values)


@pytest.mark.parametrize(
    "values", [{"target": DUKE}, {"who": PRIEST}, {"modifier": 2}, {"up": True}]
)
def test_a_twists_next_action_is_not_dropped_for_want_of_a_skill(scene, values):
    scene.act(2, difficulty=12)
    with refused("Name the skill"):
        scene.move(GM, "twist", twist="The floor goes", **values)


def test_a_cleared_number_is_asked_for_again(scene):
    scene.move(GM, "damage", about=PRIEST, wounds=2, shock=None)
    for by, key in ((GM, "amend"), (PRIEST, "resist")):
        with refused("Wounds must be"):
            scene.move(by, key, wounds=None)
    with refused("how many copies"):
        scene.move(GM, "edit_deck", new_name="Omen", new_count=None)
    with refused("Name the new kind"):
        scene.move(GM, "edit_deck", count_0=3, new_count=4)


@pytest.mark.parametrize("values", [{"skill_0_adds": 3}, {"weapon_0_damage": 15}])
def test_a_new_row_of_a_sheet_needs_its_name(values):
    with refused("Name this"):
        read_sheet(GAME.quick_npc(9), **values)


def test_what_hurt_an_npc_out_of_the_scene_is_told_to_the_gm_alone(scene):
    scene.move(GM, "damage", about=THUG, source="A trap", shock=2)
    assert "A trap" in scene.seen_by(gm=True) and "A trap" not in scene.seen_by(SNIPER)


def test_the_moves_that_draw_cards_say_that_they_cannot_be_undone(scene):
    scene.move(GM, "award_card", about=SNIPER)
    for by, key in ((GM, "end_scene"), (GM, "round"), (GM, "deal"), (SNIPER, "draw")):
        assert "cannot be undone" in scene.offer(by, key).hint


@pytest.mark.parametrize("invite", [False, True])
def test_an_attack_on_someone_who_has_left_goes_back_to_the_gm(scene, invite):
    scene.call(target=PRIEST, invite=invite)
    retire(scene, PRIEST)
    assert scene.waiting() == {GM}
    with refused("Priest is no longer in this scene"):
        scene.move(SNIPER, "roll")
    scene.move(GM, "amend", target=THUG)
    assert scene.waiting() == {SNIPER}


def test_a_trade_ends_when_whoever_offered_it_has_left(scene):
    scene.hold(SNIPER, "Hero")
    scene.move(SNIPER, "trade", cards=["Hero"])
    retire(scene, SNIPER)
    assert not scene.table.procedures


def test_a_step_is_judged_again_when_the_gm_amends_it_and_its_setback_goes():
    scene = Chase()
    scene.start()
    scene.step()
    scene.show("setback")
    scene.table = scene.table.with_settings(scene.table.settings.but(drama_deck=True))
    scene.hold(SNIPER, "Second Chance", zone="pools")  # which keeps the failure open
    scene.roll_step(9)
    scene.lapse()
    assert scene.at() == "on step A"
    scene.move(GM, "amend", difficulty=9)
    assert scene.said().count("The track is worked out again. The heroes: on step B.") == 1


def test_haste_buys_a_second_step_and_a_kept_card_keeps_its_letters():
    scene = Chase()
    scene.start(heroes=SNIPER)
    scene.show("ABC")
    scene.table = scene.table.with_settings(scene.table.settings.but(drama_deck=True))
    scene.hold(SNIPER, "Haste", "Seize Initiative", zone="pools")
    scene.roll_step(PASS)
    scene.move(SNIPER, "play_haste")
    scene.roll_step(PASS)
    scene.move(SNIPER, "play_seize_initiative", choice="keep")
    scene.move(GM, "round")
    scene.roll_step(PASS)
    with refused("does not show step D"):
        scene.roll_step(PASS)


def test_an_action_with_a_steps_skill_is_no_step():
    scene = Chase()
    scene.start()
    scene.act(PASS, skill="running", difficulty=10)
    assert scene.at() == "on step A"
