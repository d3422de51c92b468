"""From a scene on a phone: a squad is made, thinned, kept and retired."""

from playwright.sync_api import expect

from tests.browser.scene import fill, side


def test_a_gm_makes_keeps_and_retires_a_squad_from_the_scene(new_table, window):
    table = new_table("torg")
    table.gm.write("The hangar door groans. " * 150)
    page = window(table.gm, "t/1/?page=last", phone=True)
    side(page, "Panels").get_by_role("link", name="Add NPCs").click()
    value = table.campaign.rulebook.npc_number
    answers = {"Name": "Trooper", "How many": 6, value: 9, "Weapon": "Rifle", "Damage": 18}
    fill(page, answers, page.get_by_role("form", name="New NPCs"))
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.get_by_text("Made the squad Trooper ×6.")).to_be_in_viewport()

    panels = side(page, "Panels")
    panels.get_by_text("NPCs in play").click()
    panels.get_by_text("6 unhurt", exact=True).click()
    panels.get_by_label("Head count", exact=True).fill("4")
    panels.get_by_role("button", name="Change Trooper").click()
    panels.locator("#npcs").get_by_role("link", name="Trooper ×4").click()
    panels.get_by_role("button", name="Keep in my library").click()
    expect(page.get_by_text("Trooper ×4 is in your library.")).to_be_in_viewport()

    side(page, "Panels").get_by_role("link", name="Retire NPCs").click()
    page.get_by_label("Trooper ×4").check()
    page.get_by_role("button", name="Retire the ticked").click()
    expect(page.get_by_text("Retired Trooper ×4.")).to_be_in_viewport()
    assert table.gm.state().npcs == []
