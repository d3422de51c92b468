"""The odds in an open form follow the game, and nobody rolls on odds that they were not shown."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_live import held_back, poll
from tests.browser.test_reply_box import hold


@pytest.fixture
def called(new_table, settings):
    settings.POLL_SECONDS = 3600
    table = new_table("torchbearer")
    table.gm.write("A long way down.\n\n" * 40)
    table.gm.move("call", who=1, skill="Scout", ob=4)
    return table


@pytest.fixture
def page(called, window):
    """Brisa's player has chosen a trait, and is in the middle of a sentence."""
    page = window(called.player1, "t/1/", phone=True)
    page.get_by_label("Trait", exact=True).select_option("against:Nosy")
    expect(page.locator(".preview")).to_contain_text("= 3D")
    page.get_by_label("What do you do?").press_sequentially("She has")
    return page


def roll(page):
    page.locator("#send").click()


def is_refused(page, table):
    expect(page.locator("#composer [role=alert].error")).to_contain_text("Nothing was rolled")
    expect(page.get_by_label("What do you do?")).to_have_value("She has")
    assert not table.rolls()


@pytest.mark.parametrize("typing", [True, False])
def test_an_allys_help_reaches_an_open_form(called, page, typing):
    box = page.get_by_label("What do you do?")
    if not typing:
        box.blur()
    called.player2.move("help")
    poll(page)
    expect(page.locator(".preview")).to_contain_text("Nosy 1 + Fresh 1 = 4D")
    expect(page.locator("#facts .tb-side")).to_contain_text("Zoë")
    assert box.evaluate("(box) => box === document.activeElement") == typing
    expect(page.locator(".preview.changed")).to_have_count(0)
    roll(page)
    expect(page.locator("article.post").last).to_contain_text("She has")
    assert len(called.rolls()[0]["rolls"][0]["dice"]) == 4


def test_odds_that_changed_off_the_screen_are_not_rolled_on(called, page):
    page.evaluate("() => scrollTo(0, 0)")
    called.player2.move("help")
    poll(page)
    expect(page.locator(".preview.changed")).to_contain_text("= 4D")
    page.wait_for_timeout(800)
    page.locator("#send").evaluate("(button) => button.click()")
    is_refused(page, called)


def test_odds_that_never_arrived_are_not_rolled_on(called, page):
    called.player2.move("help")
    held_back(page, "**/preview/", lambda: poll(page)).abort()
    roll(page)
    is_refused(page, called)


def test_a_form_that_lacks_a_new_choice_is_drawn_again_before_it_rolls(table, window, settings):
    settings.POLL_SECONDS = 3600
    table.gm.move("call")
    page = window(table.player1, "t/1/")
    page.get_by_label("What do you do?").press_sequentially("She has")
    hero = table.player1.character
    table.campaign.characters.filter(pk=hero.pk).update(sheet={**hero.sheet, "luck": 0})
    table.gm.move("raise")
    with page.expect_response("**/preview/"):
        poll(page)
    page.locator("#send").click()
    is_refused(page, table)
    expect(page.get_by_label("Spend luck")).to_be_disabled()


def test_a_tick_made_before_the_scripts_arrive_reaches_the_odds_and_is_kept(table, window):
    table.gm.move("call")
    page = window(table.player1)
    scripts = hold(page, "**/js/joined.js")
    with page.expect_request("**/js/joined.js"):
        page.goto(table.url("t/1/"), wait_until="commit")
    page.get_by_label("Spend luck").set_checked(True)  # `check` would wait for the scripts
    scripts.pop().continue_()
    expect(page.locator(".preview")).to_contain_text("1d6 + 4")
    page.unroute("**/js/joined.js")
    page.reload()
    expect(page.get_by_label("Spend luck")).to_be_checked()


def test_an_untouched_number_follows_the_game_and_a_typed_one_stays(torg_table, window, settings):
    settings.POLL_SECONDS = 3600
    page = window(torg_table.gm, "gm/")
    page.get_by_role("link", name="Close the session").click()
    untouched, typed = (page.locator(f"[name=f-pool_{number}]") for number in (1, 2))
    expect(untouched).to_have_value("10")
    typed.evaluate("(field) => field.closest('details')?.setAttribute('open', '')")
    typed.fill("4")
    for number in (1, 2):
        hero = torg_table.campaign.characters.get(number=number)
        hero.sheet["possibilities"] = 13
        hero.save()
    torg_table.gm.write("Nearly done.")
    poll(page)
    expect(untouched).to_have_value("13")
    expect(typed).to_have_value("4")
    expect(typed).to_have_accessible_description("Now 13")
