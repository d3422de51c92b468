"""The GM's one form for all that awaits them, on a phone."""

from playwright.sync_api import expect

from tests.browser.scene import box, settled
from tests.web.test_rulings import BRISA, STORY, ZOE, angry, fail


def test_only_the_chosen_ruling_asks_its_questions_and_a_reload_keeps_them(new_table, window):
    table = new_table("torchbearer")
    fail(table, BRISA, table.player1)
    fail(table, ZOE, table.player2)
    gm = window(table.gm, "/", phone=True)
    gm.locator("#my-turns a").click()
    box(gm).get_by_label("Call a twist").first.check()
    zoe = box(gm).locator(".branches").last
    expect(zoe.get_by_label("Condition for Zoë O’Hara")).to_be_hidden()
    zoe.get_by_label("Grant the goal with a condition").check()
    expect(zoe.get_by_label("The twist, in a line")).to_be_hidden()
    zoe.get_by_label("Condition for Zoë O’Hara").select_option("Angry")
    gm.locator("#body").fill(STORY)
    gm.reload()
    expect(zoe.get_by_label("Condition for Zoë O’Hara")).to_have_value("Angry")
    settled(gm, gm.get_by_role("button", name="Post and rule on both").click)
    expect(gm.locator("#posts")).to_contain_text("A twist for Brisa.")
    assert (table.open_tests(), angry(table)) == ([], True)
