"""Spells, levels and the prologue on the site: undone, and sent from a stale tab."""

import pytest

from pbp.actions.characters import sheets as characters
from pbp.actions.play import moves as play
from pbp.actions.play.undoing import undo

pytestmark = pytest.mark.one_database


def sheet(table):
    return table.gm.state().sheet(1)


@pytest.fixture
def town(new_table):
    table = new_table("torchbearer")
    who, magician = table.player1.character, table.campaign.rulebook.pregens[2].sheet
    worn = magician.but(spent_fate=7, spent_persona=6, taxed=2, prepared=("Moth Lantern",))
    characters.edit_sheet(table.gm.by, who, who.name, who.sheet, worn)
    play.close_session(table.gm.by, 1, {})
    table.gm.move("town")
    return table


def test_each_move_between_the_tests_is_undone_and_can_be_made_again(town):
    before = sheet(town)
    for key in ("prepare", "level-2", "regain-nature", "conserve-nature", "prologue"):
        event = town.player1.move(key, text="Last time, we fell.")
        assert sheet(town) != before
        undo(town.gm.by, event)
        assert sheet(town) == before
        assert not town.player1.find(key).offer.blocked


def test_a_stale_tab_takes_no_second_level_and_casts_no_spell_twice(town):
    first, second = (town.player1.tab("level-2") for _ in range(2))
    first.send({"f-benefit": "Sees far"})
    assert "Hears far" in second.send(body="Hears far").content.decode()
    assert (sheet(town).level, sheet(town).benefits) == (2, {2: "Sees far"})
    first, second = (town.player1.tab("cast") for _ in range(2))
    first.send()
    assert "Moths again." in second.send(body="Moths again.").content.decode()
    assert (len(town.rolls()), sheet(town).prepared) == (1, ())


def test_a_move_that_is_forbidden_for_now_is_under_more_with_its_reason(town):
    town.gm.move("award-condition", about=1, condition="Angry")
    more = town.player1.read().partition('id="more-moves"')[2].partition("</details>")[0]
    assert 'disabled>Regain Nature <span class="hint">Brisa must first recover' in more
    town.gm.move("camp", waive=True)
    more = town.player1.read().partition('id="more-moves"')[2].partition("</details>")[0]
    assert 'disabled>Prepare spells <span class="hint">In camp this costs a check' in more
