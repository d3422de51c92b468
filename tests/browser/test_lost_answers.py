"""A send that got no answer: the next news tells its sender whether it arrived."""

import pytest
from playwright.sync_api import expect

from tests.browser import scene
from tests.browser.test_live import held_back, poll
from tests.browser.test_reply_box import press, sources

ARRIVED = "The connection dropped, but it went through."


@pytest.fixture(autouse=True)
def polls_only_when_told(settings):
    settings.POLL_SECONDS = 3600


def dropped(window, table, text, *, arrives=True):
    page = window(table.player1, "t/1/", phone=True)
    page.locator("#body").fill(text)
    sending = held_back(page, "**/reply/", page.locator("#send").click)
    if arrives:
        sending.fetch()
    sending.abort()
    expect(page.get_by_role("alert")).to_contain_text("send it again")
    return page


def confirmed(window, table, text):
    page = dropped(window, table, text)
    poll(page)
    expect(page.locator("#composer > :first-child")).to_have_text(ARRIVED)
    expect(page.get_by_role("alert")).to_have_text(ARRIVED)
    expect(page.locator("#body")).to_have_value(text)
    return page


@pytest.mark.parametrize("move", [False, True])
def test_wholly_new_words_are_then_a_new_post(window, table, move):
    if move:
        table.gm.move("call")
    page = confirmed(window, table, "She leaps")
    page.locator("#body").fill("And then, a long fall")
    press(page, "Post")
    expect(page.locator("#body")).to_have_value("")
    assert sources(table) == ["She leaps", "And then, a long fall"]


@pytest.mark.parametrize(("first", "second"), [("", ""), ("She leaps", "Once more, with a run")])
def test_the_next_roll_is_then_made_at_the_first_press(window, table, first, second):
    table.gm.move("call")
    page = confirmed(window, table, first)
    table.player1.move("boast")
    table.gm.move("call")
    poll(page)
    roll = scene.button(page, "Roll")
    page.locator("#body").fill(second)
    roll.click()
    expect(page.locator(".roll-proof")).to_have_text(["✓ Proven fair"] * 2)
    assert sources(table) == [text for text in (first, second) if text]


def test_a_mended_typo_is_then_still_an_edit(window, table):
    page = confirmed(window, table, "She laeps")
    page.locator("#body").fill("She leaps")
    press(page, "Post")
    expect(page.get_by_role("button", name="Save it as an edit")).to_be_visible()
    table.player2.write("Good luck.")
    poll(page)
    press(page, "Save it as an edit")
    expect(page.locator("#body")).to_have_value("")
    assert sources(table) == ["She leaps", "Good luck."]


def test_a_move_that_never_arrived_is_not_said_to_have(window, table):
    table.gm.move("call")
    page = dropped(window, table, "She leaps", arrives=False)
    expect(page.locator(".draft-state")).to_have_text("Draft saved")
    table.player1.move("roll")
    with page.expect_response("**/draft/?*") as asked:
        poll(page)
    assert not asked.value.json()["sent"]
    expect(page.get_by_role("alert")).to_contain_text("no longer open")
    expect(page.locator("#body")).to_have_value("She leaps")


def test_a_wordless_move_sent_again_unchanged_still_acts_once(window, table):
    page = window(table.gm, "t/1/")
    call = scene.button(page, "Dare someone")
    sending = held_back(page, "**/reply/", call.click)
    sending.fetch()
    sending.abort()
    expect(page.get_by_role("alert")).to_contain_text("send it again")
    poll(page)
    expect(page.get_by_role("alert")).to_have_text(ARRIVED)
    call.click()
    expect(page.get_by_role("alert")).to_have_count(0)
    assert len(table.open_tests()) == 1


def test_words_added_to_a_move_that_arrived_are_not_said_to_be_posted(window, table):
    table.gm.move("call")
    page = dropped(window, table, "She leaps")
    expect(page.locator(".draft-state")).to_have_text("This text has been posted")
    page.locator("#body").fill("She leaps, and how")
    expect(page.locator(".draft-state")).to_have_text("Draft saved")
    page.locator(".draft-state").evaluate("label => label.textContent = ''")
    poll(page)
    page.evaluate("document.dispatchEvent(new Event('returned'))")
    expect(page.locator(".draft-state")).to_have_text("Draft saved")
    expect(page.locator("#body")).to_have_value("She leaps, and how")
