"""A chase as the site has it: stale forms, undo, voids, and who is shown what."""

import pytest

from games.refusal import Refusal
from games.torg.task import standing
from pbp import audience
from pbp.actions.play import moves as play
from pbp.actions.play.undoing import undo
from pbp.actions.threads.starting import start_thread
from pbp.play.models import Wait
from pbp.rolls.models import Entry
from tests.web.test_folds import sight

pytestmark = pytest.mark.one_database

BRISA, ZOE, DUKE = 1, 2, 3


@pytest.fixture
def table(torg_table, monkeypatch):
    monkeypatch.setattr(play, "NEAR", 1)
    torg_table.gm.move("settings", drama_deck=False)
    return torg_table


def start(table, **values):
    return table.gm.move("task", **{"a_skill": "running", "a_difficulty": 5, **values})


def where(table):
    state = table.gm.state()
    return standing.summary(state, standing.shown(state))


def test_a_form_drawn_for_one_step_does_not_roll_the_next(table, loaded_dice):
    start(table, a_difficulty=6, hidden=True)
    assert [wait.who for wait in Wait.objects.order_by("id")] == ["Brisa", "Zoë O’Hara"]
    stale = table.player2.form().pressing("send")
    loaded_dice(15)
    assert table.player1.form().pressing("send").send().status_code == 302
    table.player1.move("stand")
    page = stale.send(body="Zoë runs.").content.decode()
    assert "This changed while you were writing" in page and "Zoë runs." in page
    assert "Running for step B." in page and "running 6" not in page
    assert "running 6" in table.gm.read()
    assert (len(table.rolls()), where(table)) == (1, "The heroes: on step B.")


def test_a_void_reaches_a_chase_that_is_over(table, loaded_dice):
    start(table, length=1, villains=DUKE)
    loaded_dice(2, 19)
    table.player1.move("step")
    table.player1.move("spend")
    table.gm.move("end_rounds")
    assert "The chase is over. The heroes win." in table.player2.read()
    play.void(table.gm.by, Entry.objects.filter(kind="roll").latest("n"), "A slip")
    table.player1.move("stand")
    assert where(table) == "The heroes: on step A. Duke: on step A."


def test_the_gms_changes_and_a_stand_are_undone_until_a_roll_relies_on_them(table, loaded_dice):
    undo(table.gm.by, start(table))
    assert not table.gm.state().party.tasks and not table.open_tests()
    start(table)
    undo(table.gm.by, table.gm.move("end_task"))
    undo(table.gm.by, table.gm.move("track", heroes_at=2))
    table.gm.move("track", hidden=True)
    easier = table.gm.move("track", a_difficulty=3)
    loaded_dice(15)
    table.player1.move("step")
    undo(table.gm.by, table.player1.move("stand"))
    assert where(table) == "The heroes: on step A."
    with pytest.raises(Refusal, match="Dice rolled since"):
        undo(table.gm.by, easier)


def test_a_task_in_a_private_thread_stays_there_though_the_whole_party_reads_it(table):
    readers = audience.of([table.player1.seat.number, table.player2.seat.number], gms=True)
    number = int(start_thread(table.gm.by, "Below", "scene", who=readers).result)
    start(table, title="Cracking the safe", thread=number)
    assert "step A" not in table.player1.read() and "Cracking" not in table.player1.read()
    assert "Cracking" in table.player1.read(f"t/{number}/side/")
    assert "Try step A" in table.player1.read(f"t/{number}/")


@pytest.mark.parametrize("words", ["", "He runs."])
def test_the_roll_after_a_void_is_told_after_its_notice(table, loaded_dice, words):
    start(table, villains=DUKE, a_difficulty=10)
    loaded_dice(15, 16)
    table.gm.move("step", about=DUKE, text=words)
    play.void(table.gm.by, Entry.objects.filter(kind="roll").latest("n"), "A slip")
    table.gm.move("roll")
    before, _, after = sight(table.player2).lower().partition("is void: a slip")
    assert "step a void" in before and "succe" not in before and "succe" in after
