"""Typing [[ completes a link, which then opens beside the story."""

from playwright.sync_api import expect

from pbp import audience
from pbp.actions.pages.writing import write_page


def test_a_link_is_completed_by_key_or_by_tap_and_opens_in_the_side(table, window):
    write_page(table.gm.by, "The Old Mill", "Its wheel is still.", audience=audience.EVERYONE)
    write_page(table.gm.by, "The Old Lair", "Rats.", audience=audience.GMS)
    page = window(table.player1, "t/1/", phone=True, has_touch=True)
    box, options = page.locator("#body"), page.get_by_role("listbox").get_by_role("option")
    box.press_sequentially("To [[old")
    expect(options).to_have_text(["The Old Mill Page"])
    box.press("Enter")
    box.press_sequentially(" with")
    page.get_by_text("Extras").tap()
    page.get_by_role("button", name="Link to a page or character").tap()
    options.filter(has_text="Zoë").locator("small").tap()
    expect(box).to_have_value("To [[The Old Mill]] with [[Zoë O’Hara]]")
    box.press("Control+Enter")
    expect(box).to_have_value("")
    box.fill("A draft")
    page.locator("article").get_by_role("link", name="The Old Mill").tap()
    expect(page.locator("#pane-notebook")).to_contain_text("Its wheel is still.")
    expect(box).to_have_value("A draft")
