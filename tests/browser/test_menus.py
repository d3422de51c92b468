"""A card has one primary button, and what is rare or destructive is in its menu."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from pbp.actions.campaigns import configuring
from pbp.actions.characters import sheets
from pbp.actions.posts import reports
from pbp.actions.seats import joining
from pbp.ledger import Submission
from pbp.moderation.models import JoinRequest


@pytest.fixture
def queued(table):
    configuring.configure(table.gm.by, {"recruiting": True, "approves_characters": True})
    reports.send(table.player2.by, table.player1.write("Rude words."), "Rude")
    joining.ask_to_join(Submission(table.campaign), table.outsider.user, "May I?")
    sheets.make_character(table.player1.by, "Wren", table.campaign.rulebook.pregens[0].sheet)
    return table


def test_each_card_and_row_shows_one_button_and_nothing_destructive(queued, window):
    page = window(queued.gm, phone=True)
    for path in ("gm/queue/", "gm/members/", "characters/"):
        page.goto(queued.url(path))
        cards = page.locator("main :is(.card, .list > li)").all()
        assert max(card.get_by_role("button").count() for card in cards) <= 1 < len(cards), path
        expect(page.locator(".danger:visible")).to_have_count(0)


@pytest.mark.parametrize("scripts", [True, False])
def test_a_request_is_declined_from_its_menu(queued, window, scripts):
    page = window(queued.gm, "gm/queue/", phone=True, java_script_enabled=scripts)
    page.get_by_label("More for outsider").press("Enter")
    decline = page.get_by_role("button", name="Decline")
    expect(decline).to_be_in_viewport(ratio=1)
    if scripts:
        assert Axe().run(page).violations_count == 0
        reports.send(queued.player1.by, queued.player2.write("Ruder words."), "Ruder")
        expect(page.get_by_text("Ruder words.")).to_be_visible()
        expect(page.get_by_label("More for outsider")).to_be_focused()
    decline.click()
    expect(page.get_by_text("May I?")).to_have_count(0)
    assert JoinRequest.objects.get().declined
