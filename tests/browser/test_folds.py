"""Folds on an open page, as steps arrive."""

import pytest
from playwright.sync_api import expect

from pbp.actions.play import moves
from pbp.rolls.models import Entry
from tests.browser.test_live import poll


@pytest.fixture(autouse=True)
def quiet(settings):
    settings.POLL_SECONDS = 3600


@pytest.fixture
def delve(new_table):
    """Brisa has rolled against an Ob that she cannot reach, and has yet to keep the roll."""
    table = new_table("torchbearer")
    # So many real dice that one of them is sure to be worth a re-roll.
    table.gm.move("call", who=1, skill="Health", dice=8, ob=19, hidden=True, text="A chasm.")
    table.player1.move("roll", text="I leap.")
    return table


def test_a_step_joins_its_fold_which_stays_open(window, delve):
    page = window(delve.player2, "t/1/", phone=True)
    result = page.locator("#posts .result")
    expect(result).to_contain_text("waiting for Brisa")
    result.click()
    delve.player1.move("stand")
    poll(page)
    expect(result).to_contain_text("Fails")
    expect(page.locator("#posts").get_by_text("Brisa keeps the roll.")).to_be_visible()
    expect(page.locator(".fold[open] > summary")).to_be_focused()
    expect(page.locator(".result .tick")).to_have_text("✓")

    result.click()
    delve.gm.move("twist", twist="The ledge goes.")
    poll(page)
    expect(result).to_contain_text("Fails; a twist")
    expect(page.locator("#posts").get_by_text("Brisa keeps the roll.")).to_be_hidden()
    keys = page.locator("article").evaluate_all("(all) => all.map((each) => each.id)")
    assert keys == [f"p-{post.key}" for post in delve.posts()]

    moves.void(delve.gm.by, Entry.objects.get(kind="roll"), "Wrong skill")
    poll(page)
    expect(result).to_contain_text(["Void", "waiting for Brisa"])


def test_a_secret_step_changes_nothing_in_another_readers_fold(window, torg_table):
    table = torg_table
    table.gm.move("call", who=1, skill="find", difficulty=12, hidden=True, text="Fog.")
    table.player1.move("roll")
    player, gm = window(table.player2, "t/1/"), window(table.gm, "t/1/")

    def story(page):
        page.reload()
        expect(page.locator(".result .tick")).to_have_text("✓")
        return page.locator("#posts > :not(#unread)").evaluate_all(
            "(all) => all.map((each) => each.outerHTML)"
        )

    before = story(player), story(gm)
    table.gm.move("award", about=3, number=1)
    table.gm.write("[gm]The fog is alive. [roll]1d6[/roll][/gm]")
    with player.expect_response("**/poll/**") as answer:
        poll(player)
    assert answer.value.status == 204
    assert story(player) == before[0]
    poll(gm)
    expect(gm.locator("#posts")).to_contain_text("The fog is alive.")


@pytest.mark.parametrize("scripts", [True, False])
def test_a_link_opens_the_fold_and_the_posts_menu_is_in_reach(window, delve, scripts):
    delve.player1.move("stand")
    key = delve.posts()[-1].key
    page = window(delve.gm, f"p/{key}/", phone=True, java_script_enabled=scripts)
    expect(page.locator("#posts").get_by_text("Brisa keeps the roll.")).to_be_in_viewport()
    page.locator(f"#p-{key}").get_by_role("link", name="More").click()
    expect(page.get_by_role("link", name="Link to this post")).to_be_visible()
