from playwright.sync_api import expect

from pbp.actions.maps import markers, showing
from pbp.campaigns.verbs import Verb
from tests.web.map_pictures import pinned


def on_map(page, across, down):
    box = page.locator(".map-sheet").bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def test_a_map_is_played_by_hand_and_by_key_and_news_disturbs_neither(
    table, window, settings, tmp_path
):
    settings.MEDIA_ROOT, settings.POLL_SECONDS = tmp_path, 1
    map = pinned(table, shown=False)
    page = window(table.player1, "t/1/", phone=True, has_touch=True, reduced_motion="reduce")
    showing.show_map(table.gm.by, map)
    page.locator(".foot").get_by_text("Map").click()
    listed = page.locator("#map-list")
    page.get_by_role("button", name="Place Brisa").click()
    page.touchscreen.tap(*on_map(page, 0.325, 0.55))
    expect(listed).to_contain_text("G6")

    page.locator(".map-marker").focus()
    for _ in range(4):
        page.keyboard.press("ArrowRight")
    expect(listed).to_contain_text("I6")
    assert table.campaign.events.filter(verb=Verb.MOVE_MARKER).count() == 1

    page.get_by_label("Zoom in").click()
    zoomed = page.locator(".map-sheet").get_attribute("style")
    page.mouse.move(*on_map(page, 0.425, 0.55))
    page.mouse.down()
    page.mouse.move(*on_map(page, 0.5, 0.5))
    markers.add_marker(table.gm.by, map, (4000, 4000), label="The gate")
    page.evaluate("document.dispatchEvent(new Event('news'))")  # as a poll does
    page.mouse.move(*on_map(page, 0.575, 0.75))
    page.mouse.up()
    expect(listed).to_contain_text("L8")
    expect(listed).to_contain_text("The gate")
    assert page.locator(".map-sheet").get_attribute("style") == zoomed

    markers.add_marker(table.gm.by, map, (8000, 2000), label="The vault")
    gm = window(table.gm, map.url)
    gm.locator("#map-uncover").click()
    gm.mouse.move(*on_map(gm, 0.7, 0.1))
    gm.mouse.down()
    gm.mouse.move(*on_map(gm, 0.9, 0.3))
    gm.mouse.up()
    expect(listed).to_contain_text("The vault")
