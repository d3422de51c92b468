"""The replayer, on which both games' tests of voiding rely."""

import random

import pytest

from tests.games.replay import Recording, differences
from tests.games.torchbearer import test_random_play as torchbearer
from tests.games.torchbearer.delve import ADA, GM, Delve, dice
from tests.games.torg.scene import Scene


def test_a_game_replayed_whole_comes_to_the_same_table():
    rng = random.Random(1)
    delve, scene = torchbearer.seated(rng), Scene()
    games = Recording(delve), Recording(scene)
    for _ in range(80):
        torchbearer.step(delve, rng)
        scene.random_move(rng)
    for game in games:
        again = game.without(None)
        assert game.bench.entries and (again.dropped, again.reshaped) == ([], [])
        assert again.bench.table == game.bench.table


@pytest.fixture
def game():
    t = Delve()
    game = Recording(t)
    t.call()
    t.move(ADA, "roll", faces=dice(0, 3))
    t.move(GM, "condition", condition="Injured")
    return game


def test_what_followed_from_the_missing_roll_is_dropped_and_the_rest_is_played(game):
    game.bench.turns(1)
    game.do(lambda t: t.edit(ADA, fate=2))
    other = game.without(0)
    assert [step.key for step in other.dropped] == ["condition"]
    assert differences(game.bench, other.bench, torchbearer.in_play) == {
        "Ada.conditions": (["Injured"], []),
        "Ada.ratings.Scout.fails": (1, 0),
        "party.turn": (3, 2),
    }


def test_a_later_roll_that_would_need_more_faces_is_dropped(game):
    game.bench.play_test("Fighter", 1, dice(2, 2))
    assert [step.key for step in game.without(0).dropped] == ["condition", "roll"]
