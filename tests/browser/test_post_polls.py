from playwright.sync_api import expect


def test_a_poll_outlives_a_reload_and_a_vote_and_a_reaction_land_in_place(table, window):
    page = window(table.player1, "t/1/", phone=True)
    page.fill("#body", "A fork.")
    page.get_by_text("Extras").click()
    page.get_by_role("button", name="Add a poll").click()
    page.get_by_label("Question").fill("Which way?")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Options")).to_be_focused()
    page.get_by_label("Options").fill("Left\nRight")
    page.reload()
    expect(page.get_by_label("Options")).to_have_value("Left\nRight")
    expect(page.locator("#body")).to_have_value("A fork.")
    page.click("#send")
    left = page.get_by_role("button", name="Left")
    left.click()
    expect(left).to_have_attribute("aria-pressed", "true")
    expect(left).to_be_focused()
    page.locator("article a.more").click()
    page.get_by_role("button", name="Gasp").click()
    page.locator(".reactions").get_by_role("button", name="Gasp player1").click()
    expect(page.locator(".reactions")).to_have_count(0)
