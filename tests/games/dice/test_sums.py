import json
import random
import re
from collections import defaultdict
from dataclasses import replace
from math import comb, fsum
from pathlib import Path

import pytest

from games.dice import Term, odds, parse, score, score_faces, totals, written
from games.refusal import Refusal

CASES = json.loads((Path(__file__).parents[2] / "cases/notation-sums.json").read_text("utf-8"))


def test_faces_are_scored_by_the_rules():
    for case in CASES["scored"]:
        roll = score_faces(parse(case["notation"]), case["faces"])
        assert (roll.notation, roll.result) == (case["notation"], case["result"])


def test_sums_are_read_as_people_type_them():
    cases = {case["typed"]: case["notation"] for case in CASES["typed"]} | {
        "d20dis": "2d20kl1",
        "1d20+5dc15 Advantage.": "2d20kh1+5 dc15",
        "1d4+d20ro1 adv": "1d4+2d20ro1kh1",
        "4 D 6 ro 2 RO 1 dl 1 * 2": "4d6ro2ro1dl1*2",
        "４ｄ６ｃｓ≥５　ＤＣ２ ＃走る": "4d6cs>=5 dc2",
        "５Ｄ　Ｏｂ３": "5D Ob3",
        "+1D 5D Ob3": "+1D 5D Ob3",
        "+1d5dob3": "+1D 5D Ob3",
        "1d6-0+0": "1d6-0+0",
    }
    assert {typed: parse(typed).canonical for typed in cases} == cases


@pytest.mark.parametrize(
    "text", [*CASES["refused"], "4d6dl0", "4d6!dl1", "2d6ro1ro1", "4dFro1", "d20 adv dis", "5 dc3"]
)
def test_anything_else_is_refused(text):
    with pytest.raises(Refusal):
        parse(text)


@pytest.mark.parametrize(
    ("text", "instead"),
    [
        ("4d6d1", "4d6dl1"),
        ("4d6r1", "4d6ro1"),
        ("4d6k3", "4d6kh3"),
        ("3d6x10", "3d6*10"),
        ("6d10>=8", "6d10cs>=8"),
        ("6d10cs>7", "6d10cs>=8"),
        ("1d20+5>=15", "1d20+5 dc15"),
        ("d% <= 45", "1d100 under45"),
        ("2d6 vs 7", "2d6 dc7"),
        ("2d6 Ob7", "2d6 dc7"),
        ("2d6 adv", "3d6kh2"),
        ("4d6 drop lowest", "4d6dl1"),
        ("4d6kh3ro1", "4d6ro1kh3"),
        ("5D dc3", "5D Ob3"),
        ("torg 14 >= 18", "torg 14 dn18"),
    ],
)
def test_a_refusal_says_what_to_write_instead(text, instead):
    with pytest.raises(Refusal, match=re.escape(instead)):
        parse(text)
    assert parse(instead).canonical == instead


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("d20+5 adv vs 15", "d20+5 adv dc15"),
        ("d20+5 vs 15 dis", "d20+5 dis dc15"),
        ("d20+5 adv >= 15", "d20+5 adv dc15"),
        ("d20 adv Ob3", "d20 adv dc3"),
        ("d20 adv dc15 +5", "d20+5 adv dc15"),
        ("adv d20+5 dc15", "d20+5 adv dc15"),
        ("2d6+1 adv dc8", "3d6kh2+1 dc8"),
        ("1d4+4d6ro1k3+2 dc12", "1d4+4d6ro1kh3+2 dc12"),
        ("5d8d2-1 under9", "5d8dl2-1 under9"),
        ("5d8kh3r1+2", "5d8ro1kh3+2"),
        ("5d8+2kh3", "5d8kh3+2"),
        ("2d4!x10+5", "2d4!*10+5"),
        ("7d10!>7+1 dc3", "7d10!cs>=8+1 dc3"),
        ("7d10t8 dc2", "7d10cs>=8 dc2"),
        ("5d8-L+2", "5d8dl1+2"),
        ("5d8 keep the highest 2 dc9", "5d8kh2 dc9"),
        ("(2d6+6)*5 dc50", "2d6*5+30 dc50"),
        ("1d20-(1d4-1)", "1d20-1d4+1"),
        ("6#4d6dl1+1", "4d6dl1+1"),
    ],
)
@pytest.mark.parametrize("label", ["", " # axe"])
def test_a_correction_keeps_all_else_that_was_typed(text, meant, label):
    with pytest.raises(Refusal) as refused:
        parse(text + label)
    said = refused.value.message
    first = re.search(r"write (.+?)(?: to | or | in |, |\.$)", said)[1]
    assert parse(first) == parse(meant + label)
    assert "torg" not in said and "5D" not in said


def test_a_sum_that_cannot_be_mended_is_shown_only_sums():
    for text in ("4d6 banana", "(2d6+6)/2", "2d6+6*5", "4d6dl1k2", "roll 2d6"):
        with pytest.raises(Refusal) as refused:
            parse(text)
        assert not re.search("torg|Ob3|write", refused.value.message)


def test_the_working_shows_every_step():
    for text, faces, working in [
        ("3d6*10+5", [1, 2, 3], "(1 + 2 + 3) × 10 + 5 = 65"),
        ("9-1dF*2", [1], "9 - (-1) × 2 = 11"),
        ("3d10cs>=8 dc1", [8, 9, 1], "2 successes against 1: passed by 1"),
        ("1d20+5 dc15", [9], "9 + 5 = 14 against 15: failed by 1"),
        ("1d100 under45", [40], "40 against 45 or less: passed by 5"),
    ]:
        assert score_faces(parse(text), faces).working == working


def test_each_die_says_what_became_of_it():
    def marks(text, faces):
        return [" ".join(sorted(die.marks)) for die in score_faces(parse(text), faces).dice]

    assert marks("2d6ro1dl1", [1, 4, 1]) == ["rerolled", "", "added dropped"]
    assert marks("1d6!cs>=5", [6, 2]) == ["counted exploded", "added uncounted"]


def test_a_re_roll_stops_at_300_dice():
    faces = iter([2] * 297 + [1] * 3)
    assert score(parse("1d2!+2d6ro1"), lambda sides: next(faces)).result == {"total": 597}


def test_a_game_can_change_the_terms_and_write_them_again():
    dice, bonus = parse("2d6+1").terms
    changed = [replace(dice, count=3, keep=2), bonus, Term(1, -2)]
    assert written(changed, 7) == "3d6kh2+1-2 dc7"
    assert written([Term(-1, 1), dice], 4, under=True) == "0-1+2d6 under4"


def test_known_odds():
    for case in CASES["odds"]:
        assert odds(parse(case["notation"])) == pytest.approx(case["pass"], abs=1e-12)


def enumerated(notation):
    """Score every way that the dice can fall."""
    found, waiting = defaultdict(float), [((), 1.0)]
    while waiting:
        faces, chance = waiting.pop()
        given, wanted = iter(faces), []
        roll = score(notation, lambda sides, g=given, w=wanted: next(g, 0) or w.append(sides) or 1)
        if not wanted:
            found[roll.result["total"]] += chance
        elif chance > 1e-13:
            waiting += [((*faces, n + 1), chance / wanted[0]) for n in range(wanted[0])]
    return found


def some_term(rng, count):
    sides = rng.choice([2, 3, 4, "F"])
    choices = ["", f"k{rng.choice('hl')}{rng.randint(1, count)}"]
    if count > 1:
        choices += [f"d{rng.choice('hl')}{rng.randint(1, count - 1)}"]
    rerolls = ""
    if sides != "F":
        choices += [f"cs{rng.choice('<>')}={rng.randint(1, sides + 1)}"]
        rerolls = "".join(f"ro{n + 1}" for n in rng.sample(range(sides), rng.randint(0, 2)))
    return f"{count}d{sides}{rerolls}{rng.choice(choices)}{rng.choice(['', '', '*3', '*0'])}"


def test_the_chance_of_each_total_agrees_with_enumeration():
    rng = random.Random(1)
    texts = ["1d4!", "2d2!cs>=2", "1d3!cs<=1", "9-1d3!cs>=2*2", "1d2!*2-1d3", "4d4dl1", "3d5ro3kl2"]
    texts += [some_term(rng, 3) for _ in range(30)]
    texts += [f"{some_term(rng, 2)}{rng.choice('+-')}{some_term(rng, 1)}-2" for _ in range(30)]
    for text in texts:
        computed, walked = totals(parse(text)), enumerated(parse(text))
        for total in {*computed, *walked}:
            assert computed.get(total, 0) == pytest.approx(walked[total], abs=1e-11), (text, total)
        target = max(0, rng.choice(list(walked)))
        under = fsum(chance for total, chance in walked.items() if total <= target)
        assert odds(parse(f"{text} under{target}")) == pytest.approx(under, abs=1e-10), text


@pytest.mark.parametrize("text", ["100d6kh50", "40d100", "100d6!", "100d2!", "50d10!cs>=8-50d6ro1"])
def test_no_chance_goes_missing_from_many_dice(text):
    assert fsum(totals(parse(text)).values()) == pytest.approx(1, abs=1e-11)


def test_the_odds_allow_for_the_stop_at_300_dice():
    twos = sum(comb(300, n) for n in range(204, 301)) / 2**300
    assert odds(parse("100d2! dc504")) == pytest.approx(twos, abs=1e-14)


def test_what_is_certain_or_impossible_is_exactly_so():
    assert odds(parse("30d6 dc30")) == odds(parse("2d6 dc7"), [3, 4]) == 1
    assert odds(parse("30d6 dc181")) == odds(parse("3d6! under2")) == 0
    assert odds(parse("30d6 dc180")) == pytest.approx(6**-30, abs=0, rel=1e-6)


@pytest.mark.parametrize("text", ["100d1000kh50 dc9", "9d1000*9999+9d1000*77+9d1000 dc9"])
def test_odds_that_would_take_too_long_are_refused_and_the_roll_still_works(text):
    with pytest.raises(Refusal, match="too long"):
        odds(parse(text))
    assert score(parse(text), lambda sides: 1).result["outcome"] == "pass"
