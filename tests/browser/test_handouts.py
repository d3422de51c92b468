from playwright.sync_api import expect

from pbp.actions.pages.writing import write_page
from tests.web.pdfs import PDF

DROP = """(box, bytes) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes)], "GM screen.pdf"));
  box.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def test_a_gm_drops_a_pdf_shows_a_linked_page_and_rolls_its_lists_beside_the_scene(
    window, table, settings, tmp_path
):
    settings.MEDIA_ROOT = tmp_path
    write_page(table.gm.by, "Weather", "1. Rain\n2. Sun\n\n# Wind\n1-4. Calm\n5-6. Gale")
    page = window(table.gm, "t/1/")
    box = page.locator("#body")
    box.fill("See [[Weather]] and ")
    box.evaluate(DROP, list(PDF))
    page.locator("#send").click()
    expect(page.locator("#posts").get_by_role("link", name="GM screen.pdf")).to_be_visible()

    page.get_by_role("button", name="Show it to the whole table").click()
    expect(page.locator("#linked-pages")).to_contain_text("is now for the whole table")
    page.locator("#posts").get_by_role("link", name="Weather").click()
    for count, dice in enumerate(["1d2", "1d6", "1d6"], 1):
        page.get_by_role("button", name=f"Roll {dice}").click()
        expect(page.locator("#posts .table-entry")).to_have_count(count)
    page.locator("#side").get_by_role("button", name="Hide it again").click()
    expect(page.locator("#side")).to_contain_text("Only the GM sees the roll")
    box.fill("[roll]1d4[/roll]")
    page.locator("#send").click()
    expect(box).to_have_value("")
    assert len(table.rolls()) == 4
