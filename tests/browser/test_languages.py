"""The toolbar writes a language tag, and the reply box keeps a time for later."""

from datetime import timedelta

from django.utils import timezone
from playwright.sync_api import expect

from pbp.actions.characters import languages
from pbp.scheduling.models import ScheduledPost


def test_a_tap_puts_words_in_a_language_and_a_scheduled_post_empties_the_box(table, window):
    languages.add_languages(table.gm.by, ["Thieves’ Cant"])
    page = window(table.gm, "t/1/", phone=True)
    page.get_by_text("Extras").click()
    page.get_by_role("button", name="Speak a language").click()
    page.get_by_role("button", name="Thieves’ Cant").click()
    page.keyboard.type("Run")
    spoken = "[language=Thieves’ Cant]Run[/language]"
    expect(page.locator("#body")).to_have_value(spoken)
    page.get_by_text("Extras").click()
    page.get_by_role("button", name="Send later").click()
    expect(page.locator("#later-time")).to_have_value("09:00")
    page.locator("#later-day").fill(f"{timezone.now() + timedelta(days=30):%Y-%m-%d}")
    page.locator("#later-time").press("Enter")
    expect(page.get_by_role("link", name="1 scheduled post in this thread")).to_be_visible()
    expect(page.locator("#body")).to_have_value("")
    expect(page.locator("#later-day")).to_have_value("")
    assert ScheduledPost.objects.get().source == spoken
