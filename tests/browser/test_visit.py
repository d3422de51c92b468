"""From "Waiting on you", through one game, and on to the next."""

import pytest
from playwright.sync_api import expect

from tests.actions.turns import ask


@pytest.fixture
def two_games(table, new_table):
    other = new_table(slug="other")
    for n in range(8):
        table.gm.write(f"Drip {n}. " * 60)
    ask(table, table.player1, hours=1)
    ask(other, other.player1, text="Left or right?")
    return table, other


def test_a_visit_lands_on_the_first_unread_post_and_one_tap_goes_on(two_games, window):
    table, other = two_games
    page = window(table.player1, "/", phone=True)
    page.locator("#my-turns a", has_text="9 new").click()
    expect(page.locator("article").first).to_be_in_viewport()
    expect(page.locator("#onward")).to_have_text("1 more game ›")
    assert page.evaluate("document.activeElement.closest('#onward')") is None

    ask(table, table.player1, thread=2)
    page.locator("#body").fill("I wait for it to stop.")
    page.locator("#body").press("Control+Enter")
    expect(page.locator("#onward")).to_have_text("1 more scene ›")
    expect(page.locator("#announcer")).not_to_contain_text("1 more")
    table.player1.write("Here.", thread=2)
    page.locator("#onward a").click()
    expect(page.get_by_text("Left or right?")).to_be_in_viewport()
    assert other.url("t/1/") in page.url
    expect(page.locator("#onward a")).to_have_count(0)


def test_with_no_scripts_a_plain_link_goes_on(two_games, window):
    table, _ = two_games
    page = window(table.player1, "t/1/", java_script_enabled=False)
    page.get_by_role("link", name="Next game").click()
    expect(page.get_by_text("Left or right?")).to_be_visible()
