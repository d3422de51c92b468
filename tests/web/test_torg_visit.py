"""A player's round in one visit, pressing only the button that the reply box puts forward."""

import re

import pytest

from games.torg import GAME
from games.torg.damage import Damage
from pbp.actions.characters import sheets
from pbp.actions.characters.npcs import add_npcs
from pbp.actions.play import moves as play
from pbp.actions.play.undoing import undo
from pbp.play.models import Wait
from pbp.rolls.models import Entry
from tests.table import Form

pytestmark = pytest.mark.one_database

BRISA, ZOE, DUKE, THUG = 1, 2, 3, 4


@pytest.fixture
def table(torg_table):
    sheets.make_npc(torg_table.gm.by, "Thug", GAME.quick_npc(8))
    return torg_table


def forward(form):
    """The key of the move that the main button makes."""
    return form.buttons["send"].get("value", ".").split(".")[1]


@pytest.mark.parametrize("htmx", [False, True])
def test_each_step_of_a_round_follows_the_last_with_no_wait_for_the_gm(table, loaded_dice, htmx):
    gm, brisa = table.gm, table.player1
    loaded_dice(*[1] * 9)
    gm.move("deal")
    gm.move("round", joining=[THUG])
    gm.move("initiative", first="heroes", heroes="", villains="", approved="attack")
    gm.move("damage", about=BRISA, wounds=1, shock=2)
    loaded_dice(5, 14, 1)
    answers = {"test": {"f-skill": "fire combat", "f-target": THUG}}
    form, pressed = brisa.form(), []
    while key := forward(form):
        pressed.append(key)
        sent = form.pressing("send").send(answers.get(key), htmx=htmx)
        form = form.again(sent) if htmx else brisa.form(path=sent.url)
        assert len(pressed) < 9
    assert pressed == ["resist", "test", "spend", "draw", "pool"]
    state = gm.state()
    assert state.sheet(THUG).damage.dead and len(state.shared.pool(BRISA)) == 1
    assert [wait.who for row in table.open_tests() for wait in row.waits.all()] == ["Zoë O’Hara"]
    # The card that she drew and the one that she pooled are steps of her action.
    story = table.player2.read().partition("A blow to Brisa")[2]
    assert len(re.findall(r'<details id="f-', story)) == 1 and "to their pool" in story


def test_a_hero_who_is_knocked_down_is_led_to_stand_up(table):
    table.gm.move("round")
    table.gm.move("initiative", first="heroes", heroes="")
    table.gm.move("damage", about=BRISA, knockdown=True)
    table.player1.move("take")
    table.player1.form().pressing("send").send()
    assert not table.gm.state().sheet(BRISA).damage.down


def test_a_spend_that_can_no_longer_be_made_gives_way_unless_there_is_text(table, loaded_dice):
    loaded_dice(*[1] * 8, 2, 2)
    table.gm.move("deal")
    table.player1.move("test")
    stale, spend = table.player1.tab("spend"), table.player1.token("spend")
    table.player1.move("spend")
    assert forward(table.player1.form(path=f"t/1/?move={spend}")) == "stand"
    refused = stale.send(htmx=True)
    assert "Only one possibility" in refused.text and forward(stale.again(refused)) == "stand"
    writing = Form(table.player1, stale.send(body="Again!").text, "composer", stale.page)
    assert (writing["tab"], writing["body"]) == (spend, "Again!")


def test_the_gm_takes_back_an_ords_death_from_the_scene_and_can_undo_that(table, loaded_dice):
    table.gm.move("introduce", about=THUG)
    loaded_dice(19)
    table.player1.move("test", skill="fire combat", target=THUG)
    undo(table.gm.by, table.player1.move("stand"))
    assert table.gm.state().sheet(THUG).damage == Damage()
    table.player1.move("stand")
    assert "Take back the blow to Thug" not in table.player1.read()
    table.gm.tab("take_back_3").send()
    assert table.gm.state().sheet(THUG).damage == Damage()
    assert "Thug is not dead after all." in table.player1.read()
    undo(table.gm.by, table.campaign.events.latest("pk"))
    table.gm.tab("change_blow").send({"f-blow_3_wounds": "1"})
    damage = table.gm.state().sheet(THUG).damage
    assert (damage.wounds, damage.dead) == (1, False)
    assert "1 wound" not in table.player1.read()


def test_blows_met_together_are_one_wait_and_survive_a_stale_tab_an_undo_and_a_void(
    table, loaded_dice, monkeypatch
):
    monkeypatch.setattr(play, "NEAR", 1)  # so that the void must find them by their links
    gm, brisa = table.gm, table.player1
    add_npcs(gm.by, "Trooper", GAME.quick_npc(14), 3, squad=True)
    fresh = gm.state().sheet(BRISA)
    loaded_dice(11, 11, 11)
    gm.move("call", who="squad:Trooper", target=BRISA, damage=19 + fresh.armour, forced=True)
    undo(gm.by, gm.move("stand"))
    assert [row.kind for row in table.open_tests()] == ["volley"]
    gm.move("stand")
    assert [wait.what for wait in Wait.objects.all()] == ["resist or take 3 blows"]

    first, second, _ = (blow.id for blow in gm.state().procedures.popitem()[1].blows)
    stale = brisa.form().pressing("send")
    gm.move("amend", **{f"blow_{first}_wounds": 2})
    assert "changed while you were writing" in stale.send(body="Not yet").text
    brisa.form().pressing("send").send({"f-blows": [first]})
    undo(gm.by, table.campaign.events.latest("pk"))
    brisa.form().pressing("send").send({"f-blows": [first, second]})
    sheet = gm.state().sheet(BRISA)
    assert (sheet.damage, sheet.spent) == (Damage(wounds=1, shock=3, k_age=0), 2)
    assert "Resisted, to 1 wound, a K and 3 shock" in table.player2.read()

    play.void(gm.by, Entry.objects.get(kind="roll"), "They were reloading")
    assert (gm.state().sheet(BRISA), table.open_tests()) == (fresh, [])
    assert "Resisted, to" not in table.player2.read()
