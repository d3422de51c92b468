"""A clock's buttons work in place, and go on working after a stale one is refused."""

from playwright.sync_api import expect

from pbp.actions.clocks import changing


def test_a_stale_tick_shows_where_the_clock_stands_and_the_next_one_counts(table, window):
    key = changing.add_clock(table.gm.by, "Alarm", 6).result
    page = window(table.gm, "t/1/")
    row, tick = page.locator(f"#clock-{key}"), page.get_by_role("button", name="Tick Alarm")
    # As a tab that has not polled since the clock was resized would have it.
    row.locator("[name=stamp]").evaluate("stamp => stamp.value = '0.4.0'")
    tick.click()
    expect(row.get_by_role("alert")).to_contain_text("It is now open, at 0 of 6")
    tick.click()
    expect(page.locator("#posts")).to_contain_text("The clock “Alarm” ticks on to 1 of 6.")
    expect(row).to_contain_text("1 of 6")
    expect(row.get_by_role("alert")).to_have_count(0)
    expect(tick).to_be_focused()
