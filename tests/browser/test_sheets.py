"""Making a character and editing its sheet, on a phone."""

from playwright.sync_api import expect

from tests.browser.conftest import PHONE


def test_a_character_is_made_in_steps_and_edited_in_the_side(new_table, window):
    table = new_table("torchbearer")
    page = window(table.player1, "characters/new/", phone=True)

    def press(button, heading):
        tall, wide = page.evaluate("[document.body.scrollHeight, document.body.scrollWidth]")
        assert tall <= 1.5 * PHONE["height"] and wide <= PHONE["width"]
        page.get_by_role("button", name=button, exact=True).click()
        expect(page.locator("h1")).to_have_text(heading)

    page.get_by_role("link", name="Start from a blank sheet").click()
    page.wait_for_load_state()
    with page.expect_response(lambda response: response.status == 204):
        page.get_by_label("Name").fill("Odo")
    page.reload()
    expect(page.get_by_label("Name")).to_have_value("Odo")
    press("Next", "Abilities")
    press("Next", "Skills")
    page.get_by_text("More skills").first.click()
    page.locator("[name=f-skill_2]").select_option("Scout")
    page.locator("[name=f-skill_2_value]").fill("3")
    press("Back", "Abilities")
    page.goto(table.url("characters/"))
    page.get_by_role("link", name="Go on with Odo").click()
    press("Next", "Skills")
    expect(page.locator("[name=f-skill_2]")).to_be_visible()
    for heading in ("Traits and wises", "Belief, goal and instinct", "Inventory"):
        press("Next", heading)
    press("Finish", "Odo")
    expect(page.locator(".tb-ratings > div", has_text="Scout")).to_contain_text("3")

    page.goto(table.url("t/1/"))
    page.locator("a[data-side='1']:visible").first.click()
    side, goal = page.locator("#side"), page.get_by_label("Goal", exact=True)
    side.locator("#change-1-fate").click()
    expect(side.get_by_label("Fate", exact=True)).to_be_focused()
    page.keyboard.press("Escape")
    expect(side.locator("a#change-1-fate")).to_be_focused()
    side.get_by_role("link", name="Edit Belief, goal and instinct").click()
    goal.fill("Find the way out.")
    goal.press("Escape")  # which loses no text
    side.get_by_role("button", name="Save").click()
    expect(side.locator("a#change-1-goal")).to_have_text("Find the way out.")
    expect(side.locator("a#change-1-aims")).to_be_focused()
