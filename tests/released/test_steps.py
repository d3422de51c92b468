"""A program for release 0.1 sends bare answers, and makes the moves that a form now saves."""

import pytest

from pbp.actions.characters import sheets
from pbp.demo.player import Player
from pbp.queries.scene import Scene
from tests.games.torg import scene as torg


def over_http(table):
    def move(person, key, **values):
        move = person.find(key)
        sent = {f"f-{name}": value for name, value in values.items()}
        sent |= {"move": move.token, "stamp": move.stamp, "commitment": person.seat.commitment}
        assert person.send("t/1/reply/", sent).status_code == 302

    return move


def in_python(table):
    return lambda person, key, **values: Player(table.slug, person.user).move(key, **values)


@pytest.fixture(params=[over_http, in_python])
def program(request):
    return request.param


def awaited(table):
    state = Scene(table.campaign, table.thread()).table
    offers = (offer for each in state.procedures.values() for offer in each.offers(state))
    return {(offer.by, offer.key) for offer in offers if offer.waiting}


@pytest.fixture
def fight(new_table):
    table = new_table("torg")
    sheets.make_npc(table.gm.by, "Thug", table.campaign.rulebook.quick_npc(9))
    return table


def test_it_rolls_an_ord_and_stands_on_the_roll(fight, program, loaded_dice):
    move = program(fight)
    move(fight.gm, "call", who=3, skill="Perception", difficulty=8)
    assert awaited(fight) == {(3, "roll")}
    loaded_dice(11)
    move(fight.gm, "roll")
    assert awaited(fight) == {(3, "stand")}
    move(fight.gm, "stand")
    assert fight.open_tests() == []


def test_a_form_saves_those_steps(fight, loaded_dice):
    loaded_dice(11)
    call = {"f-who": "3", "f-skill": "Perception", "f-difficulty": "8"}
    assert fight.gm.tab("call").send(call).status_code == 302
    assert (len(fight.rolls()), fight.open_tests()) == (1, [])


def test_it_takes_an_ords_blow(fight, program, loaded_dice):
    move = program(fight)
    move(fight.gm, "call", who=1, skill="Dexterity", target=3, difficulty=1, damage=14)
    loaded_dice(11)
    move(fight.player1, "roll")
    move(fight.player1, "stand")
    assert [key for _, key in awaited(fight)] == ["take"]


@pytest.mark.parametrize("stepwise", [True, False])
def test_it_rules_on_a_miss_in_a_round(stepwise):
    scene = torg.Scene(drama_deck=False)
    scene.stepwise = stepwise
    scene.round()
    scene.act(2, target=torg.THUG)
    assert ("move_on" in scene.offered(torg.GM)) == stepwise


@pytest.mark.parametrize(
    ("key", "values"),
    [
        ("call", {"who": 1, "skill": "Scout", "against": 3}),
        ("conflict", {"type": "kill", "captain": 1, "party": [1, 2], "foes": [3]}),
    ],
)
def test_it_rolls_a_torchbearer_npc(new_table, program, key, values):
    table = new_table("torchbearer")
    sheets.make_npc(table.gm.by, "Eel", table.campaign.rulebook.quick_npc(3))
    program(table)(table.gm, key, **values)
    assert table.rolls() == [] and (3, "roll") in awaited(table)
