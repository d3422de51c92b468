"""The GM's log, and undo."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.fields import filled
from games.refusal import Refusal
from pbp.actions.characters import sheets as characters
from pbp.actions.play import moves as play
from pbp.actions.play.undoing import undo
from pbp.play.models import Wait
from pbp.queries import gm_log as history
from pbp.queries.scene import Scene
from pbp.rolls.models import Entry
from pbp.threads.models import Part


def edit(table, number, **values):
    character = table.campaign.characters.get(number=number)
    sheet = table.campaign.rulebook.sheet_type.model_validate({**character.sheet, **values})
    return characters.edit_sheet(table.gm.by, character, character.name, character.sheet, sheet)


def test_undo_puts_back_only_what_the_event_changed_and_says_so_once(table):
    award = table.gm.move("trophy", about=1)
    edit(table, 1, nerve=7)
    version = table.player1.character.version
    form = table.gm.form(f"undo-{award.key}", f"gm/log/{award.key}/undo/")
    assert [form.send().status_code for _ in range(2)] == [302, 302]
    brisa = table.player1.character
    assert (brisa.sheet["trophies"], brisa.sheet["nerve"], brisa.version) == (0, 7, version + 1)
    assert table.player2.read().count("Undone: Brisa wins a trophy.") == 1
    table.gm.move("trophy", about=1)
    with pytest.raises(Refusal, match="already been undone"):
        undo(table.gm.by, award)


def test_a_value_that_has_moved_on_blocks_undo_until_the_later_change_is_undone(table):
    first, second = (table.gm.move("trophy", about=1) for _ in range(2))
    assert "changed Brisa’s sheet since" in table.gm.read(f"gm/log/{first.key}/undo/")
    undo(table.gm.by, second)
    undo(table.gm.by, first)
    assert table.player1.character.sheet["trophies"] == 0


def test_a_sessions_close_is_undone(table):
    undo(table.gm.by, play.close_session(table.gm.by, 1, {}))
    assert (table.campaign.session, table.player1.character.sheet["luck"]) == (1, 1)
    assert "Undone: Session 1 is closed." in table.player1.read()


@pytest.mark.parametrize("game", ["torchbearer", "torg"])
def test_a_real_games_close_is_undone_to_the_letter(new_table, game):
    table = new_table(game)
    before = table.gm.state()
    offer = play.closing(Scene(table.campaign, table.thread()))
    changes = {"pool_1": 3} if game == "torg" else {}
    close = play.close_session(table.gm.by, 1, filled(offer.fields, changes))
    assert table.gm.state() != before
    undo(table.gm.by, close)
    assert table.gm.state() == before


def test_dice_are_never_undone_nor_what_they_relied_on(table):
    nerve, bystander = edit(table, 1, nerve=9), edit(table, 2, nerve=9)
    close = play.close_session(table.gm.by, 1, {})
    call = table.gm.move("call", who=1)
    roll = table.player1.move("roll")
    for event, why in [
        (roll, "voided, never undone"),
        (call, "changed the test"),
        (nerve, "relied on Brisa’s sheet"),
        (close, "Dice rolled since"),
    ]:
        with pytest.raises(Refusal, match=why):
            undo(table.gm.by, event)
    undo(table.gm.by, bystander)
    play.void(table.gm.by, Entry.objects.get(kind="roll"), "The sheet was wrong")
    undo(table.gm.by, nerve)
    assert [who.sheet.nerve for who in table.gm.state().players] == [3, 3]


def rename(table, number, name):
    character = table.campaign.characters.get(number=number)
    sheet = table.campaign.rulebook.sheet_type.model_validate(character.sheet)
    characters.edit_sheet(table.gm.by, character, name, character.sheet, sheet)


@pytest.fixture
def attacked(torg_table, loaded_dice):
    """Duke has rolled against Brisa, who has neither posted nor been changed. Gives two edits."""
    edits = [edit(torg_table, who, armour=2) for who in (1, 2)]
    loaded_dice(1)
    torg_table.gm.move("call", who=3, skill="unarmed combat", target=1, stakes="The Bell")
    return edits


def test_who_took_part_in_a_roll_is_known_by_id_whatever_they_are_called(torg_table, attacked):
    target, bystander = attacked
    rename(torg_table, 1, "Sable")
    rename(torg_table, 2, "Brisa")
    with pytest.raises(Refusal, match="relied on Sable’s sheet"):
        undo(torg_table.gm.by, target)
    undo(torg_table.gm.by, bystander)


def test_a_line_that_was_stored_without_ids_is_read_for_a_whole_name(torg_table, attacked):
    target, bystander = attacked
    Part.objects.update(characters=[])
    rename(torg_table, 2, "Bris")
    with pytest.raises(Refusal, match="relied on Brisa’s sheet"):
        undo(torg_table.gm.by, target)
    undo(torg_table.gm.by, bystander)


def test_a_free_roll_does_not_block_undo(table):
    award = table.gm.move("trophy", about=1)
    table.player1.write("[roll]1d6[/roll]", character=1)
    undo(table.gm.by, award)
    assert table.player1.character.sheet["trophies"] == 0


def test_a_test_goes_back_with_its_stage_deadline_and_waits(table):
    call = table.gm.move("call", who=1)
    stale = table.player1.find("roll").stamp
    undo(table.gm.by, table.gm.move("cancel"))
    (test,) = table.open_tests()
    wait = Wait.objects.get()
    assert (test.stage, wait.who, wait.deadline) == ("roll", "Brisa", test.deadline)
    assert test.deadline is not None
    assert table.player1.find("roll").stamp != stale
    undo(table.gm.by, call)
    assert not table.open_tests()
    assert not Wait.objects.exists()


def test_undoing_an_npcs_edit_tells_the_players_nothing(table):
    characters.make_npc(table.gm.by, "The Wight", table.campaign.rulebook.quick_npc(4))
    change = edit(table, 3, nerve=8)
    revision = table.player1.viewer.revision
    undo(table.gm.by, change)
    assert "Undone: The Wight" in table.gm.read()
    assert "Wight" not in table.player1.read()
    assert table.player1.viewer.revision == revision


def test_a_revealed_script_cannot_be_taken_back(new_table, loaded_dice):
    table = new_table("torchbearer")
    characters.make_npc(table.gm.by, "Rats", table.campaign.rulebook.quick_npc(3))
    table.gm.move("conflict", foes=["3"], captain=1, party=["1"], disposition=5, type="kill")
    loaded_dice(*[4] * 20)
    for _ in range(6):
        waiting = [move for move in table.player1.moves() if move.offer.waiting]
        if not waiting or waiting[0].offer.key == "script":
            break
        table.player1.move(waiting[0].offer.key)
    script = {f"action_{n}": "Attack" for n in (1, 2, 3)}
    undo(table.gm.by, table.gm.move("script", **script))
    theirs = table.player1.move("script", **{**script, "action_3": "Feint"})
    ours = table.gm.move("script", **script)
    for event, why in [(ours, "cannot be unseen"), (theirs, "changed the test")]:
        with pytest.raises(Refusal, match=why):
            undo(table.gm.by, event)
    assert "Feint" not in table.gm.read("gm/log/") + table.gm.read(f"gm/log/{theirs.key}/undo/")


def test_only_a_gm_reads_the_log_or_undoes(table):
    award = table.gm.move("trophy", about=1)
    assert table.player1.get("gm/log/").status_code == 404
    assert table.player1.send(f"gm/log/{award.key}/undo/").status_code == 404


def test_the_log_filters_by_kind_person_and_sheet(table):
    table.gm.move("trophy", about=1)
    table.cogm.move("trophy", about=2)
    edit(table, 2, nerve=5)

    def shown(query):
        page = table.gm.read(f"gm/log/?{query}")
        return [words in page for words in ("Brisa wins", "O’Hara wins", "Nerve 3 → 5")]

    assert shown("") == [True, True, True]
    assert shown("kind=edits") == [False, False, True]
    assert shown(f"who={table.cogm.seat.number}") == [False, True, False]
    assert shown("character=2&kind=play") == [False, True, False]
    assert table.gm.get("gm/log/?who=99999999999999999999").status_code == 422
    assert table.gm.get("gm/log/?before=%00").status_code == 404


def test_the_logs_pages_miss_nothing_and_neither_count_nor_skip(table, monkeypatch):
    monkeypatch.setattr(history, "PAGE", 4)
    for _ in range(10):
        table.gm.move("trophy", about=1)
    query, seen = "?kind=play", []
    with CaptureQueriesContext(connection) as queries:
        while query:
            page = table.gm.read(f"gm/log/{query}")
            seen += map(int, re.findall(r"Trophies \d+ → (\d+)", page))
            older = re.search(r'href="([^"]*)" rel="next"', page)
            query = older and older[1].replace("&amp;", "&")
    assert seen == list(range(10, 0, -1))
    on_events = [each["sql"] for each in queries if "campaigns_event" in each["sql"]]
    assert not any("OFFSET" in sql or "COUNT(" in sql for sql in on_events)


def preview(table, event):
    page = table.gm.read(f"gm/log/{event.key}/undo/")
    return re.findall("<p>(.*?)</p>", re.search('<div class="preview">(.*?)</div>', page)[1])


def test_a_change_to_the_table_is_undone_after_a_roll_that_it_had_no_bearing_on(torg_table):
    table = torg_table
    table.gm.move("deal")
    table.gm.move("call", who=1, skill="dodge", difficulty=12)
    before = table.gm.state()
    changes = [
        table.gm.move("settings", allowance=7),
        table.gm.move("minutes", minutes=5),
        edit(table, 3, armour=2),
    ]
    table.player1.move("roll")
    for change in changes:
        undo(table.gm.by, change)
    after = table.gm.state()
    assert (after.settings, after.party.seconds) == (before.settings, before.party.seconds)
    assert after.sheet(3) == before.sheet(3)


def test_a_change_to_the_table_that_shaped_a_roll_is_not_undone(torg_table):
    rule = torg_table.gm.move("settings", floor_ten=not torg_table.gm.state().settings.floor_ten)
    torg_table.gm.move("call", who=1, skill="dodge", difficulty=12)
    torg_table.player1.move("roll")
    with pytest.raises(Refusal, match="relied on the table’s rules"):
        undo(torg_table.gm.by, rule)


def test_the_preview_says_what_would_change_and_to_what(torg_table):
    table = torg_table
    [rule] = preview(table, table.gm.move("settings", allowance=7))
    assert rule.endswith("7 → 10")
    assert any("→" in line for line in preview(table, table.gm.move("minutes", minutes=5)))
    [test] = preview(table, table.gm.move("call", who=1, skill="dodge", difficulty=12))
    assert "Brisa" in test and test.endswith("is closed.")
