import pytest

from games.fields import Values
from games.torchbearer import GAME
from tests.games.torchbearer.delve import ADA, BO, GM, dice, refused


@pytest.mark.parametrize(("trait", "times"), [("Bold", 1), ("Sly", 2)])
def test_a_trait_helps_as_often_as_its_level_each_session(t, trait, times):
    for _ in range(times):
        t.play_test("Scout", 1, dice(4, 4), trait=f"for:{trait}")
    t.call()
    with refused("already helped"):
        t.move(ADA, "roll", trait=f"for:{trait}")
    t.close_session()
    assert t.pool(trait=f"for:{trait}") == "4D"


def test_a_level_3_trait_adds_a_success_to_every_pass_and_no_failure(t):
    for _ in range(3):
        t.play_test("Will", 2, dice(2, 4), trait="for:Keen")
    t.play_test("Will", 2, dice(1, 4), trait="for:Keen")
    assert (t.said().count("passes by 1"), t.said().count("fails by 1")) == (3, 1)


def test_a_trait_takes_narration(t):
    t.call()
    with refused("narration"):
        t.move(ADA, "roll", trait="for:Bold", narrated=False)


def test_a_trait_works_against_you_once_a_session_counted_apart(t):
    t.play_test("Scout", 1, dice(2, 2), trait="against:Bold")
    assert t.sheet(ADA).checks == 1
    t.call()
    with refused("already been used against"):
        t.move(ADA, "roll", trait="against:Bold")
    assert t.pool(trait="for:Bold") == "4D"
    t.close_session()
    assert t.pool(trait="against:Bold") == "2D"


@pytest.mark.parametrize("phase", ["camp", "town"])
def test_no_trait_works_against_you_in_camp_or_town(t, phase):
    t.move(GM, phase)
    with refused("camp or town"):
        t.move(ADA, "test", skill="Scout", trait="against:Bold")


def test_a_disallowed_trait_is_refunded_and_its_dice_voided(t):
    t.call()
    t.move(ADA, "roll", trait="for:Bold", faces=dice(4, 4))
    assert t.waiting() == {(GM, "accept")}
    t.move(GM, "disallow")
    assert (t.voided, t.marks("Scout")) == ([0], (3, 0, 0))
    assert t.sheet(ADA).trait("Bold").used_for == 0
    with refused("disallowed"):
        t.move(ADA, "roll", trait="for:Bold")


def test_a_trait_stands_once_the_gm_moves_on_or_the_deadline_comes(t):
    t.call()
    t.move(ADA, "roll", trait="for:Sly", faces=dice(4, 4))
    t.call()
    assert (len(t.table.procedures), t.turn) == (1, 2)
    t.move(ADA, "roll", trait="for:Sly", faces=dice(4, 4))
    t.lapse()
    assert (t.idle, t.turn) == (True, 3)


def test_a_refund_after_the_close_gives_no_extra_use(t):
    t.play_test("Scout", 1, dice(4, 4), trait="for:Bold")
    t.close_session()
    t.play_test("Scout", 1, dice(4, 4), trait="for:Bold")
    t.void(0)
    with refused("already helped"):
        t.move(ADA, "roll", trait="for:Bold")


def test_the_close_awards_points_and_keeps_conditions_and_checks(t):
    t.play_test("Scout", 1, dice(2, 2), trait="against:Bold")
    t.afflict(ADA, "Angry")
    t.close_session(fate_1=["belief", "goal"], persona_2=["mvp"])
    assert (t.sheet(ADA).fate, t.sheet(BO).persona) == (2, 1)
    assert (t.sheet(ADA).checks, t.conditions()) == (1, ["Angry"])


def test_the_closes_preview_lists_what_will_change(t):
    t.play_test("Scout", 1, dice(4, 4), trait="for:Bold")
    lines = GAME.closing(t.table).preview(Values({"persona_2": ("teamworker",)})).lines
    assert lines[:2] == ["Ada can use Bold again.", "Bo earns 1 persona: teamworker."]


def test_the_gm_awards_and_removes_checks_and_conditions(t):
    t.move(GM, "award-checks", about=BO, checks=2)
    with refused("from 1 to 2"):
        t.move(GM, "remove-checks", about=BO, checks=3)
    t.move(GM, "remove-checks", about=BO)
    t.afflict(BO, "Sick", "Angry")
    t.move(GM, "remove-condition", about=BO, condition="Sick")
    assert (t.sheet(BO).checks, t.conditions(BO)) == (1, ["Angry"])
