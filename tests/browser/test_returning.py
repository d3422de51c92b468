"""Since you were here, as it lies over a thread."""

from datetime import timedelta

from django.utils import timezone
from playwright.sync_api import expect

from pbp.actions.memory import returning
from tests.browser.test_reading import first_unread, opened


def test_it_comes_before_a_linked_post_and_what_it_covers_is_not_taken_as_read(table, window):
    me = table.player1
    first = table.gm.write("Mind the ledge, @Brisa")
    for n in range(10):
        table.gm.write(f"Line {n}.")
    returning.stay_away(me.seat, timezone.now() - timedelta(days=21))
    page = opened(window, me, f"p/{first.key}/")
    sheet = page.get_by_role("dialog", name="Since you were here")
    expect(sheet).to_contain_text("Mind the ledge")
    assert first_unread(page, me) == 0

    with page.expect_response("**/since/dismiss/**"), page.expect_response("**/seen/"):
        sheet.get_by_role("button", name="Got it").click()
    expect(page.locator(f"#p-{first.key}")).to_be_in_viewport()
    assert me.seat.briefing == ""
