"""The notebook in a scene's side."""

import pytest
from playwright.sync_api import expect

from pbp.actions.characters import npcs
from pbp.actions.pages.writing import write_page
from pbp.private_notes.models import PrivateNote


@pytest.mark.one_database
def test_looking_things_up_and_news_disturb_neither_a_reply_nor_private_notes(table, window):
    npcs.add_npcs(table.gm.by, "Warden", table.campaign.rulebook.quick_npc(2))
    write_page(table.gm.by, "The gate", "Iron, and shut.", audience="")
    table.gm.write("None may pass [[The gate]].", character=3)
    page = window(table.player1, "t/1/")
    pane = page.locator("#pane-notebook")
    page.locator("#body").fill("I knock.")

    page.locator("#posts").get_by_role("link", name="The gate").click()
    expect(pane).to_contain_text("Iron, and shut.")
    pane.get_by_role("link", name="Back").click()
    pane.get_by_role("link", name="My private notes").click()
    notes = pane.get_by_role("textbox")
    notes.fill("Ask about the key")
    table.gm.write("A bell rings.")
    page.evaluate("document.dispatchEvent(new Event('returned'))")
    expect(page.locator("#posts")).to_contain_text("A bell rings.")
    expect(notes).to_be_focused()
    expect(pane).to_contain_text("Draft saved")

    page.locator("#posts").get_by_role("link", name="Warden").click()
    expect(pane).to_contain_text("Where they appeared")
    pane.get_by_role("link", name="Back").click()
    expect(notes).to_have_value("Ask about the key")
    pane.get_by_role("button", name="Save").click()
    expect(pane.get_by_role("status")).to_have_text("Saved.")
    assert PrivateNote.objects.get().source == "Ask about the key"
    expect(page.locator("#body")).to_have_value("I knock.")
