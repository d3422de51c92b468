import pytest

from games.core import Onlooker
from games.torg import chart
from games.torg.settings import BY_THE_BOOK
from tests.games.torg.scene import DUKE, GM, PRIEST, SNIPER, THUG, Scene, dexterous, refused

PRINTED = {1: -12, 2: -10, 4: -8, 6: -5, 8: -2, 10: -1, 12: 0, 14: 1, 15: 2, 16: 3, 17: 4}
PRINTED |= {18: 5, 19: 6, 20: 7} | {25 + 5 * band: 8 + band for band in range(36)}


def test_the_chart_gives_the_printed_bonus_for_every_total_to_200():
    for total in range(1, 201):
        bonus = PRINTED[min(top for top in PRINTED if top >= total)]
        (column,) = [column for column in chart.around(total) if column.here]
        assert int(column.bonus.replace("−", "-")) == bonus
        ends = [int(end) for end in column.totals.split("–")]
        assert ends[0] <= total <= ends[-1]


@pytest.mark.parametrize(
    ("level", "margins"),
    [
        ("failure", [-1]),
        ("minimal", [0]),
        ("average", [1, 2]),
        ("good", [3, 6]),
        ("superior", [7, 11]),
        ("spectacular", [12, 40]),
    ],
)
def test_points_over_the_difficulty_give_the_level_of_success(level, margins):
    assert {chart.success_level(margin) for margin in margins} == {level}


def test_an_ordinary_action_takes_its_value_from_the_sheet_and_equalling_succeeds(scene):
    scene.call(difficulty=14, stakes="The lock holds")
    assert scene.waiting() == {SNIPER}
    scene.move(SNIPER, "roll", faces=[11])
    assert scene.notation() == "torg 14 dn14"
    assert scene.entries[0].workings == ["Dexterity 10 + fire combat 4 = 14"]
    scene.move(SNIPER, "stand")
    assert "Total 14, difficulty 14: succeeds (minimal)" in scene.said()
    assert not scene.waiting()


def test_the_card_shows_each_die_of_a_chain_and_its_place_on_the_chart(scene):
    scene.roll(10, 20, 3, difficulty=12, modifier=-2)
    card = scene.card(PRIEST)
    assert card.rolled.faces == (10, 20, 3)
    assert [column.totals for column in card.chart if column.here] == ["31–35"]
    assert (card.die_total, card.bonus, card.total) == (33, "+10", 22)


def test_the_preview_gives_exact_odds_with_and_without_a_possibility(scene):
    scene.call(difficulty=21)  # needs 20: a 20, or a 10 and then 10 or more
    preview = scene.preview(SNIPER, "roll")
    assert preview.lines[0] == "Dexterity 10 + fire combat 4 = 14"
    (_, plain), (_, helped) = preview.odds
    assert plain == pytest.approx(1 / 20 + 11 / 400)
    assert helped > 0.5
    scene.move(SNIPER, "roll", faces=[15])  # now any die but 1 to 4 will do
    assert scene.preview(SNIPER, "spend").odds[0][1] == pytest.approx(16 / 20)


def test_a_player_rolls_at_once_and_the_gm_rules_afterwards(scene):
    odds = dict(scene.preview(SNIPER, "test", skill="climbing").odds)
    assert odds["to reach 10"] == pytest.approx(11 / 20)  # 11 or more, or a 10 and any die
    scene.move(SNIPER, "test", skill="climbing", faces=[15])
    assert scene.notation() == "torg 10"
    scene.move(SNIPER, "stand")
    assert scene.waiting() == {GM}
    scene.move(GM, "rule", difficulty=9)
    assert "Total 12, difficulty 9: succeeds (good)" in scene.said()


def test_a_player_can_ask_for_the_difficulty_first_or_withdraw(scene):
    scene.move(SNIPER, "test", skill="Mind", when="later")
    assert scene.waiting() == {GM}
    assert "cancel" in scene.offered(SNIPER)
    scene.move(GM, "rule", difficulty=11)
    scene.move(SNIPER, "roll", faces=[2])
    assert scene.notation() == "torg 10 dn11"


def test_the_first_volunteer_takes_the_action(scene):
    scene.call(who=None, skill="  DODGE ", difficulty=10)
    assert scene.waiting() == {SNIPER, PRIEST}
    scene.move(PRIEST, "roll", faces=[3])
    assert scene.notation() == "torg 12 dn10"
    assert "roll" not in scene.offered(SNIPER)


def test_a_custom_skill_falls_back_on_its_attribute_and_an_unknown_one_is_refused(scene):
    scene.edit(PRIEST, skills=(dexterous("Yo-yo", 5),))
    scene.roll(3, skill="yo–yo", difficulty=10)
    assert scene.entries[0].workings == ["Dexterity 10 (unskilled)"]
    with refused("“dogde” is not a usual skill"):
        scene.call(skill="dogde")


def test_the_gm_amends_reassigns_and_cancels_in_the_open(scene):
    scene.call(difficulty=12)
    scene.move(GM, "amend", who=PRIEST, difficulty=8, value=16)
    assert "Difficulty: 8 (was 12). Skill value: 16." in scene.said()
    assert scene.waiting() == {PRIEST}
    scene.move(PRIEST, "roll", faces=[1])
    assert scene.notation() == "torg 16 dn8"
    scene.move(PRIEST, "spend", faces=[1])
    scene.move(GM, "cancel")
    assert scene.pools(PRIEST) == [10]
    assert not scene.table.procedures


def test_an_override_after_a_failure_judges_it_again(scene):
    scene.act(11, difficulty=15)
    scene.move(GM, "amend", modifier=1)
    assert scene.finished[1].outcome == "success"
    assert len(scene.entries) == 1


def test_a_twist_can_open_the_next_action(scene):
    scene.act(1, difficulty=12)
    with refused("Say what the twist is"):
        scene.move(GM, "twist", narrated=False)
    scene.move(GM, "twist", twist="The roof gives way", skill="acrobatics", difficulty=9)
    assert "A twist: The roof gives way" in scene.said()
    assert scene.procedure.title(scene.table) == "Sniper’s acrobatics"


def test_deadlines_stand_and_let_a_failure_be_but_never_roll(scene):
    scene.call(difficulty=12)
    assert scene.procedure.default(scene.table) == ""
    scene.move(SNIPER, "roll", faces=[1])
    scene.lapse()
    scene.lapse()
    assert scene.finished[1].outcome == "failure"
    assert scene.pools(SNIPER) == [10]


def test_someone_away_is_not_waited_for_to_spend(scene):
    scene.arrange(SNIPER, away=True)
    scene.roll(15, difficulty=12)
    assert scene.finished[1].outcome == "success"


def test_up_adds_a_die_and_stymied_loses_the_first_roll_again(scene):
    scene.roll(4, 7, difficulty=12, up=True)
    assert scene.card().die_total == 11
    scene.roll(20, difficulty=12, stymied=True)
    scene.move(SNIPER, "spend", faces=[10, 1])
    assert scene.finished[2].die == 31


def test_an_attack_is_against_the_targets_defence_skill(scene):
    scene.roll(5, target=PRIEST)
    assert scene.notation() == "torg 14 dn12"


def test_an_active_defence_is_at_least_one_better_and_lasts_a_round(scene):
    scene.round()
    scene.move(PRIEST, "defend", skill="dodge", faces=[1])
    assert scene.table.party.defences[PRIEST].total == 13
    assert scene.card().bonus == "+1 (the least for an active defence)"
    scene.move(PRIEST, "spend", faces=[17])
    with refused("already has an active defence"):
        scene.move(PRIEST, "defend")
    scene.call(DUKE, target=PRIEST)
    assert scene.card().details["Difficulty"] == "17 (active dodge)"
    attack = scene.procedure
    scene.round()
    assert attack.card(scene.table, Onlooker()).details["Difficulty"] == "12 (passive dodge)"


def test_the_gm_can_wait_for_a_defence_which_is_passive_by_default(scene):
    scene.call(DUKE, target=PRIEST, invite=True)
    assert scene.waiting() == {PRIEST}
    scene.lapse()
    assert scene.waiting() == {DUKE}
    scene.move(GM, "amend", invite=True)
    scene.move(PRIEST, "defend", faces=[19])
    scene.move(PRIEST, "stand")
    scene.move(DUKE, "roll", faces=[11])
    assert scene.procedure.margin == -1


def test_by_default_ords_and_the_unskilled_roll_again_on_20(scene):
    scene.edit(SNIPER, stormer=False)
    scene.roll(20, 1, skill="find", difficulty=5)
    assert scene.finished[1].die == 21


@pytest.mark.parametrize(
    ("stormer", "skill", "faces"),
    [
        (True, "fire combat", [10, 20, 1]),
        (True, "find", [10, 20]),
        (False, "fire combat", [10, 20]),
        (False, "find", [10]),
    ],
)
def test_by_the_book_ords_and_the_unskilled_roll_again_less(stormer, skill, faces):
    scene = Scene(**BY_THE_BOOK)
    scene.edit(SNIPER, stormer=stormer)
    scene.roll(*faces, skill=skill)
    assert scene.procedure.die == sum(faces)


def test_a_change_of_rules_or_sheet_leaves_a_roll_as_it_was_made(scene):
    scene.roll(6, difficulty=12)
    scene.move(GM, "preset", preset="book")
    scene.edit(SNIPER, skills=())
    scene.move(SNIPER, "spend", faces=[2])
    assert (scene.finished[1].die, scene.finished[1].total) == (8, 12)
    scene.roll(6, difficulty=5)
    scene.move(SNIPER, "spend", faces=[2])
    assert scene.finished[2].die == 16


def test_the_presets_and_each_line_are_announced(scene):
    scene.move(GM, "preset", preset="book")
    rules = scene.table.settings
    assert (rules.resisted, rules.peril, rules.death, rules.o_minutes) == (3, 3, 4, 1)
    scene.move(GM, "settings", resisted=5)
    assert "Effects that a possibility resists: 5 (was 3)." in scene.said()
    with refused("Peril cannot need more"):
        scene.move(GM, "settings", peril=9)
    scene.move(GM, "preset", preset="default")
    assert scene.table.settings == Scene().table.settings


def test_an_action_that_its_actor_cannot_take_waits_for_the_gm(scene):
    scene.hurt(THUG, shock=9)
    scene.call(THUG, difficulty=9)
    assert scene.waiting() == {GM}
    with refused("Thug is knocked out"):
        scene.move(THUG, "roll")


def test_someone_who_has_left_play_is_not_awaited_and_cannot_roll(scene):
    scene.call(difficulty=9)
    scene.arrange(SNIPER, present=False)
    assert scene.waiting() == {GM}
    with refused("not in this scene"):
        scene.move(SNIPER, "roll", faces=[12])
