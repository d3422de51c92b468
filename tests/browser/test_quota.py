from playwright.sync_api import expect

from tests.actions.test_quota import FULL, STEP, STORAGE, fill


def test_a_writer_is_told_why_a_draft_is_not_saved_and_loses_nothing(window, table, settings):
    settings.QUOTA_MB = 1
    fill(table.player1)
    page, making = window(table.player1, "t/1/", phone=True), window(table.player1, STEP)
    making.locator("[name=f-name]").fill("Odo")
    expect(making.get_by_role("alert")).to_contain_text(FULL)
    page.locator("#body").fill("No room at the inn")
    for _ in range(2):
        expect(page.locator("#composer [role=alert]")).to_contain_text(FULL)
        expect(page.locator("#composer .draft-state")).to_have_text("Saved on this device only")
        page.reload()
        expect(page.locator("#body")).to_have_value("No room at the inn")
    expect(page.locator("#composer [role=alert]")).to_contain_text(FULL)

    assert "1.0 MB of 1 MB" in table.player1.read(STORAGE)
    table.player1.send(STORAGE, {"picture": f"barrow/{table.campaign.images.get().key}"})
    page.locator("#body").fill("No room at the inn, they said")
    expect(page.locator("#composer .draft-state")).to_have_text("Draft saved")
    expect(page.locator("#composer [role=alert]")).to_have_count(0)
    making.locator("[name=f-name]").fill("Odo the Bold")
    expect(making.get_by_role("alert")).to_have_count(0)
