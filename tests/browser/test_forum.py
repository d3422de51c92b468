"""The promises of the forum, kept in a real browser."""

from datetime import timedelta

from django.utils import timezone
from playwright.sync_api import expect

from pbp import sweep
from pbp.actions.posts import moving as threads
from tests.table import PASSWORD


def box(page):
    return page.get_by_label("What happens next?")


def post(page):
    page.get_by_role("button", name="Post", exact=True).click()


def test_a_draft_survives_a_reload_and_an_expired_sign_in(window, table):
    page = window(table.player1, "t/1/", phone=True)
    box(page).fill("She lifts the lantern.")
    page.reload()
    expect(box(page)).to_have_value("She lifts the lantern.")

    page.context.clear_cookies()
    box(page).fill("She lifts the lantern higher.")
    post(page)
    expect(page.get_by_role("alert")).to_contain_text("signed out")
    with page.context.expect_page() as opened:
        page.get_by_role("alert").get_by_role("link").click()
    opened.value.locator("[name=login]").fill("player1")
    opened.value.locator("[name=password]").fill(PASSWORD)
    opened.value.locator("[name=password]").press("Enter")
    opened.value.wait_for_url(lambda url: "login" not in url)

    page.bring_to_front()
    post(page)
    expect(page.locator("article").last).to_contain_text("lantern higher")
    expect(box(page)).to_have_value("")
    page.reload()
    expect(box(page)).to_have_value("")


def test_a_second_window_receives_a_post_but_not_a_whisper(window, table):
    gm, other = window(table.gm, "t/1/"), window(table.player2, "t/1/")
    box(other).fill("Half a reply")
    for text in ("[whisper=Brisa]It is a mimic.[/whisper]", "A chest. [gm]Teeth.[/gm] It waits."):
        box(gm).fill(text)
        post(gm)
        expect(box(gm)).to_have_value("")
    expect(other.locator("article .prose")).to_have_text(["A chest. It waits."])
    expect(box(other)).to_have_value("Half a reply")
    assert "mimic" not in other.content() and "Teeth" not in other.content()
    expect(window(table.player1, "t/1/").locator("#posts")).to_contain_text("It is a mimic.")


def test_a_deadline_moves_a_test_on(window, table):
    table.gm.move("call")
    table.player1.move("roll")
    page = window(table.player2, "t/1/")
    card = page.locator("#live").get_by_text("A dare for Brisa")
    expect(card).to_be_visible()
    assert sweep.once(timezone.now() + timedelta(days=2)) == []
    expect(page.locator("#posts")).to_contain_text("The deadline passed")
    expect(card).to_have_count(0)


def test_posting_and_rolling_work_without_javascript(window, table):
    table.gm.write("A long way down.\n\n" * 40)
    page = window(table.player1, "t/1/", java_script_enabled=False)
    box(page).fill("[gm]Unclosed")
    post(page)
    expect(page.get_by_role("alert")).to_be_in_viewport()
    box(page).fill("She *leaps*. [roll=Leap]2d6[/roll]")
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_role("region", name="Preview")).to_contain_text("She leaps.")
    assert table.rolls() == []
    page.get_by_label("Your own word for the dice").fill("lucky")
    post(page)
    expect(page.locator("article").last).to_contain_text("She leaps.")
    assert [roll["nonce"] for roll in table.rolls()] == ["lucky"]

    page.get_by_role("link", name="More").last.click()
    page.get_by_role("link", name="Quote").click()
    assert "She *leaps*." in box(page).input_value()


def test_an_open_page_follows_edits_and_moves(window, table):
    first, second = table.player1.write("A red door."), table.player1.write("A loose stone.")
    table.gm.write("It waits.")
    astray = table.player1.write("Back on Monday.")
    page = window(table.player2, "t/1/")
    box(page).fill("Half a reply")
    for each, body in [(first, "A green door."), (second, "[gm]A loose stone.[/gm]")]:
        table.player1.form("editor", f"p/{each.key}/edit/").send(body=body)
    threads.move_post(table.gm.by, astray, table.thread(2))
    shown = ["A green door.", "This text was withdrawn.", "It waits."]
    expect(page.locator("article .prose")).to_have_text(shown)
    expect(box(page)).to_have_value("Half a reply")
