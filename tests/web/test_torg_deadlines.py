"""Every default that a Torg deadline has, played through the sweep."""

import ast
import inspect
import textwrap

import pytest

from games.core import Procedure
from games.torg import GAME
from games.torg.action.procedure import DEFAULTS
from pbp import sweep
from pbp.actions.characters.npcs import add_npcs
from pbp.play.models import Wait
from tests.actions.turns import later

pytestmark = pytest.mark.one_database

BRISA, ZOE, DUKE = 1, 2, 3
CASES = {}


def case(default):
    """A case sets its scene, yields for the deadline, and then checks what it is given."""
    return lambda play: CASES.setdefault(default, play)


def newest(state):
    return state.procedures[max(state.procedures)]


def start_round(table, first):
    table.gm.move("settings", drama_deck=False)
    table.gm.move("round", joining=[DUKE])
    if first == "villains":
        table.gm.move("initiative", first=first)


@case("the defence is passive")
def passive(table, dice):
    table.gm.move("call", who=DUKE, skill="fire combat", target=BRISA, invite=True)
    state = yield
    assert (newest(state).step, state.party.defences) == ("roll", {})


@case("the roll stands")
def stands(table, dice):
    table.gm.move("call", who=BRISA, skill="fire combat", difficulty=12)
    dice(11)
    table.player1.move("roll")
    assert not (yield).procedures
    assert "Total 14, difficulty 12: succeeds" in table.player1.read()


@case("no counter")
def no_counter(table, dice):
    table.gm.move("call", who=DUKE, skill="fire combat", target=BRISA)
    table.gm.move("spend")
    assert newest((yield)).step == "die"


def call_on_a_squad(table, **terms):
    trooper = GAME.quick_npc(14)
    add_npcs(table.gm.by, "Trooper", trooper, 2, squad=True)
    table.gm.move("call", who="squad:Trooper", target=BRISA, **terms)


@case("the defences are passive")
def all_passive(table, dice):
    call_on_a_squad(table, invite=True)
    assert newest((yield)).step == "roll"


@case("the rolls stand")
def all_stand(table, dice):
    dice(1, 1)
    call_on_a_squad(table, forced=True)
    assert not (yield).procedures
    assert "None of 2 hits" in table.player1.read()


@case("the blows are taken in full")
def blows(table, dice):
    dice(15, 15)
    call_on_a_squad(table)
    assert (yield).sheet(BRISA).damage.shock


@case("no card is played")
def no_card(table, dice):
    table.gm.move("deal")
    dice(19)
    table.gm.move("call", who=DUKE, skill="taunt", target=BRISA)
    table.gm.move("stand")
    assert not (yield).procedures


@case("no card is played against them")
def no_card_against_many(table, dice):
    table.gm.move("deal")
    dice(19, 19)
    call_on_a_squad(table, skill="taunt")
    assert not (yield).procedures
    assert "2 of 2 succeed" in table.player1.read()


@case("the failure stands")
def failure(table, dice):
    table.gm.move("call", who=BRISA, skill="fire combat", difficulty=30)
    dice(11)
    table.player1.move("roll")
    table.player1.move("stand")
    assert not (yield).procedures


@case("the blow is taken in full")
def blow(table, dice):
    table.gm.move("damage", about=BRISA, wounds=7, shock=2)
    state = yield
    damage = state.sheet(BRISA).damage
    assert (damage.wounds, damage.shock, damage.dead, newest(state).fatal) == (7, 2, False, True)
    assert sweep.once(later(100)) == []
    assert not table.gm.state().sheet(BRISA).damage.dead  # only the GM confirms a death


@case("the heroes’ turn")
def hand_over(table, dice):
    start_round(table, "villains")
    yield
    assert sorted(wait.who for wait in Wait.objects.all()) == ["Brisa", "Zoë O’Hara"]


@case("the rest hold their actions")
def hold(table, dice):
    start_round(table, "heroes")
    state = yield
    assert (newest(state).stage(), state.party.round.number) == ("end", 1)
    assert table.player1.find("test").offer.blocked == ""


@case("no trade")
def no_trade(table, dice):
    dice(*[1] * 8)
    table.gm.move("deal")
    table.player1.move("trade", cards=["Adrenalin"])
    assert not (yield).procedures


@case("the cards are kept for now")
def kept(table, dice):
    table.gm.move("deal")
    table.gm.move("award_card", about=BRISA)
    table.player1.move("draw")
    assert not (yield).procedures
    assert table.player1.find("discard")


@pytest.mark.parametrize("default", CASES)
def test_a_default_is_applied_once_and_spends_draws_and_rolls_nothing(
    torg_table, loaded_dice, default
):
    def holdings(state):
        pools = [who.sheet.possibilities for who in state.characters.values()]
        return pools, state.shared, len(torg_table.rolls())

    play = CASES[default](torg_table, loaded_dice)
    next(play)
    before = torg_table.gm.state()
    assert newest(before).default(before) == default
    held = holdings(before)
    assert sweep.once(later(23)) == []
    assert torg_table.gm.state() == before
    assert sweep.once(later(25)) == sweep.once(later(26)) == []
    assert torg_table.player2.read().count(f"The deadline passed: {default}.") == 1
    assert holdings(torg_table.gm.state()) == held
    with pytest.raises(StopIteration):
        play.send(torg_table.gm.state())


def test_an_attack_that_awaits_a_defence_is_judged_when_that_defence_lapses(
    torg_table, loaded_dice
):
    torg_table.gm.move("call", who=DUKE, skill="fire combat", target=BRISA, invite=True)
    loaded_dice(19, 11)
    torg_table.player1.move("defend")
    torg_table.gm.move("roll")
    torg_table.gm.move("stand", actor=DUKE)
    assert "to finish the defence" in torg_table.player1.read()
    assert sweep.once(later(25)) == []
    assert not torg_table.open_tests() and not Wait.objects.exists()
    assert "Total 12, difficulty 19: fails by 7" in torg_table.gm.read()


def test_a_step_with_no_default_waits_for_the_gm(torg_table):
    torg_table.gm.move("introduce", about=DUKE)
    torg_table.player1.move("test", target=DUKE, modifier=9)
    torg_table.player1.move("stand")
    torg_table.player2.move("test", when="later")
    torg_table.gm.move("call", who=ZOE, skill="dodge")
    before = torg_table.gm.state()
    assert sweep.once(later(25)) == []
    assert torg_table.gm.state() == before


def test_every_default_has_a_case():
    """A kind of procedure words its defaults in its `default`, and an action in `DEFAULTS`."""
    worded = {words for words, _ in DEFAULTS.values()}
    for kind in GAME.procedure_types:
        source = ast.parse(textwrap.dedent(inspect.getsource(kind.default)))
        returns = [node for node in ast.walk(source) if isinstance(node, ast.Return)]
        constants = [n for node in returns for n in ast.walk(node) if isinstance(n, ast.Constant)]
        own = {each.value for each in constants if isinstance(each.value, str)} - {""}
        assert own or kind.default is Procedure.default or kind.kind == "action", kind
        worded |= own
    assert worded == set(CASES)
