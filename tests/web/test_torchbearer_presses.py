"""The GM's last call, and an NPC's own numbers, as the site shows them."""

import pytest

from pbp.actions.characters import sheets
from pbp.actions.play.undoing import undo
from pbp.campaigns.verbs import Verb

pytestmark = pytest.mark.one_database

AGAIN = "0.again.0.0"


@pytest.fixture
def delve(new_table):
    return new_table("torchbearer")


def test_only_the_gm_is_offered_the_last_call_and_a_later_one_spoils_no_undo(delve):
    delve.gm.move("call", who=1, skill="Scout", ob=17, hidden=True)
    first = delve.campaign.events.get(verb=Verb.MAKE_MOVE)
    assert "Scout by Brisa, hidden Ob 17" in delve.gm.read()
    page = delve.player1.read()
    assert (AGAIN in page, "Ob 17" in page) == (False, False)
    delve.gm.move("call", who=2, skill="Will", ob=2)
    undo(delve.gm.by, first)
    delve.gm.move("again")
    tests = delve.gm.state().procedures.values()
    assert [(each.lead.who, each.lead.terms.skill) for each in tests] == [(2, "Will")] * 2


def test_an_npcs_own_disposition_reaches_no_players_page(delve):
    eel = delve.campaign.rulebook.quick_npc(3).but(dispositions={"kill": 87})
    sheets.make_npc(delve.gm.by, "Eel", eel)
    delve.gm.move("conflict", type="kill", captain=1)
    assert "<b>87</b> of 87, hidden" in delve.gm.read()
    page = delve.player1.read()
    assert "Hidden, at full strength" in page
    assert not any(told in page for told in (">87<", " 87.", "of 87", '"87"'))


def test_a_call_that_may_now_roll_is_still_taken_with_no_stamp(delve):
    sheets.make_npc(delve.gm.by, "Eel", delve.campaign.rulebook.quick_npc(3))
    call = {"f-who": "1", "f-skill": "Scout", "f-against": "3", "stamp": ""}
    assert delve.gm.tab("call").send(call).status_code == 302
    assert "Sealed until the other side rolls" in delve.player1.read()


def test_the_same_again_stands_under_no_other_moves_form(delve):
    delve.gm.move("call", who=1, skill="Scout", ob=2)
    sheets.make_npc(delve.gm.by, "Eel", delve.campaign.rulebook.quick_npc(3))

    def stands(choice):
        return f'name="stamp-{AGAIN}"' in delve.gm.read(f"t/1/?page=last&move={choice}")

    assert stands("")
    keys = ("call", "call-again", "loot", "conflict", "camp")
    assert [key for key in keys if stands(delve.gm.token(key))] == ["call"]


def test_a_conflict_is_told_before_its_dice_and_the_box_opens_at_the_gms_script(delve):
    sheets.make_npc(delve.gm.by, "Eel", delve.campaign.rulebook.quick_npc(3))
    delve.gm.move("conflict", type="kill", captain=1)
    story = delve.gm.read().partition('id="posts"')[2]
    assert story.index("A conflict begins") < story.index('class="tried')
    assert delve.gm.form().buttons["send"]["value"] == delve.gm.token("script")
