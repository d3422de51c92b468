"""An import takes whatever play stored, and no id or name that a page or a move would trip on."""

import random
import re
from contextlib import suppress
from copy import copy

import pytest
from pydantic import ValidationError

from games.refusal import Refusal
from games.torg.task.record import Lane, Step, Task
from tests.games import spoiling
from tests.games.custom import playing as custom
from tests.games.torg.scene import Scene

pytestmark = pytest.mark.one_database


def accepted(bench, where, kind, state):
    """A copy of the bench with that state, if an import would take it."""
    other = copy(bench)
    vars(other).update({name: copy(value) for name, value in vars(bench).items()})
    try:
        spoiling.check(bench, kind, state)
    except ValidationError:
        return None
    spoiling.put(other, where, kind.model_validate(state))
    try:
        spoiling.look(other)
    except Exception:
        return None
    return other


@pytest.mark.parametrize("game", spoiling.STEPS)
def test_play_is_accepted_and_a_spoilt_table_is_refused_or_plays_on(game):
    rng, tried, refused = random.Random(0), set(), 0
    for turn, bench in enumerate(spoiling.played(game, seed=0, moves=60)):
        if turn % 15 != 14:
            continue
        spoiling.look(bench)
        for where, piece in spoiling.pieces(bench).items():
            kind, state = type(piece), piece.model_dump(mode="json")
            spoiling.check(bench, kind, state)
            for path in spoiling.places(state) if where[0] in ("party", "shared") else ():
                shape = (kind, re.sub(r"\d+", "", repr(path[:4])))
                if shape in tried or path[0] == "recipe":
                    continue
                tried.add(shape)
                other = accepted(bench, where, kind, spoiling.spoilt(state, path))
                if other is None:
                    refused += 1
                    continue
                other.random_move(rng)
                for entry in other.entries[-2:]:
                    with suppress(Refusal):
                        other.void(entry.entry)
    assert 10 < refused < len(tried)


def test_a_spoilt_test_order_or_sheet_of_the_custom_game_is_refused_or_plays_on():
    """It keeps next to nothing in its party."""
    rng, tried, refused = random.Random(0), set(), 0
    bench = custom.seated(rng)
    for _ in range(40):
        custom.step(bench, rng)
        for where, piece in spoiling.pieces(bench).items():
            kind, state = type(piece), piece.model_dump(mode="json")
            spoiling.check(bench, kind, state)
            for path in spoiling.places(state):
                shape = (kind.__name__, re.sub(r"\d+", "", repr(path[:4])))
                if shape in tried or path[0] == "id":  # which an import compares with its row's
                    continue
                tried.add(shape)
                other = accepted(bench, where, kind, spoiling.spoilt(state, path))
                if other is None:
                    refused += 1
                    continue
                other.random_move(rng)
                for entry in other.entries[-1:]:
                    other.void(entry.entry)
    assert {kind for kind, _ in tried} >= {"Sheet", "OpenTest", "Turns"}
    assert 10 < refused < len(tried)


TASK = Task(
    number=1,
    title="The bomb",
    lanes=[Lane(side="heroes", steps=[Step(skill="science", attribute="Mind", difficulty=8)])],
    scene=1,
    began=0,
).model_dump(mode="json")
CALL = {"procedure": 1, "scene": 0, "beat": 0}


@pytest.mark.parametrize(
    "state",
    [
        {"round": {"initiative": {"heroes": "sleepy"}}},
        {"round": {"initiative": {"dilemma": "sleepy"}}},
        {"round": {"actions": {"99": 1}}},
        {"cast": {"3": [99]}},
        {"owed": {"99": 1}},
        {"earning": {"1": 99}},
        {"calls": {"1": {**CALL, "answers": {"who": ["Bob"]}}}},
        {"calls": {"1": {**CALL, "answers": {"difficulty": ["hard"]}}}},
        {"tasks": {"2": TASK}},
        {"tasks": {"1": {**TASK, "missed": [99]}}},
    ],
)
def test_an_unknown_name_in_a_torg_party_is_refused_though_a_stored_one_opens(state):
    scene = Scene()
    scene.game.party_type.model_validate(state)
    with pytest.raises(ValidationError):
        spoiling.check(scene, scene.game.party_type, state)
