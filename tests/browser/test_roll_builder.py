from playwright.sync_api import expect

from tests.browser.test_writing import press


def test_a_roll_is_built_with_no_notation_saved_and_posted_in_one_tap(window, table):
    page = window(table.player1, "t/1/", phone=True)
    press(page, "Dice")
    expect(page.get_by_label("Kind of die")).to_have_value("6")
    page.get_by_label("Kind of die").select_option("20")
    page.get_by_label("Advantage, keep or count").select_option("Advantage")
    page.get_by_label("Target", exact=True).fill("11")
    expect(page.locator("#roll-words")).to_contain_text("75% to pass")
    page.get_by_label("What for").fill("Axe")
    page.get_by_label("Modifier").fill("2")
    press(page, "Save for later")  # before the site has answered the last change
    page.locator("#saved-rolls").get_by_role("button", name="Axe").click()
    expect(page.locator("#body")).to_have_value('[roll="Axe"]2d20kh1+2 dc11[/roll]')

    press(page, "Dice")
    page.get_by_label("Multiplier").fill("3")
    page.locator("#send").click()
    expect(page.get_by_role("alert")).to_contain_text("is not in the post yet")
    press(page, "Add it and send")
    expect(page.locator("#body")).to_have_value("")
    rolled = [roll["notation"] for roll in table.rolls()[-1]["rolls"]]
    assert rolled == ["2d20kh1+2 dc11", "2d20kh1*3+2 dc11"]
