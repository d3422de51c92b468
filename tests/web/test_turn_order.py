"""The custom game's turn order, through the site."""

import re
from datetime import timedelta

import pytest
from django.utils import timezone

from games.custom.sheet import Sheet
from games.refusal import Refusal
from pbp import audience, sweep
from pbp.actions.campaigns import parties
from pbp.actions.characters import sheets, standing
from pbp.actions.clocks import changing
from pbp.actions.play import moves, undoing
from pbp.actions.threads import starting
from pbp.play.models import Wait
from pbp.rolls.models import Entry
from tests.web.test_folds import sight

pytestmark = [pytest.mark.one_database, pytest.mark.usefixtures("unchecked_queries")]
BRISA, ZOE, OGRE = 1, 2, 3


@pytest.fixture
def table(new_table):
    table = new_table("custom")
    sheets.make_npc(table.gm.by, "Ogre", Sheet(usual=731))
    return table


def start(table, way="singly", first="party", **more):
    return table.gm.move("start_order", way=way, first=first, npcs=[OGRE], **more)


def waits():
    return sorted(Wait.objects.values_list("who", flat=True))


def test_a_turn_is_one_post_and_one_press_and_a_stale_tab_ends_no_other(table):
    start(table)
    box, stale = (table.player1.form().pressing("send") for _ in range(2))
    for _ in range(2):
        box.send(body="I kick the door in.")
    assert waits() == ["Zoë O’Hara"]
    assert [post.source for post in table.posts()].count("I kick the door in.") == 1
    table.player2.move("end_turn")
    table.gm.form().pressing("send").send(body="The ogre roars.")
    refused = stale.send(body="Words from an old tab.").content.decode()
    assert "This changed while you were writing" in refused
    assert "Words from an old tab." in refused
    assert waits() == ["Brisa"]
    assert "Round 2: Brisa’s turn" in table.player2.read()


def test_players_are_told_under_the_reply_box_which_npc_the_gm_is_awaited_for(table):
    def awaited(person):
        return re.search(r'<p id="awaited".*?</p>', person.read(), re.S)[0]

    start(table, first="others")
    assert "Round 1: Ogre’s turn." in awaited(table.player1)
    assert "Ogre" not in awaited(table.gm)
    table.gm.move("end_turn")
    assert "Round 1" not in awaited(table.player2)


def test_a_roll_ends_the_turn_that_its_form_was_drawn_in_and_no_later_one(table):
    start(table, "sides")
    stale = table.player2.tab("test")
    table.player1.tab("test").send(body="I swing.")
    assert "Brisa" not in waits()
    table.player2.move("end_turn")
    table.gm.move("end_turn")
    stale.send()
    assert "Zoë O’Hara" in waits()


def test_the_reply_box_opens_at_a_called_roll_before_the_turn(table):
    start(table)
    table.gm.move("call", who=[BRISA])
    assert table.player1.form().pressing("send")["move"] == table.player1.token("roll")


def test_a_link_to_ones_turn_opens_at_a_roll_that_is_owed_and_its_tab_still_ends_it(table):
    start(table)
    table.gm.move("call", who=[BRISA])
    for query, key in (("card=1", "roll"), ("move=1", "end_turn")):
        page = table.player1.read(f"t/1/?page=last&{query}")
        assert f'name="move" value="{table.player1.token(key)}"' in page


def test_owing_a_roll_is_not_having_the_turn(table):
    start(table)
    table.player1.move("end_turn")
    table.gm.move("call", who=[BRISA])
    order = re.search(r'<ul class="places">.*?</ul>', table.gm.read(), re.S)[0]
    marks = [re.findall("owes a roll|To move|done", row) for row in order.split("<li")[1:]]
    assert marks == [["owes a roll", "done"], ["To move"], []]


def folds(person):
    return re.findall(r'<details id="f-.*?</details>', person.read(), re.S)


def test_turns_are_folded_under_all_their_names_and_under_no_test(table):
    start(table)
    table.gm.move("call", who=[BRISA])
    table.player1.move("end_turn")
    table.player2.move("end_turn")
    table.player1.move("roll")
    (turns,) = [fold for fold in folds(table.reader) if "End of turn" in fold]
    assert "End of turn for Brisa and Zoë O’Hara</span></summary>" in turns
    assert 'class="result' not in turns


def test_a_clocks_tick_among_turns_is_told_once(table):
    clock = changing.add_clock(table.gm.by, "Moonrise", 4).result
    start(table)
    table.player1.move("end_turn")
    changing.tick_clock(table.gm.by, clock)
    assert "End of turn for Brisa · “Moonrise” stands at 1 of 4</span>" in folds(table.reader)[-1]


def test_a_fold_is_named_for_what_its_posts_did(table, loaded_dice):
    loaded_dice(*[1] * 8)
    table.gm.move("call", who=[BRISA], text="A wall.")
    table.player2.move("help", text="I give her a leg up.")
    table.player1.move("roll", text="Up I go.")
    table.gm.move("call", who=[ZOE])
    table.player2.move("roll")
    table.gm.write("It all goes badly.")
    for _ in range(2):
        table.gm.move("rule")
    seen = sight(table.reader)
    assert "I give her a leg up. Helps Brisa Up I go." in seen
    assert seen.endswith("badly. The GM rules on Zoë O’Hara’s Bold roll and Brisa’s Bold roll")


def test_the_order_is_told_after_its_post_and_its_dice_which_read_highest_first(table, loaded_dice):
    loaded_dice(1, 1, 6, 6, 4, 4)
    start(table, first="once", text="Fight!")
    told = r"Fight! Zoë O’Hara’s init.* Ogre’s init.* Brisa’s init.* Round 1\. The order: "
    assert re.match(told, sight(table.reader))


def test_undo_is_offered_for_the_latest_turn_only(table):
    start(table)
    first, second = table.player1.move("end_turn"), table.player2.move("end_turn")

    def offered():
        return [f"undo-{each.key}" in table.gm.read("gm/log/") for each in (first, second)]

    assert offered() == [False, True]
    with pytest.raises(Refusal, match="changed the turn order since"):
        undoing.undo(table.gm.by, first)
    undoing.undo(table.gm.by, second)
    assert offered() == [True, False]


def test_the_deadline_passes_each_turn_and_then_waits_for_the_gm(table):
    start(table)
    pace, now, seen = timedelta(hours=table.campaign.pace, minutes=1), timezone.now(), []
    for n in range(1, 6):
        sweep.once(now + n * pace)
        seen += Wait.objects.values_list("what", flat=True)
    assert seen == ["take a turn", "move for Ogre", *["start the next round"] * 3]


def test_undo_gives_a_turn_back_and_takes_back_a_start(table):
    started = start(table)
    undoing.undo(table.gm.by, table.player1.move("end_turn"))
    assert waits() == ["Brisa"]
    undoing.undo(table.gm.by, started)
    assert (waits(), table.gm.state().party.cast) == ([], ())


def test_an_npcs_numbers_reach_no_player_and_a_void_asks_the_gm_to_roll_again(table):
    start(table, first="once")
    assert "Quick 731" in table.gm.read()
    assert "Quick 731" not in table.player1.read() + table.player1.read("rolls/")
    assert [roll["notation"] for roll in table.rolls()[0]["rolls"]] == ["2d6"] * 3
    moves.void(table.gm.by, Entry.objects.get(kind="roll"), "Too soon")
    assert list(Wait.objects.values_list("what", flat=True)) == ["settle the order"]
    table.gm.form().pressing("send").send()
    assert list(Wait.objects.values_list("what", flat=True)) == ["move for Ogre"]


def test_the_turn_passes_from_whoever_retires_or_splits_off(table):
    start(table)
    standing.set_standing(table.gm.by, table.player1.character, "retired")
    assert waits() == ["Zoë O’Hara"]
    parties.regroup(table.gm.by, [ZOE], [], None, "Scouts")
    assert waits() == ["The GM"]


def test_an_order_in_a_private_thread_is_unknown_outside_it(table):
    only = audience.of([table.player1.seat.number])
    starting.start_thread(table.gm.by, "Aside", "scene", who=only)
    revision = table.player2.seat.revision, table.campaign.revision
    start(table, thread=3)
    assert waits() == ["Brisa"]
    assert "Round 1" in table.player1.read("t/3/")
    assert "Round 1" not in table.player2.read() + table.player2.read("")
    assert (table.player2.seat.revision, table.campaign.revision) == revision


@pytest.mark.parametrize("button", ["card", "status"])
def test_ending_the_order_from_a_stale_tab_ends_no_newer_one(table, button):
    start(table)
    tokens = [each.token for each in table.gm.moves() if each.offer.label == "End the turn order"]
    token = dict(zip(["card", "status"], tokens, strict=True))[button]
    path = f"t/1/?page=last&move={token}"
    fresh, stale = (table.gm.form(path=path).pressing("send") for _ in range(2))
    fresh.send(body="They flee.")
    assert waits() == []
    start(table)
    refused = stale.send(body="Words from an old tab.").text
    assert waits() == ["Brisa"]
    assert "no longer open" in refused
    assert "Words from an old tab." in refused
