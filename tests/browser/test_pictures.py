"""A picture in a post opens in place, and zooms."""

import time
from io import BytesIO

import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect

from pbp.actions.posts import images


@pytest.fixture
def picture(table, settings, tmp_path):
    settings.MEDIA_ROOT, data = tmp_path, BytesIO()
    Image.new("RGB", (1600, 1200), "teal").save(data, "PNG")
    return f"![A map]({table.url(f'i/{images.upload(table.gm.by, data.getvalue()).key}/')})"


def place(page):
    return page.locator("dialog.zoom img").bounding_box()


def test_a_picture_that_was_turned_away_is_asked_for_again(table, picture, window):
    page = window(table.player1, "t/1/")
    page.route("**/i/*/", lambda route: route.fulfill(status=503))
    table.gm.write(picture)
    page.reload()
    words = page.get_by_text("This picture could not be loaded")
    expect(words).to_be_visible()
    page.unroute("**/i/*/")
    expect(page.get_by_alt_text("A map")).to_have_js_property("naturalWidth", 1600)
    expect(words).to_have_count(0)


def test_keys_open_zoom_move_and_close_it(table, picture, window):
    page = window(table.player1, "t/1/")
    table.gm.write(picture)  # it arrives by a poll
    opener, entries = page.get_by_role("link", name="A map"), page.evaluate("history.length")
    opener.press("Enter")
    expect(page.get_by_role("dialog").get_by_alt_text("A map")).to_be_visible()
    assert Axe().run(page).violations_count == 0
    whole = place(page)
    assert whole["height"] == 800 and whole["width"] / whole["height"] == pytest.approx(4 / 3, 0.01)
    page.keyboard.press("+")
    zoomed = place(page)
    assert zoomed["height"] == 1200
    page.keyboard.press("ArrowDown")
    assert place(page)["y"] == zoomed["y"] - 80
    page.keyboard.press("Escape")
    expect(opener).to_be_focused()
    expect(page.locator("dialog.zoom")).to_be_hidden()
    page.wait_for_function("() => history.state === null")
    opener.press("Enter")
    assert place(page) == whole and page.evaluate("history.length") == entries + 1


def test_the_wheel_zooms_round_the_pointer_a_drag_moves_it_and_back_closes_it(
    table, picture, window
):
    table.gm.write(picture)
    page = window(table.player1, "t/1/")
    page.get_by_alt_text("A map").click()
    page.mouse.move(640, 200)
    page.mouse.wheel(0, -400)
    page.wait_for_function(
        "() => document.querySelector('.zoom img').style.transform.includes('(2)')"
    )
    assert place(page)["y"] == -200
    page.mouse.down()
    page.mouse.move(640, 790, steps=4)
    page.mouse.up()
    assert place(page)["y"] == 0  # and no further than its edge
    page.go_back()
    expect(page.locator("dialog.zoom")).to_be_hidden()
    assert page.url.endswith("/t/1/")


def test_fingers_pinch_it_and_a_double_tap_puts_it_back(table, picture, window):
    table.gm.write(picture)
    page = window(table.player1, "t/1/", phone=True, has_touch=True)
    page.get_by_alt_text("A map").tap()
    assert place(page)["width"] == 390
    screen = page.context.new_cdp_session(page)
    for kind, xs in (("Start", [170, 220]), ("Move", [145, 245]), ("End", [])):
        points = [{"x": x, "y": 420, "id": n} for n, x in enumerate(xs)]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    assert place(page)["width"] == pytest.approx(780, abs=1)
    started = time.time()
    for n, kind in enumerate(["Start", "End"] * 2):  # timed by us, since the machine may be slow
        points = [{"x": 195, "y": 420}] if kind == "Start" else []
        tap = {"type": f"touch{kind}", "touchPoints": points, "timestamp": started + n / 20}
        screen.send("Input.dispatchTouchEvent", tap)
    assert place(page)["width"] == 390
    page.get_by_role("dialog").get_by_role("button", name="Close").tap()
    expect(page.locator("dialog.zoom")).to_be_hidden()


def test_a_link_is_followed_and_a_spoiler_is_opened_first(table, picture, window):
    table.gm.write(f"Look ||{picture}||")
    table.gm.write(f"[{picture}]({table.url('t/2/')})")
    page = window(table.player1, "t/1/", phone=True, has_touch=True)
    page.locator("span.spoiler").tap()
    expect(page.locator("span.spoiler img")).to_have_css("opacity", "1")
    expect(page.locator("dialog.zoom")).to_have_count(0)
    page.locator("span.spoiler img").tap()
    expect(page.locator("dialog.zoom")).to_be_visible()
    page.touchscreen.tap(20, 820)
    page.wait_for_function("() => history.state === null")
    page.locator(".prose a img").last.tap()
    page.wait_for_url("**/t/2/")
