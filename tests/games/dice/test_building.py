import pytest

from games.dice import parse
from games.dice.building import answers_for, built, settled
from games.refusal import Refusal


def after(text, **changes):
    """The roll once these controls have been changed, one at a time."""
    notation = parse(text)
    answers = answers_for(notation)
    for key, value in changes.items():
        answers = settled(answers | {"was": answers["die"], key: value}, key)
        notation = parse(built(answers, notation))
    return notation.canonical


def test_the_controls_write_the_notation():
    assert after("1d6", die="20", plus="5", use="adv", target="15") == "2d20kh1+5 dc15"
    assert after("2d6", use="dis", plus="-1") == "3d6kl2-1"
    assert after("1d6", use="dl", count="4", again="1") == "4d6ro1dl1"
    assert after("6d10", use="cs>=", number="8", again="!", aim="dc") == "6d10!cs>=8 dc1"
    assert after("d%", aim="under") == "1d100 under50"
    assert after("2d20kh1 dc9", use="", aim="") == "1d20"
    assert after("4D Ob2", die="20") == "1d20"
    assert after("3d6!", die="F") == "4dF"


def test_the_controls_keep_what_else_was_typed():
    assert after("2d6ro3*10+1d4+2", count="3") == "3d6ro3*10+1d4+2"
    assert after("4D +1D -1s Ob2 reroll6", target="3") == "5D Ob3 -1s reroll6"
    assert after("torg 9 +1 dn8 floor10 poss", count="11") == "torg 11 +1 dn8 floor10 poss"


@pytest.mark.parametrize("changes", [{"count": "-1"}, {"plus": "1.5"}, {"number": "0"}])
def test_an_answer_that_makes_no_roll_is_refused(changes):
    with pytest.raises(Refusal):
        after("4d6kh3", **changes)
