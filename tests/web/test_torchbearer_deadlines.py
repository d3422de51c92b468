"""Every default of Torchbearer's, applied by the real sweep."""

import pytest

from games.torchbearer import GAME
from games.torchbearer.conditions import HARDSHIPS
from games.torchbearer.defaults import Default
from pbp import sweep
from pbp.actions.characters import sheets as characters
from pbp.play.models import Wait
from tests.actions.turns import later

pytestmark = pytest.mark.one_database

EEL = 3


def no_help(t, load):
    t.gm.move("call", who=1, skill="Will", ob=2)
    return "Nobody waits for more help"


def no_spend(t, load):
    t.gm.move("call", who=1, skill="Scout", ob=4)
    load(6, 1, 1, 1)
    t.player1.move("roll")
    return "Brisa’s Scout fails by 3"


def result_stands(t, load):
    t.gm.move("call", who=1, skill="Scout", ob=1, held=True)
    load(4, 4, 4, 4)
    t.player1.move("roll")
    return "Turn 1 ends"


def tied_test(t, load):
    load(4, 1, 1, 4, 1, 1, 1)
    t.gm.move("call", who=1, skill="Scout", against=EEL)
    t.player1.move("roll")
    t.player1.move("stand")
    return "Roll Will to break the tie"


def conflict(t, load):
    t.gm.move("conflict", foes=[EEL], captain=1, party=[1], disposition=9)
    load(4, 4, 4)
    t.player1.move("roll")
    return "Lock the script"


def first_action(t, load, ours, theirs, faces):
    conflict(t, load)
    t.gm.move("script", action_1=theirs)
    t.player1.move("script", action_1=ours)
    load(*faces)
    t.player1.move("roll")


def no_spend_in_a_conflict(t, load):
    first_action(t, load, "Attack", "Feint", [6, 4, 1])
    return "Eel’s side is at 7 of 9"


def tie_stands(t, load):
    first_action(t, load, "Attack", "Defend", [4, 4, 4] * 2)
    return "Brisa’s Attack ties"


def full_maneuver(t, load):
    first_action(t, load, "Maneuver", "Defend", [4, 4, 4, 1, 1, 1, 1, 1])
    t.player1.move("stand")
    return "Brisa maneuvers: −1D to their next action and +2D to our next action"


def death(t, load):
    for condition in HARDSHIPS:
        t.gm.move("award-condition", about=1, condition=condition)
    for _ in range(4):
        t.gm.move("add-turn")
    return "Spare Brisa"


# Each plays up to the deadline, and gives words that the GM's page shows after it.
CASES = {
    ("test", Default.NO_HELP): no_help,
    ("test", Default.NO_SPEND): no_spend,
    ("test", Default.RESULT_STANDS): result_stands,
    ("test", Default.NONE): tied_test,
    ("conflict", Default.NO_SPEND): no_spend_in_a_conflict,
    ("conflict", Default.TIE_STANDS): tie_stands,
    ("conflict", Default.FULL_MANEUVER): full_maneuver,
    ("conflict", Default.NONE): conflict,
    ("death", Default.NONE): death,
}


def test_every_default_and_every_kind_of_procedure_has_a_case():
    assert {default for _, default in CASES} == set(Default)
    assert {kind for kind, _ in CASES} == {each.kind for each in GAME.procedure_types}


def purses(state):
    sheets = [who.sheet for who in state.players]
    return [(each.fate, each.persona, each.checks, each.traits, each.items) for each in sheets]


@pytest.mark.parametrize(("kind", "default"), CASES)
def test_the_sweep_applies_it_once_and_neither_rolls_nor_spends(
    new_table, loaded_dice, kind, default
):
    t = new_table("torchbearer")
    characters.make_npc(t.gm.by, "Eel", GAME.quick_npc(3))
    result = CASES[kind, default](t, loaded_dice)
    before, rolls = t.gm.state(), t.rolls()
    (procedure,) = before.procedures.values()
    assert (procedure.kind, procedure.default(before)) == (kind, default)
    assert sweep.once(later(23)) == [] and t.gm.state() == before
    assert not default or result not in t.gm.read()

    assert sweep.once(later(25)) == sweep.once(later(26)) == []
    after, page = t.gm.state(), t.gm.read()
    assert (t.rolls(), purses(after)) == (rolls, purses(before))
    assert result in page
    if default:
        assert page.count(f"The deadline passed: {default}.") == 1
        assert not any(row.overdue for row in t.open_tests())
    else:
        assert after == before and t.open_tests()[0].overdue
        assert Wait.objects.filter(seat=None).exists(), "the GM is not awaited"
