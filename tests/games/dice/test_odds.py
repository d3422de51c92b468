import json
import random
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.dice import odds, parse, score, score_faces, successes
from games.refusal import Refusal

CASES = json.loads((Path(__file__).parents[2] / "cases/notation.json").read_text("utf-8"))
# Faces that the rules cannot tell apart are walked once, with their joint chance.
FACES = {6: {1: 1 / 2, 4: 1 / 3, 6: 1 / 6}, 20: dict.fromkeys(range(1, 21), 1 / 20)}


def enumerated(notation, faces=(), chance=1.0):
    """Walk every way that the dice can fall, until it is sure to pass or has run out."""
    wanted = []
    given = iter(faces)

    def draw(sides):
        face = next(given, 0)
        if not face:
            wanted.append(sides)
        return face or 1

    if score(notation, draw).result["outcome"] == "pass" and (not wanted or wanted[0] == 20):
        return chance  # in Torg more than a 1 never hurts
    if not wanted or chance < 1e-13:
        return 0.0
    return sum(
        enumerated(notation, (*faces, face), chance * each)
        for face, each in FACES[wanted[0]].items()
    )


def some_of(*words):
    return st.tuples(*(st.sampled_from(["", word]) for word in words)).map(list)


def assert_odds_agree(first, steps, taken, seed):
    rng = random.Random(seed)
    so_far = score(parse(" ".join(first + steps[:taken])), lambda sides: rng.randint(1, sides))
    notation = parse(" ".join(first + steps))
    for faces in ((), [die.face for die in so_far.dice]):
        assert odds(notation, faces) == pytest.approx(enumerated(notation, faces), abs=1e-10)


@pytest.mark.parametrize("case", CASES["odds"], ids=lambda case: case["notation"])
def test_known_odds(case):
    assert odds(parse(case["notation"])) == pytest.approx(case["pass"], abs=1e-12)


@settings(max_examples=60)
@given(
    st.integers(0, 2),
    st.integers(0, 4),
    some_of("+1s", "-1s"),
    some_of("deeper", "ofcourse", "reroll6"),
    st.integers(0, 3),
    st.integers(),
)
def test_a_pools_odds_agree_with_enumeration(size, ob, extras, steps, taken, seed):
    assert_odds_agree([f"{size}D Ob{ob}", *extras], steps, taken, seed)


@settings(max_examples=60)
@given(
    st.integers(0, 21),
    some_of("unskilled", "ord", "stymied", "defence", "floor10", "-1"),
    st.lists(st.sampled_from(["poss", "up", "hero"]), max_size=2, unique=True),
    st.integers(0, 2),
    st.integers(),
)
def test_an_actions_odds_agree_with_enumeration(difficulty, extras, steps, taken, seed):
    assert_odds_agree([f"torg 12 dn{difficulty}", *extras], steps, taken, seed)


def test_a_larger_pool_agrees_with_enumeration():
    assert_odds_agree(["6D Ob4"], ["deeper", "ofcourse"], 1, seed=1)


@pytest.mark.parametrize("text", ["0D", "1D reroll6", "7D -2s deeper", "100D ofcourse reroll6"])
def test_no_chance_goes_missing(text):
    assert sum(successes(parse(text)).values()) == pytest.approx(1, abs=1e-12)


def test_successes_are_counted_after_the_penalty_and_before_the_bonus():
    assert successes(parse("2D -1s +3s Ob1")) == {0: 0.75, 1: 0.25}


def test_what_is_certain_or_impossible_is_exactly_so():
    assert odds(parse("9D Ob0 reroll6")) == odds(parse("torg 20 dn8")) == 1
    assert odds(parse("3D Ob3 reroll6"), [4, 5, 1]) == odds(parse("torg 1 dn30 ord unskilled")) == 0


def test_the_limits_have_odds():
    assert odds(parse("torg 0 dn9999 stymied poss up" + " hero" * 5)) < 1e-12


@pytest.mark.parametrize("text", ["5D", "torg 14", "2d6"])
def test_odds_need_something_to_pass(text):
    with pytest.raises(Refusal, match="Ob or a difficulty"):
        odds(parse(text))


def test_faces_that_stop_within_a_step_are_refused():
    notation = parse("3D Ob2 ofcourse")
    assert score_faces(notation, [1, 1, 4, 2, 5]).result["outcome"] == "pass"
    with pytest.raises(Refusal, match="Too few"):
        odds(notation, [1, 1, 4, 2])
