"""What players and GMs meet when the design changes in the middle of play."""

from html import unescape

import pytest

from games import fields
from games.custom.sheet_form import name_of
from games.custom.starting_points import STARTS
from pbp.actions.campaigns import designing
from tests.web.test_custom_sheets import (
    ATTACKS,
    D20,
    GEAR,
    KEYS,
    cells,
    editor,
    listed,
    named,
    part,
    saved,
    sheet_of,
)

pytestmark = [pytest.mark.one_database, pytest.mark.usefixtures("unchecked_queries")]
FIGHT = f"s-{D20.sections[1].key}"


@pytest.fixture
def table(new_table):
    return new_table("custom", design=D20)


def change(table, verb, field, **typed):
    token = f"{verb}-field-{KEYS[field]}"
    layout = table.campaign.rulebook.designer.edit(token).fields
    designing.edit_design(table.gm.by, token, fields.filled(layout, typed))


def hit_points(table):
    return table.campaign.rulebook.facts(sheet_of(table))["Hit points"]


def test_a_tap_that_changes_nothing_leaves_what_a_shortened_track_keeps(table):
    change(table, "edit", "Hit points", formula="30")
    saved(editor(table.player1, FIGHT).send({named("Hit points"): "17"}))
    change(table, "edit", "Hit points", formula="15")
    track = f"track-1-{KEYS['Hit points']}"
    saved(table.player1.form(track, "characters/1/").pressing(f"{track}-regain").send())
    change(table, "edit", "Hit points", formula="30")
    assert hit_points(table) == "17 of 30"


@pytest.mark.parametrize(("kept", "drawn", "sent"), [(20, 30, 10), (30, 30, 10), (20, 10, 30)])
def test_an_open_form_leaves_alone_a_track_whose_length_has_changed(table, kept, drawn, sent):
    change(table, "edit", "Hit points", formula="30")
    saved(editor(table.player1, FIGHT).send({named("Hit points"): str(kept)}))
    change(table, "edit", "Hit points", formula=drawn)
    form = editor(table.player1, FIGHT)
    change(table, "edit", "Hit points", formula=sent)
    saved(form.send({named("Level"): "2"}))
    change(table, "edit", "Hit points", formula="30")
    assert (hit_points(table), sheet_of(table).numbers[KEYS["Level"]]) == (f"{kept} of 30", 2)


def luck(table):
    return table.campaign.rulebook.facts(sheet_of(table))["Luck"]


@pytest.mark.parametrize(("drawn", "sent"), [("down", "up"), ("up", "down")])
@pytest.mark.parametrize("by", ["form", "tap"])
def test_an_open_form_means_what_it_said_before_its_track_was_turned_round(table, drawn, sent, by):
    change(table, "edit", "Luck", formula="6", counts=drawn)
    track, box = table.campaign.rulebook.design.named("Luck"), f"track-1-{KEYS['Luck']}"
    form = editor(table.player1, FIGHT)
    tap = table.player1.form(box, "characters/1/").pressing(f"{box}-2")
    change(table, "edit", "Luck", counts=sent)
    saved(form.send({f"f-{name_of(track)}": "2"}) if by == "form" else tap.send())
    assert luck(table) == "4 of 6"


def test_an_open_form_leaves_alone_a_track_that_was_turned_round(table):
    saved(editor(table.player1, FIGHT).send({named("Luck"): "2"}))
    form = editor(table.player1, FIGHT)
    change(table, "edit", "Luck", counts="up")
    saved(form.send({named("Level"): "2"}))
    assert (luck(table), sheet_of(table).numbers[KEYS["Level"]]) == ("1 of 3", 2)


def test_a_change_to_a_used_track_that_was_turned_round_is_asked_again_in_its_old_sense(table):
    saved(editor(table.player1, FIGHT).send({named("Luck"): "2"}))
    form = editor(table.player1, FIGHT)
    change(table, "edit", "Luck", counts="up")
    refused = form.send({named("Luck"): "0"})
    assert "Luck, in boxes left" in refused.text and luck(table) == "1 of 3"
    saved(form.again(refused).send())
    assert luck(table) == "3 of 3"


def test_a_tracks_history_turns_round_with_it(table):
    for left in ("2", "0"):
        saved(editor(table.player1, FIGHT).send({named("Luck"): left}))
    change(table, "edit", "Luck", counts="up")
    history = table.player1.read("characters/1/history/")
    assert "Luck 0 of 3 → 1 of 3" in history and "Luck 1 of 3 → 3 of 3" in history


def test_a_typed_roll_goes_by_its_numbers_present_name_and_the_gm_is_warned_of_it(table):
    typed = cells(ATTACKS, 1, "Axe", "3", "1d8+{Wits}")
    saved(editor(table.player1, part("Attacks")).send(typed))
    change(table, "edit", "Wits", name="Glory")
    form = editor(table.player1, part("Attacks"))
    assert form[list(typed)[-1]] == "1d8+{Glory}"
    warning = "Brisa’s “Axe: Damage”"
    assert warning in table.gm.read(f"gm/design/edit/edit-field-{KEYS['Wits']}/")
    assert warning not in table.gm.read(f"gm/design/edit/edit-field-{KEYS['Insight']}/")
    change(table, "remove", "Wits")
    saved(form.send(cells(ATTACKS, 1, "Axe", "4")))
    assert listed(table, ATTACKS) == [("Axe", 4, "1d8+{Wits}")]
    refused = table.player1.tab("test").send({"f-skill": "Axe: Damage"})
    assert "no number called “Glory”" in refused.text


def test_an_open_roll_form_follows_a_new_name(table):
    form = table.player1.tab("test")
    change(table, "edit", "Wits", name="Cunning")
    response = form.send({"f-skill": "Wits"})
    if response.status_code == 422:  # it may be asked to look at the new design first
        assert "no longer on the sheet" not in response.text
        form.again(response).send()
    assert [each["rolls"][0]["label"] for each in table.rolls()] == ["Brisa: Cunning"]


def test_no_other_roll_is_chosen_in_place_of_one_that_has_gone(table):
    form = table.player1.tab("test")
    change(table, "remove", "Wits")
    again = form.again(form.send({"f-skill": "Wits"}))
    assert "no longer on the sheet" in again.send().text
    assert table.rolls() == []


def test_whoever_saves_into_a_removed_field_is_told_that_it_is_kept(table):
    text, gear = editor(table.player1, part("Concept")), editor(table.player1, part("Gear"))
    change(table, "remove", "Concept")
    change(table, "remove", GEAR.columns[1].name)
    page = table.player1.read(text.send({named("Concept"): "A tinker"}, htmx=True)["HX-Redirect"])
    assert "The GM has removed Concept from the sheet. What you entered is kept" in page
    page = table.player1.read(gear.send(cells(GEAR, 1, "Rope", "Frayed")).url)
    assert "removed Notes (in Gear) from the sheet" in page
    page = table.player1.read(editor(table.player1, part("Gear")).send(cells(GEAR, 2, "Map")).url)
    assert "has removed" not in page


def test_with_no_sheet_no_page_speaks_of_tests(new_table):
    gm = new_table("custom", design=STARTS["none"].design).gm
    pages = unescape("".join(map(gm.read, ("t/1/", "gm/", "gm/design/"))))
    for words in ("call for a roll", "Open tests", "No test is open", "Advantage:", "try a roll"):
        assert words not in pages


def test_the_designer_says_how_to_begin_until_play_has(table):
    assert "To try a roll" in table.gm.read("gm/design/")
    table.player1.tab("test").send()
    assert "ready to play" not in table.gm.read("gm/design/")
