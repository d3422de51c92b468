import re

import pytest

from pbp.actions.play import moves as play
from pbp.rolls.models import Entry

BRISA, ZOE, DUKE = 1, 2, 3


@pytest.fixture
def table(torg_table):
    return torg_table


def pools(table, *characters):
    return [table.gm.state().sheet(who).possibilities for who in characters]


@pytest.mark.parametrize("same_action", [True, False])
def test_with_one_possibility_left_two_tabs_spend_it_once(table, loaded_dice, same_action):
    table.gm.move("award", about=BRISA, number=-9)
    loaded_dice(2, 2, 2)
    table.player1.move("test")
    first = table.player1.tab("spend")
    if not same_action:
        table.player1.move("test")
        first = table.player1.form(path=f"t/1/?move={first['move']}").pressing("send")
    second = table.player1.tab("spend")

    assert first.send().status_code == 302
    rolled = len(table.rolls())
    assert 'role="alert"' in second.send().content.decode()
    assert (pools(table, BRISA), len(table.rolls())) == ([0], rolled)


def test_when_two_counter_at_once_only_the_first_pays_and_the_second_keeps_the_text(table):
    table.gm.move("call", who=DUKE, skill="fire combat", target=BRISA)
    table.gm.move("spend")
    first, second = table.player2.tab("counter"), table.player1.tab("counter")
    first.send()
    assert "Not today" in second.send(body="Not today").content.decode()
    assert (pools(table, BRISA, ZOE, DUKE), len(table.rolls())) == ([10, 9, 2], 1)


def test_every_gain_and_spend_is_in_the_characters_history(table):
    table.gm.move("award", about=BRISA, number=2)
    table.player1.move("test")
    table.player1.move("spend")
    history = table.player2.read("characters/1/history/")
    assert re.findall(r"Possibilities\D{1,8}(\d+)\D+(\d+)", history) == [("12", "11"), ("10", "12")]


def test_voiding_a_hit_takes_back_its_damage_and_what_was_spent_on_it(table, loaded_dice):
    loaded_dice(19)
    table.gm.move("call", who=DUKE, skill="melee weapons", target=BRISA, damage=30)
    table.gm.move("stand")
    table.player1.move("resist")
    assert table.gm.state().sheet(BRISA).damage.wounds
    play.void(table.gm.by, Entry.objects.get(kind="roll"), "He was out of reach")
    sheet = table.gm.state().sheet(BRISA)
    assert (sheet.damage.wounds, sheet.damage.shock, sheet.possibilities) == (0, 0, 10)


def test_a_drawn_card_is_shown_to_its_holder_and_not_to_the_gm(table, loaded_dice):
    loaded_dice(143, *[1] * 7)
    table.gm.move("deal")
    assert "hold the stage" in table.player1.read()
    for person in (table.gm, table.player2):
        assert "hold the stage" not in person.read()
        assert "Brisa drew" not in person.read()
    assert not re.search(r"\b1d156\b", table.gm.read("rolls.json"))  # a hash may hold it


def test_a_blow_that_the_gm_has_changed_is_shown_again_before_it_is_taken(table):
    table.gm.move("damage", about=BRISA, shock=1)
    path = f"t/1/move/{table.player1.token('take')}/"
    stale = table.player1.form(f"m1-{table.player1.token('take').replace('.', '-')}", path)
    table.gm.move("amend", wounds=5)
    assert "5 wounds" in stale.send().content.decode()
    assert not table.gm.state().sheet(BRISA).damage.wounds


def test_the_gm_rules_on_a_story_card_and_confirms_a_death_from_their_cards(table, loaded_dice):
    loaded_dice(156)
    table.gm.move("deal")
    table.player1.move("play_subplot", wish="An old <debt>")
    table.gm.move("damage", about=ZOE, wounds=7)
    table.player2.move("take")
    panels = table.gm.read("gm/")
    for words in ("An old &lt;debt&gt;", "Grant it", "Enough to kill", "Spare Zoë"):
        assert words in panels
    table.gm.tab("grant").send({"f-story": "The <Debt>"})
    assert "Subplot: The &lt;Debt&gt;" in table.player2.read()


def test_the_close_refills_every_party(table):
    for who in (BRISA, ZOE):
        table.gm.move("award", about=who, number=-4)
    table.gm.form("regroup", "gm/parties/").send({"characters": [ZOE], "name": "The scouts"})
    play.close_session(table.gm.by, 1, {})
    assert pools(table, BRISA, ZOE) == [10, 10]
