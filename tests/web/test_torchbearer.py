import pytest

from games.torchbearer.conditions import HARDSHIPS
from pbp.actions.campaigns import parties
from pbp.actions.characters import sheets as characters
from pbp.actions.characters import standing
from pbp.actions.play import moves as actions
from pbp.actions.play import undoing
from pbp.rolls.models import Entry

LAST = "t/1/?page=last"


@pytest.fixture
def delve(new_table):
    return new_table("torchbearer")


def tabs(player, key):
    """The same move's form, opened twice."""
    path = f"t/1/move/{player.token(key)}/"
    return [player.form("m1-" + player.token(key).replace(".", "-"), path) for _ in range(2)]


def sheet(player):
    return player.state().sheet(player.character.number)


@pytest.mark.parametrize(
    ("spend", "reason"),
    [
        ({"f-persona": "1"}, "Brisa has 0 persona"),
        ({"f-trait": "for:Quick-Witted"}, "already helped once"),
        ({"f-trait": "against:Nosy"}, "already been used against"),
    ],
)
def test_two_tabs_cannot_spend_one_point_or_trait_twice(delve, spend, reason):
    first, second = tabs(delve.player1, "test")
    first.send(spend, body="Once.")
    after = sheet(delve.player1)
    # The second tab is first told that things have changed, and then why it cannot go on.
    stale = second.send(spend, body="Twice.")
    refused = second.again(stale).send(spend)
    assert reason in refused.content.decode()
    assert "Twice." in refused.content.decode()
    assert (len(delve.rolls()), sheet(delve.player1)) == (1, after)


def test_two_tabs_cannot_spend_one_check_twice(delve):
    delve.gm.move("award-checks", about=1)
    delve.gm.move("camp")
    first, second = tabs(delve.player1, "test")
    first.send()
    refused = second.again(second.send()).send()
    assert "only help or use an instinct" in refused.content.decode()
    assert (len(delve.rolls()), sheet(delve.player1).checks) == (1, 0)


def test_a_void_reopens_a_finished_test_and_takes_back_its_turn(delve, loaded_dice):
    delve.gm.move("call", who=1, skill="Scout", ob=1)
    loaded_dice(4)
    delve.player1.move("roll", persona=1)
    assert (delve.open_tests(), delve.gm.state().party.turn) == ([], 2)
    actions.void(delve.gm.by, Entry.objects.get(kind="roll"), "The wrong skill.")
    assert (len(delve.open_tests()), delve.gm.state().party.turn) == (1, 1)
    assert sheet(delve.player1).persona == 1


def test_the_gm_is_neither_shown_nor_offered_the_players_script(delve):
    characters.make_npc(delve.gm.by, "Eel", delve.campaign.rulebook.quick_npc(3))
    delve.gm.move("conflict", foes=[3], captain=1, disposition=4)
    delve.player1.move("roll")
    if any(move.offer.key == "stand" for move in delve.player1.moves()):
        delve.player1.move("stand")
    assert [move.offer.by for move in delve.gm.moves() if move.offer.key == "script"] == [None]
    delve.player1.move("script", action_1="Feint", action_2="Feint", action_3="Feint")
    assert "<b>Feint</b>" in delve.player2.read()
    for reader, path in ((delve.gm, LAST), (delve.gm, "gm/"), (delve.reader, LAST)):
        assert "<b>Feint</b>" not in reader.read(path)
    assert "Feint" not in str(list(delve.campaign.events.values()))


def test_a_death_by_the_grind_is_put_to_the_gm_on_a_card(delve):
    for condition in HARDSHIPS:
        delve.gm.move("award-condition", about=1, condition=condition)
    for _ in range(4):
        delve.gm.move("add-turn")
    (death,) = delve.open_tests()
    assert [wait.what for wait in death.waits.all()] == ["decide whether Brisa dies"]
    assert "Brisa at death’s door" in delve.player1.read()
    tabs(delve.gm, "spare")[0].send()
    assert not delve.open_tests()


def test_a_turn_that_ends_in_a_private_thread_grinds_those_outside_it(delve):
    delve.gm.form(None, "t/new/").send(
        title="Aside", private="on", seats=[delve.player1.seat.number]
    )
    assert [who.id for who in delve.gm.state(3).players] == [1]
    for _ in range(4):
        delve.gm.move("add-turn", thread=3)
    assert sheet(delve.player2).conditions == ("Hungry and Thirsty",)


def test_a_re_roll_follows_dice_that_fell_with_the_opponents_and_a_void_takes_all(
    delve, loaded_dice
):
    characters.make_npc(delve.gm.by, "Eel", delve.campaign.rulebook.quick_npc(3))
    delve.gm.move("conflict", foes=[3], captain=1, disposition=9)
    delve.gm.move("script")
    loaded_dice(*[4] * 3)
    delve.player1.move("roll")
    delve.player1.move("script")
    loaded_dice(6, 4, 4, 1, 1, 1)
    delve.player1.move("roll")
    together = Entry.objects.filter(kind="roll").latest("n")
    assert "Eel: Fighter" in delve.player2.read()
    loaded_dice(4)
    delve.player1.move("reroll6")
    assert "Eel’s side is at 5 of 9" in delve.player2.read()
    actions.void(delve.gm.by, together, "The wrong skill.")
    (conflict,) = delve.gm.state().procedures.values()
    assert (conflict.teams[1].disposition, conflict.bout.entries) == (9, [])
    assert sheet(delve.player1).fate == 1


def test_the_log_says_whose_move_it_was_when_only_dice_fell(delve, loaded_dice):
    loaded_dice(*[1] * 12)
    delve.player1.move("test")
    assert "<p>Brisa: Make a test</p>" in delve.gm.read("gm/log/")


def test_dice_that_an_npc_rolled_ahead_reach_the_players_thread(delve, loaded_dice):
    characters.make_npc(delve.gm.by, "Eel", delve.campaign.rulebook.quick_npc(3))
    loaded_dice(5, 4, 2)
    delve.gm.move("call", who=1, skill="Scout", against=3)
    assert 'data-face="5"' not in delve.player2.read()
    loaded_dice(1, 1, 1, 1)
    delve.player1.move("roll")
    page = delve.player2.read()
    assert 'data-face="5"' in page.partition('id="live"')[0]
    assert "Eel’s sealed roll was 5, 4, 2: 2 successes." in page


def test_a_retired_npc_and_a_moved_character_leave_their_conflict(delve, loaded_dice):
    for name in ("Eel", "Pike"):
        characters.make_npc(delve.gm.by, name, delve.campaign.rulebook.quick_npc(3))
    delve.gm.move("conflict", foes=[3, 4], captain=1, disposition=6)
    loaded_dice(4, 4, 4)
    delve.player1.move("roll")
    standing.set_standing(delve.gm.by, delve.campaign.characters.get(number=3), "retired")
    parties.regroup(delve.gm.by, [2], [], None, "Rearguard")
    (conflict,) = delve.gm.state().procedures.values()
    assert [team.staying for team in conflict.teams] == [[1], [4]]
    assert "Conflict with Pike" in delve.player1.read()


def test_a_player_withdraws_their_own_test_by_its_button(delve):
    tabs(delve.player1, "test")[0].send({"f-when": "open"})
    assert "Withdraw the test" not in delve.player2.read()
    assert "Withdraw the test" in delve.player1.read()
    tabs(delve.player1, "withdraw")[0].send()
    assert (delve.open_tests(), delve.gm.state().party.turn) == ([], 1)


def test_a_void_counts_what_was_done_since_in_a_thread_that_it_does_not_load(delve, loaded_dice):
    delve.gm.form(None, "t/new/").send(
        title="Aside", private="on", seats=[delve.player1.seat.number]
    )
    delve.gm.move("call", who=1, skill="Scout", ob=1)
    loaded_dice(*[4] * 8)
    delve.player1.move("roll")
    delve.player2.move("light")
    delve.gm.move("call", thread=3, who=1, skill="Scout", ob=1)
    delve.player1.move("roll", thread=3)
    actions.void(delve.gm.by, Entry.objects.filter(kind="roll").earliest("n"), "A slip.")
    party = delve.gm.state().party
    assert (party.turn, party.lights[0].left) == (2, 1)


def test_an_award_is_undone_after_other_deeds_and_a_void_does_not_bring_it_back(delve, loaded_dice):
    delve.gm.move("call", who=1, skill="Scout", ob=1)
    loaded_dice(*[4] * 4)
    delve.player1.move("roll")
    award = delve.gm.move("award-condition", about=2, condition="Angry")
    delve.gm.move("award-checks", about=2)
    undoing.undo(delve.gm.by, award)
    actions.void(delve.gm.by, Entry.objects.get(kind="roll"), "A slip.")
    assert (sheet(delve.player2).conditions, sheet(delve.player2).checks) == (("Fresh",), 1)
