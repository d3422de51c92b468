"""Voiding a step's roll puts the track back as if it had never been made."""

import random

import pytest

from games.torg.drama.initiative import DILEMMAS
from games.torg.task import standing
from tests.games.replay import Recording, twin
from tests.games.torg.chase import FAIL, PASS, Chase
from tests.games.torg.scene import DUKE, GM, PRIEST, SNIPER


@pytest.fixture
def scene():
    return Chase()


def reroll(scene, face):
    scene.move(SNIPER, "roll", faces=[face])
    scene.stand()


@pytest.mark.parametrize(("face", "where"), [(PASS, "on step C"), (FAIL, "on step A")])
def test_a_later_step_counts_only_if_the_voided_one_is_made_again(scene, face, where):
    scene.start()
    first = scene.step()
    scene.step(who=PRIEST)
    scene.void(first)
    assert scene.said().endswith("The track is worked out again. The heroes: on step A.")
    assert "step" not in scene.offered(PRIEST)
    reroll(scene, face)
    assert scene.at() == where


def test_a_chase_that_was_won_goes_on(scene):
    scene.race(length=1)
    last = scene.step()
    scene.move(GM, "round")
    scene.void(last)
    assert scene.said().endswith("The chase is not over after all.")
    scene.move(GM, "cancel")
    scene.step(who=DUKE)
    assert scene.ending == "Duke wins"


def test_after_the_rounds_have_ended_only_the_new_roll_can_win_it(scene):
    scene.race(length=1)
    last = scene.step()
    scene.move(GM, "end_rounds")
    scene.void(last)
    assert (scene.at(), scene.ending) == ("on step A", "It ended with the rounds")
    reroll(scene, PASS)
    assert scene.ending == "Sniper wins"


def test_an_earlier_task_comes_back_once_the_later_one_is_over(scene):
    scene.start(title="First", length=1)
    won = scene.step()
    scene.start(title="Second")
    scene.void(won)
    assert scene.status().track.title == "Second"
    scene.move(GM, "end_task")
    assert standing.current(scene.table).title == "First"


def test_a_roll_that_missed_only_by_a_voided_complication_counts(scene):
    scene.start()
    bitten = scene.step(FAIL, line="complication")
    scene.step(11, PRIEST)
    assert scene.at() == "on step A, 1 complication"
    scene.void(bitten)
    assert scene.at() == "on step B"
    assert "the roll for step A counts as a success" in scene.said()


def test_a_new_start_falls_with_the_critical_problem_that_forced_it(scene):
    scene.start()
    scene.step()
    bitten = scene.step(FAIL, line="critical problem")
    scene.move(SNIPER, "step", skill="")
    scene.void(bitten)
    assert scene.at() == "on step B"


def test_a_dilemma_whose_action_is_cancelled_after_its_round_was_not_faced(scene):
    scene.start()
    held = scene.step(line="complication")
    scene.move(GM, "round")
    scene.void(held)
    assert scene.at() == "on step A"
    scene.move(GM, "cancel")
    assert scene.at() == "on step A, 1 complication"


def test_where_the_gm_has_since_put_a_side_stands(scene):
    scene.start()
    first = scene.step()
    scene.move(GM, "track", heroes_at=3)
    scene.void(first)
    assert scene.at() == "on step D"


def test_voiding_the_extra_die_leaves_the_step_to_be_judged_on_the_first(scene):
    scene.start()
    scene.roll_step(FAIL)
    scene.move(SNIPER, "spend", faces=[13])
    assert scene.at() == "on step B"
    scene.void(1)
    scene.stand()
    assert (scene.at(), scene.pools(SNIPER)) == ("on step A", [10])


def rolled_for(scene):
    done = (each for each in scene.finished.values() if each.kind == "action" and each.rolls)
    return {action.first_entry: action.terms.purpose for action in done}


@pytest.mark.parametrize("seed", range(4))
def test_a_void_comes_to_the_chase_played_without_that_roll(seed):
    """A void cannot turn a later roll to another step, so those must be for the same ones."""
    rng, scene = random.Random(seed), Chase()
    game = Recording(scene)
    scene.race()
    for _ in range(6):
        if scene.ending:
            break
        scene.show(rng.choice(["ABCD", "AB", "AC", "BD", *list(DILEMMAS)[:2]]))
        for who, by in ((SNIPER, SNIPER), (DUKE, GM)):
            if "step" in scene.offered(by):
                scene.roll_step(rng.choice([FAIL, 11, PASS]), who)
                scene.stand(who)
    scene.move(GM, "round")
    compared = 0
    for entry in rolled_for(scene):
        other, voided = game.without(entry).bench, twin(scene)
        voided.void(entry)
        voided.move(GM, "cancel")
        if rolled_for(other).items() <= rolled_for(scene).items():
            assert (voided.at(), voided.at("villains")) == (other.at(), other.at("villains"))
            assert voided.ending == other.ending
            compared += 1
    assert compared >= 2
