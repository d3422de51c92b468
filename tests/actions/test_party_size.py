"""A party's player characters, just under and just over, by every route."""

import pytest

from games.refusal import Refusal
from pbp.actions.campaigns import configuring, parties
from pbp.actions.characters import sheets, standing
from pbp.actions.play import undoing
from tests.actions.busy import CALLS, more_heroes

pytestmark = pytest.mark.usefixtures("unchecked_queries")


def full():
    return pytest.raises(Refusal, match="50 player characters in play")


def fill(table, total):
    more_heroes(table.campaign, total - table.campaign.characters.count())


def make(table, person, name):
    made = sheets.make_character(person.by, name, table.campaign.rulebook.quick_npc(4))
    return table.campaign.characters.get(number=made.result)


def test_the_51st_is_not_made_brought_back_or_approved(table):
    fill(table, 49)
    last, gm = make(table, table.player1, "Last"), table.gm
    with full():
        make(table, table.player1, "Late")
    sheets.make_npc(gm.by, "Ogre", table.campaign.rulebook.quick_npc(4))
    retiring = standing.set_standing(gm.by, last, "retired")
    late = make(table, table.player1, "Late")
    with full():
        standing.set_standing(gm.by, last, "active")
    with pytest.raises(Refusal):
        undoing.undo(gm.by, retiring)
    configuring.configure(gm.by, {"approves_characters": True})
    hopeful = make(table, table.player2, "Hopeful")
    with full():
        standing.set_standing(gm.by, hopeful, "active")
    standing.set_standing(gm.by, late, "retired")
    standing.set_standing(gm.by, hopeful, "active")
    assert table.campaign.characters.filter(npc=False, status="active").count() == 50


def test_a_party_stored_past_the_limit_opens_and_can_be_split_but_not_rejoined(table):
    fill(table, 102)
    gm, first = table.gm, table.campaign.parties.get()
    assert "only 50 can be" in gm.read("gm/")
    with full():
        parties.regroup(gm.by, range(1, 52), [], None, "Scouts")
    parties.regroup(gm.by, range(1, 51), [], None, "Scouts")
    parties.regroup(gm.by, range(51, 54), [], None, "Porters")
    with full():
        parties.regroup(gm.by, [51, 52], [], first)
    parties.regroup(gm.by, [51], [], first)
    assert "only 50 can be" not in gm.read("gm/")


def test_the_last_hero_of_a_full_party_helps(new_table, loaded_dice):
    table = new_table("torchbearer")
    fill(table, 50)
    table.gm.move("call", **CALLS["torchbearer"])
    assert {m.offer.by for m in table.gm.moves() if m.offer.key == "help"} == set(range(2, 51))
    table.player1.move("help", actor=50)
    loaded_dice(*[1] * 20)  # so that it stays open
    table.player1.move("roll")
    assert table.gm.state().procedures[1].bout.attempts[0].pool.helpers == (50,)
