"""The reply box's tabs and the side, as a browser with no script uses them."""

import re

import pytest

from pbp.actions.characters import sheets as characters
from pbp.actions.turns import asking
from pbp.play.models import Procedure
from pbp.threads.models import Bookmark
from tests.table import Form

pytestmark = pytest.mark.one_database

BRISA, ZOE, DUKE = 1, 2, 3


def tabs(page):
    strip = re.search(r'<div id="tabs".*?(<details|</div>)', page, re.S)[0]
    return re.findall(r"<button[^>]*><span>(.*?)</span>", strip)


def sources(table):
    return [post.source for post in table.posts() if post.source]


def test_sent_as_drawn_it_posts_the_text_alone_whichever_tab_is_open(table):
    table.gm.move("call")
    for path in ("t/1/", "t/1/?card=1", "t/1/?move=1.roll.1.0"):
        form = table.player1.form(path=path)
        assert form.buttons["send"]["value"] == "1.roll.1.0"
        assert form.send(body=path).status_code == 302
    assert (len(sources(table)), table.rolls()) == (3, [])


@pytest.mark.parametrize("button", ["send", "enter"])
def test_the_button_that_is_pressed_names_the_move(table, button):
    table.gm.move("call")
    table.player1.form().pressing(button).send({"f-luck": "on"}, body="Up she goes.")
    assert (sources(table), table.rolls()[0]["rolls"][0]["notation"]) == (["Up she goes."], "1d6+4")


def test_the_text_follows_between_tabs_and_an_attached_move_needs_no_button(table):
    form = table.gm.form()
    form = form.again(form.pressing("0.call.0.0").send(body="A wall."))
    assert (form["body"], form["move"], table.posts()) == ("A wall.", "0.call.0.0", [])
    form = form.again(form.send({"f-height": "7", "show_preview": "1"}))
    assert (form["f-height"], table.posts()) == ("7", [])
    form.send()
    assert (sources(table), table.open_tests()[0].state["height"]) == (["A wall."], 7)


def test_a_preview_keeps_the_tab_without_attaching_its_move(table):
    table.gm.move("call")
    form = table.player1.form()
    form = form.again(form.send({"f-luck": "on", "show_preview": "1"}, body="Hm."))
    assert (form["f-luck"], form.buttons["send"]["value"]) == ("on", "1.roll.1.0")
    assert "move" not in form.data


def test_a_move_that_has_gone_leaves_the_text_under_just_write(table):
    table.gm.move("call")
    form = table.player1.tab("roll")
    table.gm.move("roll", actor=BRISA)  # so that Boast now awaits her
    response = form.send(body="All that effort.")
    assert response.status_code == 422 and 'role="alert"' in response.text
    form.again(response).pressing("send").send()
    assert (sources(table), len(table.open_tests())) == (["All that effort."], 1)


def test_awaited_moves_come_first_and_other_peoples_tests_are_not_tabs(new_table):
    table = new_table("torg")
    table.gm.move("call", who=ZOE, skill="find", difficulty=10)
    assert tabs(table.player1.read()) == ["Just write", "Take an action"]
    table.gm.move("call", who=BRISA, skill="find", difficulty=10)
    asking.ask(table.gm.by, table.gm.write("Well?"), [table.player1.seat.number], 24)
    page = table.player1.read()
    assert tabs(page) == ["Roll", "Answer", "Take an action"]
    assert "Your move · 2" in page and "Also waiting on Zoë O’Hara" in page
    assert page.count("<textarea") == 1


def test_the_other_answer_to_a_test_is_one_press_with_its_own_stamp(torg_table):
    table = torg_table
    table.gm.move("damage", about=BRISA, shock=1)
    take = table.player1.token("take")
    stale = table.player1.form().pressing(take)
    table.gm.move("amend", shock=3)
    assert "changed while you were writing" in stale.send().text
    table.player1.form().pressing(take).send(body="Ouch.")
    sheet = table.gm.state().sheet(BRISA)
    assert (sheet.damage.shock, sheet.possibilities, sources(table)) == (3, 10, ["Ouch."])


def test_a_heros_turn_opens_at_an_action_and_not_at_holding_it(torg_table):
    table = torg_table
    table.gm.move("round", joining=[DUKE])
    if any(move.offer.key == "hand_over" for move in table.gm.moves()):
        assert table.gm.form().buttons["send"]["value"] == "0.call.0.0"
        table.gm.move("hand_over")
    form = table.player1.form()
    assert form.buttons["send"]["value"] == "0.test.1.0"
    assert form.buttons[table.player1.token("hold")]["name"] == "move"


def test_a_gm_who_must_step_in_is_given_no_move_unasked(table):
    table.gm.move("call")
    Procedure.objects.update(overdue=True)
    form = table.gm.form()
    assert form["tab"] == "1" and "name" not in form.buttons["send"]
    assert form.buttons["1.roll.1.0"]["name"] == "attach"


@pytest.mark.parametrize(("game", "skill"), [("torchbearer", "Scout"), ("torg", "dodge")])
def test_a_skill_on_a_sheet_starts_its_test_for_its_player_or_a_gm(new_table, game, skill):
    table = new_table(game)

    def link(person):
        found = re.search(f'href="([^"]+)" data-move>{skill}<', person.read("t/1/side/?side=1"))
        return found and found[1].replace("&amp;", "&").partition("#")[0]

    assert table.player1.form(path=link(table.player1))["f-skill"] == skill
    call = table.gm.form(path=link(table.gm))
    assert (call["f-skill"], call["f-who"]) == (skill, "1")
    assert not link(table.player2) and not link(table.reader)


def test_the_side_shows_a_player_neither_an_npc_nor_the_panels(torg_table):
    for pane, words in ((DUKE, "Duke’s sheet"), ("gm", "Close the session")):
        for path in (f"t/1/side/?side={pane}", f"t/1/poll/?side={pane}"):
            assert words in torg_table.gm.read(path)
            page = torg_table.player1.read(path)
            assert words not in page and 'data-pane="table"' in page


def change(person, field):
    page = person.get(f"characters/1/edit/{field}/", headers={"HX-Request": "true"}).text
    return Form(person, page, None, "")


@pytest.mark.parametrize(("game", "field"), [("torchbearer", "fate"), ("torg", "possibilities")])
def test_one_thing_on_a_sheet_is_changed_and_all_else_stays(new_table, game, field):
    table = new_table(game)
    form = change(table.player1, field)
    change(table.gm, "notes").send({"f-notes": "Meanwhile"})
    before = table.player1.character.sheet
    assert "must be a whole number" in form.send({f"f-{field}": "many"}, htmx=True).text
    assert form.send({f"f-{field}": "7", "f-name": "Other"}, htmx=True).status_code == 200
    after = table.player1.character
    assert (after.name, after.sheet) == ("Brisa", {**before, field: 7, "notes": "Meanwhile"})
    assert table.player1.get("characters/1/edit/nothing/").status_code == 404


def test_a_value_that_play_has_changed_meanwhile_is_not_overwritten_unseen(torg_table):
    form = change(torg_table.player1, "possibilities")
    torg_table.gm.move("award", about=BRISA, number=2)
    assert "changed while you were editing" in form.send({"f-possibilities": "9"}, htmx=True).text
    assert torg_table.player1.character.sheet["possibilities"] == 12


def test_every_link_that_changes_a_sheet_opens_a_form(new_table):
    table = new_table("torchbearer")
    characters.make_npc(table.gm.by, "Eel", table.campaign.rulebook.quick_npc(3))
    other = new_table("torg", slug="tide")
    characters.make_npc(other.gm.by, "Duke", other.campaign.rulebook.quick_npc(9))
    for each in (table, other):
        for who in (BRISA, DUKE):
            links = re.findall(
                r'id="change-[^"]+" class="[^"]+" href="([^"]+)"',
                each.gm.read(f"characters/{who}/"),
            )
            assert links and all(each.gm.get(link).status_code == 200 for link in links)


def test_a_backlog_has_one_count_everywhere_and_pages_clear_it_with_no_script(table, settings):
    settings.RATE_LIMITS = False
    for n in range(30):
        (table.player1 if n > 26 else table.gm).write(f"Post {n}.")
    table.gm.write("[private=Brisa]Psst[/private]")
    Bookmark.objects.all().delete()
    assert ">28 new<" in table.player1.read("/") and ">28 new<" in table.player1.read("t/1/")
    table.player1.read("t/1/?page=2")
    assert " new<" not in table.player1.read("/")
