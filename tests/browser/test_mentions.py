"""Typing @ completes a name."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect


def options(page):
    return page.get_by_role("listbox", name="Names").get_by_role("option")


def test_keys_choose_a_name_and_the_post_mentions_them(table, window):
    page, asked = window(table.player1), []
    page.on("request", lambda request: asked.append(request.url.endswith("/names/")))
    page.goto(table.url("t/1/"))
    box = page.locator("#body")
    box.press_sequentially("Write to me@b or ")
    assert not any(asked)
    box.press_sequentially("@play")
    expect(options(page)).to_have_text(["player1", "player2"])
    assert Axe().run(page, context="#composer").violations_count == 0
    box.press("ArrowDown")
    expect(box).to_have_attribute("aria-activedescendant", options(page).last.get_attribute("id"))
    box.press("Enter")
    box.press_sequentially("and @zoe o'h")
    expect(options(page)).to_have_text(["Zoë O’Hara"])
    box.press("Tab")
    expect(box).to_have_value("Write to me@b or @player2 and @Zoë O’Hara ")
    box.press_sequentially("@")
    expect(options(page)).to_have_count(6)
    box.press("Escape")
    box.press("Enter")
    box.press_sequentially("@Br")
    expect(options(page)).to_have_text(["Brisa"])
    box.press("Control+Enter")
    expect(page.locator("article .mention")).to_have_text(["@player2", "@Zoë O’Hara"])
    assert table.posts()[-1].source.splitlines()[-1] == "@Br" and sum(asked) == 1


def test_a_tap_completes_a_name_in_the_midst_of_the_text(table, window):
    page = window(table.player1, "t/1/", phone=True, has_touch=True)
    box = page.locator("#body")
    box.fill("Well,  then." + "\nMore." * 8)
    box.evaluate("box => box.setSelectionRange(6, 6)")
    page.keyboard.type("@oh")
    expect(options(page)).to_have_text(["Zoë O’Hara"])
    assert 15 < options(page).bounding_box()["y"] - box.bounding_box()["y"] < 70
    options(page).tap()
    expect(box).to_have_value("Well, @Zoë O’Hara then." + "\nMore." * 8)
    expect(box).to_be_focused()
    expect(options(page)).to_have_count(0)


def test_the_names_are_asked_for_again_after_a_dropped_connection(table, window):
    page = window(table.player1, "t/1/")
    page.route("**/names/", lambda route: route.abort(), times=1)
    with page.expect_event("requestfailed"):
        page.locator("#body").press_sequentially("@")
    page.locator("#body").press_sequentially("Bri", delay=100)
    expect(options(page)).to_have_text(["Brisa"])


def test_names_are_offered_while_a_post_is_edited_until_one_is_whole(table, window):
    table.player1.write("Well, ")
    page = window(table.player1, "t/1/")
    page.locator("article").get_by_label("More").click()
    page.get_by_role("link", name="Edit", exact=True).click()
    box = page.locator("textarea.writing").first
    expect(box).to_have_value("Well, ")
    box.fill("Well, @Bris")
    expect(options(page)).to_be_visible()
    box.press("a")
    box.press("Enter")
    expect(box).to_have_value("Well, @Brisa\n")
