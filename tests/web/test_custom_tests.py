"""The custom game's tests, through the site."""

import re
from datetime import timedelta
from html import unescape

import pytest
from django.utils import timezone

from games.custom.sheet import Sheet, unspent
from pbp import sweep
from pbp.actions.characters import sheets
from pbp.actions.play import moves, undoing
from pbp.play.models import Wait
from pbp.queries import rulings
from pbp.rolls.models import Entry
from tests.games.custom.designs import design, field
from tests.web.test_folds import sight

pytestmark = [pytest.mark.one_database, pytest.mark.usefixtures("unchecked_queries")]
BRISA, ZOE, OGRE = 1, 2, 3
PAGES = ("t/1/?page=last", "rolls/", "rolls.json", "search/?q=roll", "/", "")


@pytest.fixture
def table(new_table):
    taint = field("number", "Zcorruption", initial=4321, hidden=True, roll="1d20+{Zcorruption}")
    return new_table("custom", design=design(taint, start="d20"))


def waits():
    return sorted(Wait.objects.values_list("who", "what"))


def everything(person):
    return "".join(map(person.read, PAGES))


def test_each_called_player_rolls_in_one_press_and_the_gm_rules_on_all(table, loaded_dice):
    call = {"f-who": [BRISA, ZOE], "f-skill": "Agility", "f-target": 13}
    table.gm.tab("call").send(call, body="The ropes creak.")
    boxes = [each.form().pressing("send") for each in (table.player1, table.player2)]
    assert "<strong>40%</strong> Success" in table.player1.read()
    loaded_dice(3, 4)
    for box in (*boxes, *boxes):
        box.send(body="I jump.")
    assert [entry["rolls"][0]["notation"] for entry in table.rolls()] == ["1d20 dc13"] * 2
    shaken = table.gm.state().settings.conditions[0].key
    form = table.gm.form().pressing("send")
    assert form["tab"] == rulings.TOKEN
    form.send({"f-t1-rule-0-0-twist": "A rope snaps", "f-t2-rule-0-0-condition": shaken})
    page = table.player1.read()
    assert waits() == []
    assert "Failure (3); a twist" in page
    assert "Failure (4); Shaken" in page
    assert "The GM rules on Brisa’s Agility roll." in page
    moves.void(table.gm.by, Entry.objects.filter(kind="roll").latest("n"), "Cocked")
    assert table.gm.state().sheet(ZOE).conditions == ()
    assert waits() == [("Zoë O’Hara", "roll Agility")]


def test_a_deadline_rolls_nothing_and_the_gm_may_roll_for_the_player(table):
    table.gm.move("call", who=BRISA, skill="Wits", target=1)
    sweep.once(timezone.now() + timedelta(hours=table.campaign.pace, minutes=1))
    assert (table.rolls(), waits()[-1]) == ([], ("The GM", "step in for Brisa"))
    table.gm.tab("roll").send()
    assert (len(table.rolls()), waits()) == (1, [])


def test_no_page_gives_a_hidden_field_or_an_npcs_number_to_another_player(table):
    sheets.make_npc(table.gm.by, "Ogre", Sheet(usual=5432))
    table.gm.move("call", who=OGRE, skill="Might", target=9)
    table.gm.move("call", who=BRISA, skill="Zcorruption", target=9)
    before = everything(table.player2)
    table.player1.form().pressing("send").send()
    seen = before + everything(table.player2)
    assert "Brisa: A secret roll" in before
    assert "A secret roll, target 9" in seen
    for secret in ("Zcorruption", "1d20+4321", "1d20+5432"):
        assert secret in everything(table.gm)
        assert secret not in seen
    assert "1d20+4321" in table.player1.read()


def test_no_page_gives_a_player_a_hidden_target_or_its_odds(table):
    table.gm.move("call", who=BRISA, skill="Wits", target=7654, hidden=True)
    before = everything(table.player1)
    assert 'class="odds"' not in before
    assert "Odds, for the GM alone" in table.gm.read()
    table.player1.form().pressing("send").send()
    assert "arget 7654" in table.gm.read()
    assert not any(
        each in before + everything(table.player1) for each in ("t 7654", "is 7654", "dc7654")
    )


def test_a_refused_roll_keeps_its_words_and_draws_no_dice(table):
    refused = table.player1.tab("test").send({"f-modifier": "lots"}, body="I heave at the gate.")
    assert "I heave at the gate." in refused.content.decode()
    assert table.rolls() == []


def test_an_ally_has_a_tab_to_help_but_their_plain_post_helps_nobody(table):
    table.gm.move("call", who=BRISA, skill="Wits", target=1)
    assert "Help Brisa" in table.player2.read()
    table.player2.form().pressing("send").send(body="I watch.")
    assert "1d20 dc1:" in table.player1.read()
    table.player2.tab("help").send(body="I hold the lamp.")
    assert "2d20kh1 dc1:" in table.player1.read()
    assert waits() == [("Brisa", "roll Wits")]


def test_an_allys_tabs_say_whom_they_help(table):
    for skill in ("Wits", "Might"):
        table.gm.move("call", who=BRISA, skill=skill, target=1)
    page = table.player2.read()
    assert all(f"Help Brisa: {skill}" in page for skill in ("Wits", "Might"))


@pytest.mark.parametrize(("skill", "label"), [("Wits", "Wits"), ("Zcorruption", "A secret roll")])
def test_a_voided_roll_and_its_ruling_no_longer_read_as_true(table, skill, label):
    table.gm.move("call", who=BRISA, skill=skill, target=9000)
    table.player1.move("roll", text="I heave.")
    table.gm.move("rule", twist="The gate falls", text="It groans.")
    moves.void(table.gm.by, Entry.objects.filter(kind="roll").latest("n"), "Cocked")
    table.player1.move("roll", text="Once more.")
    parts = re.split("I heave|It groans|is void: Cocked|Once more", sight(table.player2))
    _, rolled, ruled, voided, again = parts
    assert "Void" in rolled
    assert "Void, and so is this ruling" in ruled
    assert "The twist for Brisa is taken back: The gate falls." in voided
    assert (f"Brisa’s result no longer stands: {label}" in voided) == (skill != label)
    assert "Void" not in again


def test_a_roll_on_the_sheet_opens_its_test(table):
    for person, key in ((table.player1, "test"), (table.gm, "call")):
        links = re.findall(r'href="([^"#]*f-skill=Wits[^"#]*)', person.read("characters/1/"))
        form = person.form(path=unescape(links[0])).pressing("send")
        assert (form["tab"], form["f-skill"]) == (person.token(key), "Wits")
    form.send()
    assert waits() == [("Brisa", "roll Wits")]


@pytest.mark.parametrize("close_undone", [False, True])
def test_a_void_after_the_close_gives_back_only_what_the_close_did_not(new_table, close_undone):
    made = design(field("track", "Coin", formula="5", boost=1), start="d20")
    table, keys = new_table("custom", design=made), [made.named(n).key for n in ("Luck", "Coin")]

    def spend(boxes):
        table.player1.move("test", skill="Wits", **{f"spend_{key}": boxes for key in keys})
        return Entry.objects.filter(kind="roll").latest("n")

    def left():
        return [unspent(made, table.gm.state().sheet(BRISA), key) for key in keys]

    old = spend(2)
    close = moves.close_session(table.gm.by, 1, {})
    assert left() == [3, 3]
    if close_undone:
        undoing.undo(table.gm.by, close)
    new = spend(1)
    assert left() == [0 if close_undone else 2, 2]
    moves.void(table.gm.by, old, "Cocked")
    assert left() == [2, 4]
    moves.void(table.gm.by, new, "Cocked")
    assert left() == [3, 5]
