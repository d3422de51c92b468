"""A squad's move and the same again, through the site's voids, undo and stale forms."""

import pytest

from games.refusal import Refusal
from games.torg import GAME
from games.torg.damage import Damage
from pbp.actions.characters.npcs import add_npcs
from pbp.actions.play import moves as play
from pbp.actions.play.undoing import undo
from pbp.rolls.models import Entry
from tests.web.test_torg_second_steps import BRISA, ZOE, damage, void

pytestmark = pytest.mark.one_database

SQUAD = {"who": "squad:Trooper", "target": "heroes"}


@pytest.fixture
def table(new_table, monkeypatch):
    monkeypatch.setattr(play, "NEAR", 1)
    table = new_table("torg")
    trooper = GAME.quick_npc(13).but(stormer=True, possibilities=2)
    add_npcs(table.gm.by, "Trooper", trooper, 3, squad=True)
    return table


def test_a_void_takes_back_a_squads_move_even_after_an_undo(table, loaded_dice):
    table.gm.move("settings", drama_deck=False)
    table.gm.move("round", joining=["squad:Trooper"])
    loaded_dice(15, 15, 2)
    table.gm.move("call", **SQUAD)
    undo(table.gm.by, table.gm.move("stand"))
    assert [row.kind for row in table.open_tests()] == ["turn", "volley"]
    table.gm.move("spend", actor=5)
    table.gm.move("stand")
    for player in (table.player1, table.player2):
        player.move("pass")
        player.move("take")
    loaded_dice(13)
    table.gm.move("roll")
    table.player1.move("take")
    assert table.player1.read().count("2 of 2 hit: Brisa and Zoë O’Hara") == 1
    void(table, 0)
    state = table.gm.state()
    assert (damage(table), damage(table, ZOE), state.party.round.actions) == (
        Damage(),
        Damage(),
        {},
    )
    assert state.sheet(5).possibilities == 2
    assert not Entry.objects.filter(kind="roll", voided=False).exists()
    assert [row.kind for row in table.open_tests()] == ["turn"]
    assert "2 of 2 hit" not in table.player1.read()


def test_a_squads_void_is_told_shortly_and_its_members_are_folded_away(table, loaded_dice):
    loaded_dice(2, 3, 4)
    table.gm.move("call", **SQUAD)
    void(table, 0)
    story = table.player1.read()
    assert "and 2 more rolls) is void: A slip" in story and story.count("3 rolls") == 1
    assert "Trooper, one by one" in table.gm.read(f"t/1/move/{table.gm.token('call')}/")


def test_in_the_villains_turn_the_reply_box_opens_on_their_undecided_roll(table, loaded_dice):
    table.gm.move("settings", drama_deck=False)
    table.gm.move("round", joining=["squad:Trooper"])
    table.gm.move("initiative", first="villains")
    loaded_dice(2, 3, 4)
    table.gm.move("call", **SQUAD)
    assert "hold" not in [move.offer.key for move in table.player1.moves()]
    assert "Post and let all stand" in table.gm.read()


def test_an_undo_that_game_time_prevents_says_so(table):
    table.gm.move("settings", drama_deck=False)
    table.gm.move("round", joining=["squad:Trooper"])
    table.gm.move("damage", about=5, wounds=1, k=True)
    resisted = table.gm.move("resist", actor=5, k=False)
    table.gm.move("round")
    with pytest.raises(Refusal, match=r"Even a new round can.*Change a blow"):
        undo(table.gm.by, resisted)


def test_an_earlier_call_can_be_undone_and_is_then_forgotten(table):
    first = table.gm.move("call", who=BRISA, skill="find", difficulty=77, hidden=True)
    second = table.gm.move("call", who=BRISA, skill="trick", difficulty=12)
    third = table.gm.move("call", **SQUAD, invite=True)
    undo(table.gm.by, third)
    assert table.gm.find("again").offer.label == "Do the same again: Brisa"
    undo(table.gm.by, first)
    undo(table.gm.by, second)
    assert not table.open_tests() and not table.gm.state().party.calls


def test_the_same_again_is_refused_from_a_tab_that_showed_another_call(table):
    table.gm.move("call", who=BRISA, skill="find", difficulty=12)
    stale = table.gm.tab("again")
    table.gm.move("call", **SQUAD, later=True)
    assert "This changed while you were writing" in stale.send().content.decode()
    assert not table.rolls()


def test_the_button_beside_the_reply_box_makes_the_call_again_in_one_press(table):
    table.gm.move("call", who=BRISA, skill="find", difficulty=12)
    table.gm.form().pressing(table.gm.token("again")).send()
    assert len(table.open_tests()) == 2
