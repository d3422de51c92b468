"""A form that was drawn before the game moved on."""

import pytest

from games import fields
from games.fields import Choice, Choices, Flag, Number, Option, Returned, Text
from pbp.actions.campaigns import parties
from pbp.actions.play import moves
from tests.actions.test_undo import edit


def move_form(person, key, **which):
    token = person.find(key, **which).token
    return person.form(f"m1-{token.replace('.', '-')}", f"t/1/move/{token}/")


def pool(table):
    return table.player1.character.sheet["possibilities"]


@pytest.mark.parametrize(
    ("make", "drawn", "now", "typed"),
    [
        (lambda value: Number("it", "It", initial=value, required=False), 10, 13, 7),
        (lambda value: Number("it", "It", initial=value, required=False), None, 13, 7),
        (lambda value: Text("it", "It", initial=value), "Old  stakes", "New", "Mine"),
        (lambda value: Choice("it", "It", list(map(Option, "abc", "abc")), value), "a", "b", "c"),
        (
            lambda value: Choices("it", "It", list(map(Option, "abc", "abc")), value),
            ("b", "a"),
            ("b",),
            ("c",),
        ),
        (lambda value: Flag("it", "It", value), False, True, True),
    ],
)
def test_every_kind_of_field_follows_the_game_unless_it_was_touched(make, drawn, now, typed):
    def sent(value):
        answers = Returned(fields.prefilled([make(value)]), fields.prefilled([make(drawn)]))
        return fields.read([make(now)], answers).values["it"]

    assert (sent(drawn), sent(typed)) == (now, typed)


def test_a_choice_that_was_only_first_in_its_list_stays_as_it_was_seen():
    now = [Choice("who", "Who", [Option("new", "New"), Option("old", "Old")])]
    assert fields.read(now, Returned({"who": ["old"]}, {"who": ["old"]})).text("who") == "old"


def test_an_award_made_while_the_close_is_open_is_kept(torg_table):
    table = torg_table
    edit(table, 1, possibilities=8)
    form = table.gm.form("close-session", "gm/close/")
    assert form["f-pool_1"] == "10"
    table.gm.move("award", about=1, number=5)
    assert form.again(form.send(preview="1"))["f-pool_1"] == "13"
    form.send({"f-pool_2": "4"})
    assert (pool(table), table.player2.character.sheet["possibilities"]) == (13, 4)
    assert table.gm.read().count("the GM’s number") == 1


def test_a_script_that_sends_only_its_answers_means_them_all(torg_table):
    edit(torg_table, 1, possibilities=13)
    torg_table.gm.send("gm/close/", {"session": 1, "f-pool_1": 10, "shown": "[nonsense"})
    assert pool(torg_table) == 10


def test_a_stale_rules_page_changes_only_what_was_changed_on_it(torg_table):
    table = torg_table
    form = move_form(table.gm, "settings")
    table.cogm.move("settings", carry_over=True)
    form.send({"f-allowance": "7"})
    rules = table.gm.state().settings
    assert (rules.allowance, rules.carry_over) == (7, True)


def test_a_move_whose_choices_are_now_filled_in_otherwise_is_shown_again(torg_table):
    table = torg_table
    table.gm.move("settings", drama_deck=False)
    table.gm.move("round")
    form = move_form(table.gm, "initiative")
    table.cogm.move("initiative", villains="up")
    refused = form.send({"f-heroes": "stymied"})
    assert "Now filled in differently: Villains’ condition." in refused.text
    form.again(refused).send()
    line = table.gm.state().party.round.initiative
    assert (line.heroes, line.villains) == ("stymied", "up")


def test_a_refused_roll_says_what_changed_in_the_test_and_on_the_sheet(table):
    table.gm.move("call", who=1)
    form = move_form(table.player1, "roll")
    table.gm.move("raise")
    edit(table, 1, nerve=5)
    refused = form.send(body="I jump.")
    assert "What changed: Higher! Brisa: Nerve 3 → 5." in refused.text
    assert table.rolls() == []
    form.again(refused).send()
    assert len(table.rolls()) == 1


def test_a_move_that_has_gone_says_what_became_of_it(table):
    table.gm.move("call", who=1)
    form = move_form(table.player1, "roll")
    table.gm.move("cancel")
    assert f"{moves.GONE} Called off." in form.send().text


def test_a_roll_is_refused_when_the_table_has_changed_its_odds(torg_table):
    table = torg_table
    table.gm.move("settings", drama_deck=False)
    table.gm.move("round")
    table.gm.move("call", who=1, skill="dodge", difficulty=12)
    form = move_form(table.player1, "roll")
    table.gm.move("initiative", heroes="up")
    assert moves.CHANGED in form.send().text and table.rolls() == []


def test_a_stamp_of_the_two_versions_alone_still_rolls(table):
    table.gm.move("call", who=1)
    form = move_form(table.player1, "roll")
    form.send(stamp=form["stamp"].rpartition(".")[0])
    assert len(table.rolls()) == 1


def test_every_party_is_told_of_a_sessions_close(table):
    zoe = table.player2.character
    parties.regroup(table.gm.by, [zoe.number], [], None, "The scouts")
    scene = table.campaign.threads.filter(party__name="The scouts").get()
    moves.close_session(table.gm.by, 1, {})
    for number in (1, scene.number):
        assert table.player2.read(f"t/{number}/").count("Session 2 begins.") == 1


def test_a_roll_that_was_made_in_another_tab_is_not_called_for_again(torg_table, loaded_dice):
    table = torg_table
    table.gm.move("call", who=1, skill="dodge", difficulty=25)
    form = move_form(table.player1, "roll")
    loaded_dice(6)
    table.player1.move("roll")
    assert f"{moves.GONE} Its dice had already been rolled." in form.send().text
