import json
import random
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.dice import Sum, odds, parse, score, score_faces, torg_bonus
from games.dice.sum_odds import MAX_WORK, work
from games.refusal import Refusal

CASES = json.loads((Path(__file__).parents[2] / "cases/notation.json").read_text("utf-8"))
PIECES = (
    "0|1|2|6|10|20|100|9999|d|D|dF|d%|!|kh|kl|k|+|-|−|s|Ob|obstacle|dn|torg|#|.|>=|²| |\u00a0|\n|"
    "ro|ro1|dl|dh1|cs>=|cs<=2|*|×|x|r|adv|dis|dc|dc7|under|２|(|{|"
    "deeper|ofcourse|reroll6|poss|up|hero|ord|unskilled|stymied|defense|floor10|5D|2d6|torg 9"
)


@pytest.mark.parametrize("case", CASES["scored"], ids=lambda case: case["why"])
def test_faces_are_scored_by_the_rules(case):
    roll = score_faces(parse(case["notation"]), case["faces"])
    assert (roll.notation, roll.result) == (case["notation"], case["result"])
    assert [die.face for die in roll.dice] == case["faces"]


@pytest.mark.parametrize(
    ("typed", "canonical"),
    [(case["typed"], case["notation"]) for case in CASES["typed"]]
    + [
        ("torg14dn18poss", "torg 14 dn18 poss"),
        ("torg 14+3 - 2", "torg 14 +3 -2"),
        ("5dob3deeper", "5D Ob3 deeper"),
        ("Ob 3 5D", "Ob3 5D"),
        ("4D ob2 of course re-roll 6’s.", "4D Ob2 ofcourse reroll6"),
        ("\ufeff4 D 6 KH 3\r\n", "4d6kh3"),
        ("df + 01", "1dF+1"),
        ("2d6. # Run.", "2d6"),
    ],
)
def test_notation_is_read_as_people_type_it(typed, canonical):
    assert parse(typed).canonical == canonical


def test_a_label_keeps_its_case_and_dashes():
    assert parse("d20 #  Zoë – try #2. ").label == "Zoë – try #2."
    assert parse("d20").label == ""


@pytest.mark.parametrize("text", CASES["refused"])
def test_anything_else_is_refused(text):
    with pytest.raises(Refusal):
        parse(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2d20k1", "kh1"),
        ("5d6>=4", "5D Ob3"),
        ("4d6!kh3", "not both"),
        ("4dF!", "explode"),
        ("4d6kh", "how many dice to keep"),
        ("2d6kh3", "keep 3 of 2"),
        ("2d6kh0", "keep 0 of 2"),
        ("5", "no dice"),
        ("0d6", "at least one die"),
        ("1 0d6", "between"),
        ("2d6 3", "between"),
        ("-1d4", "between"),
        ("2d6²", "²"),
        ("1d20 plead", "after a #"),
        ("5D 3D", "one pool"),
        ("5D reroll66", "reroll66"),
        ("5D deeper deeper", "once"),
        ("5d6 Ob3", "Torchbearer pool"),
        ("60d6+41d4", "100 dice"),
        ("99D +2D", "100 dice"),
        ("1d6+10000", "9999"),
        ("torg 9 ord ord", "once"),
        ("torg 9 dn8 dn9", "one difficulty"),
        ("torg 9" + " hero" * 6, "5 times"),
        ("1d6" + "+1" * 100, "200 characters"),
        ("5D" + "+1s" * 60, "200 characters"),
    ],
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        parse(text)


@pytest.mark.parametrize("case", CASES["refused_faces"], ids=str)
def test_faces_that_do_not_fit_are_refused(case):
    with pytest.raises(Refusal):
        score_faces(parse(case["notation"]), case["faces"])


@pytest.mark.parametrize("text", ["2d6!+1d4", "3D reroll6", "torg 9 poss"])
def test_a_roll_stops_at_300_dice(text):
    assert len(score(parse(text), lambda sides: sides).dice) == 300


def test_the_bonus_chart():
    tops = {1: -12, 2: -10, 4: -8, 6: -5, 8: -2, 10: -1, 12: 0, 14: 1, 15: 2, 16: 3, 17: 4}
    tops |= {18: 5, 19: 6, 20: 7, 25: 8, 30: 9, 35: 10, 40: 11}
    for total in range(1, 41):
        assert torg_bonus(total) == tops[min(top for top in tops if top >= total)]


@pytest.mark.parametrize(
    ("text", "faces", "working"),
    [
        ("4D Ob4", [4, 5, 6, 1], "3 successes against Ob 4: failed by 1"),
        ("3D +2s -1s Ob2", [4, 5, 6], "3 successes - 1s + 2s = 4 against Ob 2: passed by 2"),
        ("1D +1s", [4], "1 success"),
        ("4d6kh3-1", [1, 6, 3, 5], "6 + 3 + 5 - 1 = 13"),
        (
            "torg 14 dn18 poss",
            [6, 12],
            "die 6 + 12 = 18, bonus +5; 14 + 5 = 19 against 18: passed by 1",
        ),
    ],
)
def test_a_roll_shows_its_working(text, faces, working):
    assert score_faces(parse(text), faces).working == working


def test_each_die_says_what_became_of_it():
    def marks(text, faces):
        return [" ".join([*sorted(d.marks), d.step]) for d in score_faces(parse(text), faces).dice]

    assert marks("2D deeper reroll6", [1, 2, 6, 3]) == [
        "rerolled wyrm ",
        "wyrm ",
        "added exploded success deeper",
        "added wyrm reroll6",
    ]
    assert marks("2d20kl1+1dF", [9, 3, 1]) == ["dropped ", "", "fudge "]
    assert marks("torg 9 floor10 poss", [10, 2, 3]) == ["exploded ", "added ", "added floored poss"]


def test_the_words_say_what_will_be_rolled():
    assert parse("4d6kh3-1").words() == "the highest three of four 6-sided dice, minus 1"
    assert parse("d20 adv").words() == "the highest of two 20-sided dice"
    assert parse("1d6kh1+21d4").words() == "one 6-sided die, plus twenty-one 4-sided dice"
    assert parse("5D -1D Ob3 reroll6").words() == (
        "4 dice against Ob 3, succeeding on 4, 5 or 6; each 6 adds a die"
    )
    assert parse("torg 9 dn12 ord").words() == (
        "a d20 for a bonus to 9 against difficulty 12; each 10 rolls again"
    )


def test_a_follow_up_adds_steps_and_nothing_else():
    parent = parse("torg 9 dn12 up")
    assert parse("torg 9 dn12 up poss hero").follows(parent)
    for other in ("torg 9 dn12 up", "torg 9 dn12 up +5 poss", "torg 9 dn11 up poss"):
        assert not parse(other).follows(parent)


@settings(max_examples=1000)
@given(
    st.text() | st.lists(st.sampled_from(PIECES.split("|")), max_size=6).map("".join), st.integers()
)
def test_any_text_gives_a_result_or_a_refusal(text, seed):
    try:
        notation = parse(text)
    except Refusal as refusal:
        assert refusal.message.endswith(".")
        return
    rng = random.Random(seed)
    roll = score(notation, lambda sides: rng.randint(1, sides))
    assert notation.words()
    assert parse(notation.canonical) == notation
    assert score_faces(notation, [die.face for die in roll.dice]) == roll
    if roll.result.get("outcome") and not (isinstance(notation, Sum) and work(notation) > MAX_WORK):
        assert 0 <= odds(notation) <= 1
