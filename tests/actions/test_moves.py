import pbp_dare
import pytest

from games import core
from games.refusal import Refusal
from pbp.actions.characters import sheets as characters
from pbp.actions.play import moves as actions
from pbp.play.models import Wait
from pbp.rolls.models import Entry

ROLL = "m1-1-roll-1-0", "t/1/move/1.roll.1.0/"


def awaited():
    return [str(wait) for wait in Wait.objects.order_by("id")]


def test_a_move_posts_its_prose_dice_and_lines_and_passes_the_turn_on(table):
    table.gm.move("call", height=1, text="A high wall.")
    assert awaited() == ["Brisa to roll"]
    response = table.player1.form(*ROLL).send({"f-luck": "on"}, body="Up she goes.")
    assert response.url == "/c/barrow/t/1/?page=last#composer"
    post = table.posts()[-1]
    assert [part.text for part in post.parts.order_by("id")][:2] == [
        "Up she goes.",
        "Dared and done.",
    ]
    assert (post.speaker, post.entries.count()) == ("Brisa", 1)
    assert table.player1.character.sheet["luck"] == 0
    assert awaited() == ["Brisa to boast"]


def test_bad_answers_are_marked_by_their_field_and_the_rest_is_kept(table):
    form = table.gm.form()
    form = form.again(form.send(attach=table.gm.token("call"), body="A high wall."))
    response = form.send({"f-height": "tall", "f-hidden": "on"})
    assert response.status_code == 422
    assert 'id="attached-height-note">Height must be a whole number' in response.text
    again = form.again(response)
    assert (again["body"], again["f-height"], again["f-hidden"]) == ("A high wall.", "tall", "on")
    assert table.open_tests() == []
    again.send({"f-height": " 5 "})
    assert table.open_tests()[0].state["height"] == 5


def test_a_test_that_changed_is_shown_before_any_dice_are_drawn(table):
    table.gm.move("call")
    form = table.player1.form(*ROLL)
    table.gm.move("raise")
    response = form.send(body="Here goes.")
    assert "changed while you were writing" in response.text
    assert "Height 5" in response.text
    assert table.rolls() == []
    form.again(response).send()
    assert table.posts()[-1].source == "Here goes."


def test_a_move_that_has_gone_hands_the_text_back(table):
    table.gm.move("call")
    form = table.player1.form(*ROLL)
    table.gm.move("cancel")
    response = form.send(body="All that effort.")
    assert response.status_code == 422
    form.form_id = "gone"
    form.again(response).send()
    assert (table.posts()[-1].source, table.rolls()) == ("All that effort.", [])


def test_a_blocked_option_is_refused_with_its_rule(table):
    table.gm.move("call")
    table.player1.move("roll", luck=True)
    table.gm.move("call")
    with pytest.raises(Refusal, match="No luck is left"):
        table.player1.move("roll", luck=True)
    assert len(table.rolls()) == 1


def test_nobody_makes_anothers_move_but_a_gm_who_is_named_and_uses_their_own_dice(table):
    table.gm.move("call")
    for token in ("1.roll.1.0", "1.cancel.0.0", "0.trophy.0.2"):
        assert table.player2.send(f"t/1/move/{token}/").status_code == 404
        assert table.player2.form().send(move=token, body="x").status_code == 404
    table.cogm.move("roll")
    assert Entry.objects.get(kind="roll").roller == table.cogm.seat.roller
    assert "played by the GM, cogm" in table.player2.read()


def test_a_hidden_number_reaches_only_the_gms(table):
    table.gm.move("call", height=7331, hidden=True)
    assert "Height 7331" in table.cogm.read()
    assert "Height hidden" in table.player1.read()


def test_voiding_a_roll_refunds_it_and_reopens_a_finished_test(table):
    table.gm.move("call")
    table.player1.move("roll", luck=True)
    table.player1.move("boast")
    actions.void(table.gm.by, Entry.objects.get(kind="roll"), "Wrong wall")
    assert table.player1.character.sheet["luck"] == 1
    assert awaited() == ["Brisa to roll"]
    assert "is void: Wrong wall" in table.reader.read()
    with pytest.raises(Refusal, match="still stands"):
        actions.void(table.gm.by, Entry.objects.get(kind="roll"), "Twice")


def test_a_standing_order_answers_a_wait_that_is_already_open(table):
    table.gm.move("call")
    table.player1.move("roll")
    with pytest.raises(Refusal, match="own player"):
        characters.give_orders(table.gm.by, table.player1.character, ["modest"])
    table.player1.send("characters/1/orders/", {"orders": "modest"})
    assert (awaited(), table.open_tests()) == ([], [])


def test_a_rule_that_refuses_after_rolling_reveals_and_spends_nothing(table, monkeypatch):
    def peek(self, state: core.AnyTable, lucky, dice):
        raise Refusal(str(dice.roll("1d6", label="").faces))

    table.gm.move("call")
    commitment = table.player1.seat.commitment
    monkeypatch.setattr(pbp_dare.Dare, "roll", peek)
    with pytest.raises(RuntimeError, match="after its dice"):
        table.player1.move("roll")
    assert (table.rolls(), table.player1.seat.commitment) == ([], commitment)


def test_a_move_returns_only_to_its_own_campaign(table):
    response = table.gm.send("t/1/move/0.trophy.0.1/?back=//elsewhere.example/")
    assert response.url == "/c/barrow/t/1/?page=last#composer"
