"""A list of rows, edited beside the story on a phone."""

from playwright.sync_api import expect

from tests.browser.scene import side


def test_rows_are_added_and_moved_by_buttons_and_a_box_is_marked_by_one_tap(new_table, window):
    table = new_table("custom")
    sheet = side(window(table.player1, "t/1/?page=last", phone=True), "Brisa")
    sheet.get_by_role("link", name="Edit Gear").click()
    add, items = sheet.get_by_role("button", name="Add a row"), sheet.get_by_label("Item")
    add.click()
    add.click()
    for place, item in enumerate(["Rope", "Lamp", "Map"]):
        items.nth(place).fill(item)
    sheet.get_by_role("button", name="Move this row up").last.click()
    sheet.get_by_label("Remove").first.check()
    sheet.get_by_role("button", name="Save", exact=True).click()
    expect(sheet.locator("tbody td:first-child")).to_have_text(["Map", "Lamp"])

    harm = sheet.get_by_role("form", name="Brisa’s Harm")
    harm.get_by_role("button", name="Set to 2").click()
    expect(harm.locator(".filled")).to_have_count(2)
