"""A designed sheet's rows, boxes and rolls, on a phone."""

import pytest
from playwright.sync_api import expect

from tests.browser.scene import side, tab


def test_rows_are_added_and_moved_by_buttons_and_a_box_is_marked_by_one_tap(new_table, window):
    table = new_table("custom")
    sheet = side(window(table.player1, "t/1/?page=last", phone=True), "Brisa")
    sheet.get_by_role("link", name="Edit Gear").click()
    add, items = sheet.get_by_role("button", name="Add a row"), sheet.get_by_label("Item")
    add.click()
    add.click()
    for place, item in enumerate(["Rope", "Lamp", "Map"]):
        items.nth(place).fill(item)
    for pane in ("table", "notebook", "1"):
        sheet.page.locator(f"#side-{pane}").click()
        expect(sheet.page.locator("#live")).to_have_attribute("data-pane", pane)
        expect(add).to_have_count(int(pane == "1"))
    sheet.get_by_role("button", name="Move this row up").last.click()
    sheet.get_by_label("Remove").first.check()
    sheet.get_by_role("button", name="Save", exact=True).click()
    expect(sheet.locator("tbody td:first-child")).to_have_text(["Map", "Lamp"])

    harm = sheet.get_by_role("form", name="Brisa’s Harm")
    harm.get_by_role("button", name="Set to 2").click()
    expect(harm.locator(".filled")).to_have_count(2)
    harm.get_by_role("button", name="Clear box 2").click()
    expect(harm.locator(".filled")).to_have_count(1)


def test_leaving_is_asked_about_only_while_a_row_is_unsaved(new_table, window):
    page, asked = window(new_table("custom").player1, "characters/1/", phone=True), []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))
    page.get_by_role("link", name="Edit Gear").click()
    item = page.get_by_label("Item").first
    item.fill("Rope")
    with page.expect_event("dialog"):
        page.get_by_role("link", name="History").click(no_wait_after=True)
    expect(item).to_have_value("Rope")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("tbody td:first-child")).to_have_text(["Rope"])
    page.get_by_role("link", name="History").click()
    expect(page.locator("main")).to_contain_text("Gear: Rope added")
    assert asked == ["beforeunload"]


@pytest.mark.parametrize("in_the_side", [True, False])
def test_close_asks_only_if_it_would_lose_text(new_table, window, in_the_side):
    path = "t/1/?page=last" if in_the_side else "characters/1/"
    page, answers = window(new_table("custom").player1, path, phone=True), ["dismiss", "accept"]
    page.on("dialog", lambda dialog: getattr(dialog, answers.pop(0))())
    sheet = side(page, "Brisa") if in_the_side else page.locator("main")
    edit, close = (sheet.get_by_role("link", name=name) for name in ("Edit Gear", "Close"))
    item = sheet.get_by_label("Item").first
    edit.click()
    close.click()
    edit.click()
    item.fill("Rope")
    assert len(answers) == 2
    close.click()
    expect(item).to_have_value("Rope")
    close.click()
    edit.click()
    expect(item).to_have_value("")
    assert not answers


@pytest.mark.parametrize("in_the_side", [True, False])
def test_a_sections_editor_hides_its_values_but_not_one_being_typed(new_table, window, in_the_side):
    path = "t/1/?page=last" if in_the_side else "characters/1/"
    page = window(new_table("torchbearer").player1, path, phone=True)
    sheet = side(page, "Brisa") if in_the_side else page.locator("main")
    title = "Points and conditions"
    sheet.get_by_role("link", name=f"Edit {title}").click()
    expect(sheet.locator(".tb-points")).to_be_hidden()
    expect(sheet.get_by_text(title, exact=True).filter(visible=True)).to_have_count(1)
    sheet.get_by_role("link", name="Close").click()

    sheet.locator("a#change-1-fate").click()
    fate = sheet.locator("form#change-1-fate").get_by_label("Fate", exact=True)
    fate.fill("4")
    sheet.get_by_role("link", name=f"Edit {title}").click()
    expect(sheet.locator(".sheet-form")).to_have_count(2)
    expect(fate).to_be_visible()


def test_the_button_asks_for_help_while_that_is_ticked(new_table, window):
    page = window(new_table("custom").player1, "t/1/?page=last", phone=True)
    tab(page, "Make a roll")
    page.get_by_label("Ask for help first").check()
    expect(page.locator("#send")).to_have_accessible_name("Ask for help")
    page.locator("#body").fill("Anyone?")
    expect(page.locator("#send")).to_have_accessible_name("Post and ask for help")
    page.get_by_label("Ask for help first").uncheck()
    expect(page.locator("#send")).to_have_accessible_name("Post and make a roll")
