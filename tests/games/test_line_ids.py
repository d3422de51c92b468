"""The bench checks whom every line is about. These try that check, and the less usual lines."""

import pytest

from games.core import Character, Line
from tests.games.harness import check_about
from tests.games.torchbearer.delve import ADA, BO, CY, RAT, Delve
from tests.games.torg.scene import DUKE, GM, PRIEST, SNIPER, THUG, Scene

CAST = {n: Character(n, name, None) for n, name in enumerate(["Bo", "Rat", "Rat King"], 1)}


@pytest.mark.parametrize(
    ("text", "typed", "about"),
    [
        ("Bo’s torch goes out.", "", {1}),
        ("Bold works against Rat.", "", {2}),
        ("Bo re-rolls with Rat-wise.", "", {1}),
        ("Rat King is Angry.", "", {3}),
        ("Rat against Rat King.", "", {2, 3}),
        ("A twist for Bo: Rat bites.", "Rat bites.", {1}),
        ("A twist for Bo: Bo trips.", "Bo trips.", {1}),
        ("Rat is Angry.", "Rat", {2}),
    ],
)
def test_the_check_fails_on_one_id_too_few_or_too_many(text, typed, about):
    check_about(Line(text, about=frozenset(about)), CAST, {typed})
    for who in CAST:
        with pytest.raises(AssertionError):
            check_about(Line(text, about=frozenset(about ^ {who})), CAST, {typed})


@pytest.mark.parametrize("stakes", ["Rat", "Rat wakes Cy."])
def test_a_name_in_typed_words_is_not_counted(stakes):
    t = Delve()
    t.call(stakes=stakes)
    assert t.lines[-1].about == {ADA}


def test_a_locked_pool_is_about_its_helpers():
    t = Delve()
    t.versus(against=CY)
    t.move(BO, "help", about=ADA)
    t.move(ADA, "lock")
    assert t.lines[-1].about == {ADA, BO}


def test_a_conflict_that_loses_its_captain_names_the_next():
    t = Delve()
    t.move(GM, "conflict", foes=[RAT], faces=[1, 1, 1])
    t.afflict(ADA, "Dead")
    assert t.lines[-1].about == {ADA, BO}


def test_an_amendment_is_about_the_unaware_only_if_they_changed():
    scene = Scene()
    scene.call(target=DUKE, unaware=[PRIEST, THUG], stakes="Thug wakes")
    assert scene.lines[-1].about == {SNIPER, DUKE, PRIEST}  # nobody has met the thug
    scene.move(GM, "amend", modifier=1)
    assert scene.lines[-1].about == {SNIPER, DUKE}
    scene.move(GM, "amend", unaware=[], stakes="")
    assert scene.lines[-1].about == {SNIPER, DUKE, PRIEST}
