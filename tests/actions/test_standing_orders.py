"""A visit is all that someone does before the home page stops saying that it is their move."""

from collections import Counter

import pytest

from pbp.actions.characters import sheets as characters
from tests.actions.turns import ways_in


def give_orders(player, *orders):
    sheet = f"characters/{player.character.number}/"
    assert all(f'value="{order}"' in player.read(sheet) for order in orders)
    player.send(f"{sheet}orders/", {"orders": orders})


def press(person, key, **values):
    token = person.token(key)
    form = person.form("m1-" + token.replace(".", "-"), f"t/1/move/{token}/")
    answers = {f"f-{name}": value for name, value in values.items()}
    assert form.send(answers, body="So it goes.").status_code == 302


def visits(table, script):
    """After the GM's call, each plays their script whenever they are awaited, others first."""
    counted = Counter(gm=1)
    while table.open_tests():
        person = next(each for each in (table.player2, table.gm, table.player1) if ways_in(each))
        counted[person.name] += 1
        while ways_in(person):
            key, values = script[person.name].pop(0)
            press(person, key, **values)
    return counted


@pytest.mark.parametrize(("face", "gm_visits"), [(5, 1), (1, 2)], ids=["passed", "failed"])
def test_a_torchbearer_test_costs_the_player_one_visit(new_table, loaded_dice, face, gm_visits):
    table = new_table("torchbearer")
    give_orders(table.player1, "stand")
    give_orders(table.player2, "help")
    press(table.gm, "call", who=1, skill="Will", ob=2)
    assert [given.helper for given in table.gm.state().procedures[1].lead.helps] == [2]
    loaded_dice(*[face] * 12)
    script = {"player1": [("roll", {})], "gm": [("twist", {})]}
    assert visits(table, script) == {"player1": 1, "gm": gm_visits}


def test_without_the_order_a_helper_costs_a_visit(new_table):
    table = new_table("torchbearer")
    press(table.gm, "call", who=1, skill="Will", ob=2)
    assert ways_in(table.player2)


@pytest.mark.parametrize(("difficulty", "gm_visits"), [(12, 1), (60, 2)], ids=["passed", "failed"])
def test_a_torg_action_costs_the_player_one_visit(new_table, loaded_dice, difficulty, gm_visits):
    table = new_table("torg")
    give_orders(table.player2, "never_counter")
    press(table.gm, "call", who=1, skill="Perception", difficulty=difficulty, target=2)
    loaded_dice(9, 19)
    script = {"player1": [("roll", {}), ("spend", {}), ("stand", {})], "gm": [("move_on", {})]}
    assert visits(table, script) == {"player1": 1, "gm": gm_visits}


def test_a_counter_by_standing_order_costs_nobody_a_visit(new_table, loaded_dice):
    table = new_table("torg")
    give_orders(table.player2, "counter_when_target")
    press(table.gm, "call", who=1, skill="Perception", difficulty=60, target=2)
    loaded_dice(9)
    script = {"player1": [("roll", {}), ("spend", {}), ("stand", {})], "gm": [("move_on", {})]}
    assert visits(table, script) == {"player1": 1, "gm": 2}
    assert "by standing order" in table.gm.read()


def test_without_an_order_the_counter_window_opens(new_table, loaded_dice):
    table = new_table("torg")
    press(table.gm, "call", who=1, skill="Perception", difficulty=60, target=2)
    loaded_dice(9)
    press(table.player1, "roll")
    press(table.player1, "spend")
    assert ways_in(table.player2)
    characters.give_orders(table.player2.by, table.player2.character, ["never_counter"])
    assert not ways_in(table.player2)
