import pytest

from games.custom import formulas
from games.refusal import Refusal

VALUES = {"Strength": 7, "Hit points": 12, "Luck": -3, "Zero": 0}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("({Strength} - 10) / 2", -2),
        ("2 + 3 * {Strength}", 23),
        ("10 - 4 - 3", 3),
        ("24 / 4 / 2", 3),
        ("10 - {Luck}", 13),
        ("-{Luck} * 2", 6),
        ("MAX(1, {Luck}) + min( { Hit points }, 9, 20 )", 10),
        ("（｛Strength｝ − １） × 3 ÷ 2", 9),
        ("{Strength} / {Zero}", 0),
        ("9999 * 9999", 9999),
        ("0 - 9999 * 9999", -9999),
    ],
)
def test_a_formula_is_worked_out_as_on_paper(text, value):
    assert formulas.evaluate(text, VALUES.__getitem__) == value


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "ends where it needs"),
        ("1 +", "ends where it needs"),
        ("(1 + 2", "needs “)”"),
        ("1 2", "has “2” where it needs"),
        ("Strength / 2", "goes in braces"),
        ("{Strength", "Each { needs its }"),
        ("1d6 + 2", "rolls no dice"),
        ("{Strength} * 1.5", "whole numbers"),
        ("2 ** 8", "has “*” where it needs"),
        ("__import__('os')", "where it needs"),
        ("floor({Strength} / 2)", "already rounds down"),
        ("CEIL({Strength} / 2)", "({Level} + 1) / 2"),
        ("1 + abs({Luck})", "max({Luck}, -{Luck})"),
        ("10000", "too large"),
        ("(" * 50 + "1" + ")" * 50, "20 deep"),
        ("1+" * 100 + "1", "200 characters"),
    ],
)
def test_what_is_not_a_formula_is_refused_with_the_cause(text, cause):
    with pytest.raises(Refusal) as refused:
        formulas.parse(text)
    assert cause in refused.value.message


def test_renaming_changes_only_that_name_in_any_spelling():
    text = "{ wits } + {Wits’ end} + {WITS}"
    assert formulas.renamed(text, "Wits", "Mind") == "{Mind} + {Wits’ end} + {Mind}"
