"""Where features meet: private threads, moderation and voids, with a real game in play."""

import json

import pytest

from games.dice import verify
from games.refusal import Refusal
from pbp import audience
from pbp.actions.characters import sheets as characters
from pbp.actions.characters.standing import hand_character
from pbp.actions.play import moves as play
from pbp.actions.play.undoing import undo
from pbp.actions.seats import membership as seats
from pbp.actions.threads import starting as threads
from pbp.actions.threads.arranging import arrange_thread
from pbp.actions.threads.readers import set_readers
from pbp.actions.turns import absences, deadlines
from pbp.queries.scene import Scene
from pbp.rolls.models import Entry
from pbp.web.play.display import SceneDisplay as Desk
from tests.actions.turns import ask, awaited, later, ways_in

BRISA, ZOE, NPC = 1, 2, 3
ASIDE = 3


def only(*people):
    return audience.of(person.seat.number for person in people)


def with_aside(table):
    """Thread 3 is a scene for the GMs and Brisa's player."""
    characters.make_npc(table.gm.by, "Eel", table.campaign.rulebook.quick_npc(3))
    threads.start_thread(table.gm.by, "Aside", "scene", who=only(table.player1))
    return table


def arrange(table, number=1, **switches):
    thread = table.thread(number)
    arrange_thread(table.gm.by, thread, thread.title, thread.kind, **switches)


def labels(person):
    """Of the rolls that this person can read in their log, which must be sound."""
    text = person.read("rolls.json")
    verify.check(text)
    entries = [each for each in json.loads(text)["entries"] if each["kind"] == "roll"]
    return [json.loads(each["body"])["rolls"][0]["label"] for each in entries if each["body"]]


def test_an_npcs_early_roll_in_a_private_thread_is_opened_to_that_thread_only(new_table):
    table = with_aside(new_table("torchbearer"))
    table.gm.move("call", thread=ASIDE, who=BRISA, skill="Health", against=NPC)
    assert labels(table.player1) == []
    table.player1.move("roll", thread=ASIDE)
    assert labels(table.player1) == ["Eel: Health", "Brisa: Health"]
    assert labels(table.player2) == []
    set_readers(table.gm.by, table.thread(ASIDE), only(table.player1, table.player2))
    assert labels(table.player2) == labels(table.player1)


@pytest.mark.parametrize("to_all", [False, True])
def test_a_threads_new_readers_see_its_open_dice_and_none_of_its_secret_ones(new_table, to_all):
    table = with_aside(new_table("torg"))
    gm, old, new = table.gm, table.player1, table.player2
    old.write("[roll=Open]1d6[/roll]", ASIDE)
    old.write("[quote][roll=Quoted]1d6[/roll][/quote] [roll secret]1d6 # Sly[/roll]", ASIDE)
    gm.write("Hm. [private=Brisa][roll=Whispered]1d6[/roll][/private]", ASIDE)
    gm.move("deal", thread=ASIDE)
    gm.move("call", thread=ASIDE, who=BRISA, skill="find", difficulty=99)
    old.move("roll", thread=ASIDE)
    set_readers(gm.by, table.thread(ASIDE), audience.EVERYONE if to_all else only(old, new))
    assert labels(new) == ["Open", "Brisa’s find"]
    assert labels(table.reader) == (labels(new) if to_all else [])
    assert new.read(f"t/{ASIDE}/").count("data-entry=") == 2

    hand_character(gm.by, old.character, new.seat)
    new.move("spend", thread=ASIDE)
    assert labels(new)[-1] == "Brisa’s find, with a possibility"


def test_making_a_thread_private_takes_no_roll_out_of_anyones_log(table):
    table.gm.write("[roll=Unlucky]1d6[/roll]")
    set_readers(table.gm.by, table.thread(), only(table.player1))
    assert labels(table.player2) == ["Unlucky"]


def test_a_locked_thread_awaits_the_gm_and_costs_no_player_their_choice(new_table):
    table = new_table("torg")
    table.gm.move("call", who=BRISA, skill="find", difficulty=99)
    table.player1.move("roll")
    arrange(table, locked=True)
    assert awaited(table.player1) == ["The GM"]
    assert "unlock the thread" in table.gm.read()
    deadlines.lapse_steps(later(25))
    arrange(table, locked=False)
    assert awaited(table.player1) == ["Brisa"]
    assert not table.player1.find("spend").offer.blocked
    deadlines.lapse_steps(later(25))
    assert awaited(table.player1) == ["The GM"]


def test_a_test_does_not_await_a_new_player_who_cannot_read_its_thread(new_table):
    table = with_aside(new_table("torg"))
    table.gm.move("damage", thread=ASIDE, about=BRISA, shock=1)
    hand_character(table.gm.by, table.player1.character, table.player2.seat)
    assert awaited(table.gm) == ["The GM"]
    assert len(ways_in(table.gm)) == 1


def test_the_gm_steps_in_for_a_suspended_account(table):
    table.gm.move("call", who=BRISA)
    table.player1.user.is_active = False
    table.player1.user.save()
    absences.note_absences(later(0))
    assert "The GM" in awaited(table.gm)


def test_an_ask_stops_naming_a_character_who_has_changed_hands(table):
    ask(table, table.player1)
    hand_character(table.gm.by, table.player1.character, table.player2.seat)
    assert awaited(table.gm) == ["player1"]


def test_a_void_reopens_no_test_in_an_archived_thread(new_table):
    table = new_table("torg")
    table.gm.move("call", who=BRISA, skill="find", difficulty=0, modifier=20)
    table.player1.move("roll")
    table.player1.move("stand")
    arrange(table, archived=True)
    with pytest.raises(Refusal, match="archive"):
        play.void(table.gm.by, Entry.objects.get(kind="roll"), "Wrong skill")
    assert table.open_tests() == []


def test_a_discard_in_a_private_thread_ends_the_wait_for_it_and_undo_brings_it_back(new_table):
    table = with_aside(new_table("torg"))
    table.gm.move("deal")
    table.gm.move("award_card", about=BRISA)
    table.player1.move("draw")
    assert awaited(table.gm) == ["Brisa"]
    [choices] = table.player1.find("discard", ASIDE).offer.fields
    discard = table.player1.move("discard", thread=ASIDE, cards=[choices.options[0].value])
    assert (awaited(table.gm), table.open_tests()) == ([], [])
    undo(table.gm.by, discard)
    assert awaited(table.gm) == ["Brisa"]


def test_a_death_in_the_open_reaches_a_test_in_a_private_thread(new_table):
    table = with_aside(new_table("torchbearer"))
    table.gm.move("call", thread=ASIDE, who=BRISA, skill="Health", ob=2)
    table.gm.move("award-condition", about=BRISA, condition="Dead")
    assert awaited(table.gm) == ["The GM"]


def test_a_cancelled_torg_action_voids_its_dice_in_the_log(new_table):
    table = new_table("torg")
    table.gm.move("call", who=BRISA, skill="find", difficulty=99)
    table.player1.move("roll")
    table.player1.move("spend")
    table.gm.move("cancel")
    assert list(Entry.objects.filter(kind="roll").values_list("voided", flat=True)) == [True] * 2
    assert len(labels(table.reader)) == 2
    assert table.gm.state().sheet(BRISA).possibilities == 10


def test_taking_over_one_of_the_party_does_not_show_the_gm_its_script(new_table):
    table = with_aside(new_table("torchbearer"))
    table.gm.move("conflict", foes=[NPC], captain=BRISA, disposition=4)
    table.player1.move("roll")
    deadlines.lapse_steps(later(25))
    table.player1.move("script", action_1="Feint")
    seats.leave(table.player2.by)

    def first_action(person):
        desk = Desk(person.viewer, Scene(table.campaign, table.thread()), "")
        return desk.cards[0].view.teams[0].script[0].action

    assert (first_action(table.player1), first_action(table.gm)) == ("Feint", "")
