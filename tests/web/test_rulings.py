"""The GM's one form for all that awaits them in a scene."""

import re
from datetime import date

import pytest

from games.torchbearer.conditions import Condition
from pbp.accounts.models import User
from pbp.actions.characters import sheets
from pbp.actions.play import undoing
from pbp.campaigns.models import Event
from pbp.queries.rulings import TOKEN

pytestmark = pytest.mark.one_database

BRISA, ZOE = 1, 2
STORY = "The floor gives way."


@pytest.fixture
def delve(new_table):
    """Brisa has failed test 1, and Zoë test 2."""
    table = new_table("torchbearer")
    for who, player in [(BRISA, table.player1), (ZOE, table.player2)]:
        fail(table, who, player)
    return table


def fail(table, who, player):
    table.gm.move("call", who=who, skill="Health", ob=9)
    player.move("roll")
    if any(move.offer.key == "stand" for move in player.moves()):
        player.move("stand")


def both(table, **more):
    """A twist for Brisa, and a condition for Zoë."""
    form = table.gm.form().pressing("send")
    form.data |= {
        "f-t1": ["1.twist.0.0"],
        "f-t1-twist-0-0-twist": ["Rats"],
        "f-t2": ["2.condition.0.0"],
        "f-t2-condition-0-0-condition": ["Angry"],
        "body": [STORY],
        **more,
    }
    return form


def stories(table):
    return [post.source for post in table.posts() if post.source]


def angry(table):
    return table.gm.state().sheet(ZOE).has(Condition.ANGRY)


def test_two_failures_are_ruled_on_under_one_narration_however_often_it_is_sent(delve):
    form = both(delve)
    assert form.buttons["send"]["value"] == TOKEN
    assert [form.send().status_code for _ in range(2)] == [302, 302]
    assert (stories(delve), delve.open_tests(), angry(delve)) == ([STORY], [], True)
    page = delve.player1.read()
    assert page.index(STORY) < page.index("A twist for Brisa: Rats")
    assert delve.gm.state().party.turn == 3


def test_each_test_is_shown_and_no_real_choice_is_made_for_the_gm(delve):
    page, form = delve.gm.read(), delve.gm.form()
    assert page.partition('id="chosen"')[2].partition("<textarea")[0].count('class="dice') == 2
    assert (form["f-t1"], form["f-t2"]) == ("", "")


def test_a_blow_shows_its_damage_and_starts_taken_where_nothing_else_can_be_done(
    new_table, loaded_dice
):
    table = new_table("torg")
    table.gm.move("settings", bluff=True)
    for thug in (3, 4):
        sheets.make_npc(table.gm.by, f"Thug {thug}", table.campaign.rulebook.quick_npc(9))
        table.gm.move("call", who=BRISA, skill="fire combat", target=thug)
        loaded_dice(19)
        table.player1.move("roll")
        table.player1.move("stand")
    assert table.gm.read().partition('id="chosen"')[2].partition("<textarea")[0].count("shock") == 2
    table.gm.form().pressing("send").send()
    assert [bool(who.sheet.damage.wounds) for who in table.gm.state().npcs] == [True, True]


def test_each_ruling_is_undone_by_itself(delve):
    both(delve).send()
    undoing.undo(delve.gm.by, Event.objects.filter(verb="make_move").latest("id"))
    assert ([row.number for row in delve.open_tests()], angry(delve)) == ([2], False)


def test_one_can_be_left_for_later_but_not_all(delve):
    refused = both(delve, **{"f-t1": [""], "f-t2": [""]}).send()
    assert "Every ruling is left for later" in refused.content.decode()
    both(delve, **{"f-t1": [""]}).send()
    assert ([row.number for row in delve.open_tests()], angry(delve)) == ([1], True)


def test_a_fault_in_the_second_ruling_is_shown_at_its_field_and_nothing_is_done(delve):
    form = both(delve, **{"f-t2": ["2.twist.0.0"], "f-t2-twist-0-0-ob": ["many"]})
    refused = form.send()
    assert re.search(r'name="f-t2-twist-0-0-ob" aria-invalid', refused.content.decode())
    again = form.again(refused)
    assert (again["body"], again["f-t1-twist-0-0-twist"]) == (STORY, "Rats")
    assert (stories(delve), len(delve.open_tests())) == ([], 2)
    # What is wrong under an option that is not chosen does not count.
    again.pressing("send").send({"f-t2": "2.condition.0.0"})
    assert delve.open_tests() == []


@pytest.mark.parametrize("change", ["one more", "one fewer", "another"])
def test_a_stale_form_keeps_its_text_and_rules_on_nothing(delve, change):
    form = both(delve)
    if change != "one more":
        delve.cogm.move("twist")
    if change != "one fewer":
        fail(delve, ZOE, delve.player2)
    waiting = delve.open_tests()
    refused = form.send()
    assert "Nothing was rolled or spent" in refused.content.decode()
    assert form.again(refused)["body"] == STORY
    assert (stories(delve), delve.open_tests()) == ([], waiting)


def test_a_player_has_no_such_form(delve):
    assert TOKEN not in delve.player1.read()
    assert delve.player1.get(f"t/1/move/{TOKEN}/").status_code == 404
    assert delve.player1.send("t/1/reply/", both(delve).data).status_code == 404
    assert len(delve.open_tests()) == 2


def test_my_games_has_one_line_for_the_scene_and_it_leads_to_the_form(delve):
    [line] = re.findall(r'<li class="mine".*?</li>', delve.gm.read("/"), re.S)
    assert "rule on Brisa’s failure and rule on Zoë O’Hara’s failure" in line
    address = re.search(r'href="([^"#]+)', line)[1].replace("&amp;", "&")
    assert delve.gm.form(path=address).buttons["send"]["value"] == TOKEN


@pytest.fixture
def stepping_in(table):
    """Both players are away, each with a roll to make."""
    for who in (BRISA, ZOE):
        table.gm.move("call", who=who)
    players = User.objects.filter(username__startswith="player")
    players.update(away_from=date(2000, 1, 1), away_until=date(2999, 1, 1))
    return table


def test_one_ruling_may_roll_and_two_are_refused_before_any_die(stepping_in):
    table = stepping_in
    form = table.gm.form().pressing("send")
    assert (form["f-t1"], form["f-t2"]) == ("", "")
    refused = form.send({"f-t1": "1.roll.1.0", "f-t2": "2.roll.2.0"}, body=STORY)
    assert "Only one of these can roll" in refused.content.decode()
    assert (table.rolls(), stories(table)) == ([], [])
    form.again(refused).pressing("send").send({"f-t1": ""})
    assert (len(table.rolls()), stories(table)) == (1, [STORY])
    assert [post.speaker for post in table.posts() if post.proxy] == ["Zoë O’Hara"]


def test_an_npc_whom_a_twist_opposes_rolls_with_the_player_as_from_its_own_tab(delve):
    sheets.make_npc(delve.gm.by, "Eel", delve.campaign.rulebook.quick_npc(3))
    versus = {"f-t1-twist-0-0-skill": "Health", "f-t1-twist-0-0-against": "3"}
    assert both(delve).send(versus).status_code == 302
    delve.player1.move("roll")
    labels = [each["label"] for each in delve.rolls()[-1]["rolls"]]
    assert labels == ["Brisa: Health", "Eel: Health"]


def test_an_ord_whom_a_twist_calls_rolls_and_stands_as_from_its_own_tab(new_table):
    table = new_table("torg")
    sheets.make_npc(table.gm.by, "Thug", table.campaign.rulebook.quick_npc(9))
    for who, player in [(BRISA, table.player1), (ZOE, table.player2)]:
        table.gm.move("call", who=who, skill="find", difficulty=99)
        player.move("roll")
        player.move("stand")
    call = {"who": "3", "skill": "find", "difficulty": "99"}
    sent = {f"f-t1-twist-0-0-{name}": answer for name, answer in call.items()}
    assert table.gm.form().pressing("send").send({"f-t1": "1.twist.0.0", **sent}).status_code == 302
    assert (len(table.rolls()), [row.number for row in table.open_tests()]) == (3, [2])
