from playwright.sync_api import expect

from tests.actions.test_quota import FULL, STEP, STORAGE, fill
from tests.web.routes import png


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


def test_your_drafts_shows_what_only_this_browser_holds(window, table, settings):
    settings.QUOTA_MB = 1
    picture, page = fill(table.player1), window(table.player1, "t/1/", phone=True)
    page.locator("#body").fill("No room at the inn")
    expect(page.get_by_role("link", name="Settings, Storage")).to_have_attribute("href", STORAGE)
    page.goto(table.url("drafts/"))
    expect(page.get_by_label("The draft")).to_have_value("No room at the inn")
    expect(page.locator("main")).to_contain_text("Saved on this device only")
    expect(page.locator("main")).not_to_contain_text("no unsent posts")
    picture.delete()
    page.reload()
    expect(page.locator("#draft-1 textarea")).to_have_value("No room at the inn")
    expect(page.get_by_label("The draft")).to_have_count(1)


def test_with_no_script_the_refusal_of_a_long_text_is_in_sight(window, table, settings):
    settings.QUOTA_MB = 1
    post = table.player1.write("Short")
    fill(table.player1)
    page = window(table.player1, phone=True, java_script_enabled=False)
    for path, button in (("t/1/", "Post"), (f"p/{post.key}/edit/", "Save")):
        page.goto(table.url(path))
        page.locator("#body").fill("river silver door " * 300)
        page.get_by_role("button", name=button, exact=True).click()
        expect(page.get_by_role("alert")).to_be_in_viewport(ratio=1)
        expect(page.get_by_role("alert").get_by_role("link")).to_have_attribute("href", STORAGE)


def test_of_several_pictures_the_refused_are_named(window, table, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "media"
    picked = {"a.png": b"none", "b.png": png(), "c.png": bytes(10 * 2**20 + 1), "d.png": b"none"}
    for name, content in picked.items():
        (tmp_path / name).write_bytes(content)
    page = window(table.player1, "t/1/", phone=True)
    page.locator("#composer [type=file]").set_input_files([tmp_path / name for name in picked])
    alert = page.locator("#composer [role=alert]")
    expect(alert).to_contain_text("3 of 4 pictures were not added. c.png: An image can be 10 MB.")
    expect(alert).to_contain_text("a.png, d.png: ")
    address = table.url(f"i/{table.campaign.images.get().key}/")
    expect(page.locator("#body")).to_have_value(f"![Image]({address})")
