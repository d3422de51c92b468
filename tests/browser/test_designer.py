"""What the sheet designer does only with JavaScript."""

import pytest
from playwright.sync_api import expect


@pytest.mark.one_database
def test_the_preview_and_the_errors_follow_typing(new_table, window):
    table = new_table("custom")
    page = window(table.gm, "gm/design/", phone=True)
    page.get_by_text("Add to Standing").click()
    page.get_by_role("link", name="A derived number").click()
    page.get_by_label("Name", exact=True).fill("Guard")
    formula = page.get_by_label("Formula")
    formula.fill("41 + ")
    expect(formula).to_have_attribute("aria-invalid", "true")
    page.get_by_role("button", name="{Bold}").click()
    expect(formula).to_have_value("41 + {Bold}")
    expect(formula).to_be_focused()
    expect(page.locator("#design .error-text")).to_have_count(0)
    page.get_by_text("Show the sheet").click()
    expect(page.locator("#design-preview .edited")).to_have_text("Guard41")
    expect(page.locator("#design-preview .edited")).to_be_in_viewport()
    formula.press("Enter")
    expect(page.locator(":target")).to_contain_text("41 + {Bold}")
