"""Each test as one line of the story, and the lines that are folded away under it."""

import random

import pytest

from games.core import Onlooker
from games.results import Role, role_by_wording
from tests.games.torchbearer.delve import ADA, BO, RAT, Delve, dice
from tests.games.torchbearer.test_conflict import act, fight
from tests.games.torg.scene import DUKE, GM, PRIEST, SNIPER, THUG, Scene


def in_plain_sight(bench):
    return [line.text for line in bench.lines if line.role is Role.NEWS]


def test_a_test_is_told_from_its_call_to_its_twist():
    t = Delve()
    t.call(ob=3)
    assert t.told() == ["Scout, Ob 3 — waiting for Ada"]
    t.move(ADA, "roll", faces=dice(2, 3))
    assert t.told() == ["Scout, Ob 3 — fails by 1"]
    t.move(GM, "twist", twist="The floor gives.")
    assert t.told() == ["Scout, Ob 3 — fails by 1; a twist"]
    assert in_plain_sight(t) == ["A twist for Ada: The floor gives.", "Turn 1 ends."]


def test_a_condition_is_told_from_a_twist():
    t = Delve()
    t.call(ob=3)
    t.move(ADA, "roll", faces=dice(0, 3))
    t.move(GM, "condition", condition="Angry")
    assert t.told() == ["Scout, Ob 3 — fails by 3; a condition"]


def test_a_hidden_ob_and_its_margin_are_told_only_to_the_gm():
    t = Delve()
    t.call(ob=1, hidden=True)
    t.move(ADA, "roll", faces=dice(3, 3))
    assert t.told() == ["Scout, hidden Ob — passes"]
    assert t.told(gm=True) == ["Scout, Ob 1 (hidden) — passes by 2"]


def test_a_voided_or_cancelled_test_keeps_no_verdict():
    t = Delve()
    t.play_test("Scout", 2, dice(3, 3))
    t.void(0)
    assert t.told() == ["Scout, Ob 2 — waiting for Ada"]
    t.move(GM, "cancel")
    assert t.told() == []


def test_a_result_names_its_helpers():
    t = Delve()
    t.call()
    t.move(BO, "help")
    t.move(ADA, "roll", faces=dice(0, 4))
    assert t.procedure.results(t.table, Onlooker())[0].aids == ("help from Bo",)


def test_a_versus_test_says_nothing_of_a_sealed_roll():
    told = []
    for hits in (0, 3):
        t = Delve()
        t.versus()
        t.move(RAT, "roll", faces=dice(hits, 3))
        told.append(t.told())
    waiting = ["Scout against Rat — waiting for Ada", "Scout against Ada — waiting for Ada"]
    assert told == [waiting, waiting]


def test_a_conflict_is_told_in_damage_and_never_against_ob_0():
    t = Delve()
    fight(t, ("Attack", "Defend", "Feint"), ("Attack", "Feint", "Attack"))
    act(t, dice(3, 3), dice(2, 3))
    assert t.told() == [
        "Disposition — starts at 6",
        "Attack — 3 damage, leaving 3",
        "Attack — 2 damage, leaving 4",
        "Feint against Defend — waiting for Ada",
    ]
    assert t.waiting() == {(ADA, "face")}


def test_an_attack_is_told_with_what_its_blow_did_but_no_hidden_number():
    scene = Scene(bluff=True)
    scene.act(19, target=THUG)
    attack = min(scene.finished)
    assert scene.told() == ["A blow to Thug — waiting for the GM"]
    scene.move(GM, "take")
    assert scene.told(attack) == ["Fire combat at Thug: 20 — hits; dead"]
    assert scene.told() == []
    assert scene.told(gm=True) == ["A blow to Thug — 4 wounds, a K, an O and 15 shock"]


def test_an_npcs_total_and_margin_are_told_only_to_the_gm():
    scene = Scene()
    scene.act(2, who=DUKE, target=PRIEST)
    assert scene.told() == ["Fire combat at Priest — misses"]
    assert scene.told(gm=True) == ["Fire combat at Priest: 7 — misses by 5"]


def test_an_action_is_told_with_its_level_of_success():
    scene = Scene()
    scene.roll(15, difficulty=12)
    assert scene.told() == ["Fire combat: 16 — waiting for Sniper"]
    scene.move(SNIPER, "stand")
    assert scene.told() == ["Fire combat: 16 — good success"]


@pytest.mark.parametrize("bench", [Delve, Scene])
def test_no_old_line_that_is_news_is_taken_for_a_step(bench):
    roles = set()
    for seed in range(4):
        t, rng = bench(), random.Random(seed)
        for _ in range(120):
            t.random_move(rng)
        for line in t.lines:
            guessed = role_by_wording(line.text, t.game.old_wordings)
            assert guessed in (line.role, Role.NEWS), line.text
            roles.add(guessed)
    assert roles >= {Role.NEWS, Role.STEP, Role.VERDICT, Role.OPENING}
