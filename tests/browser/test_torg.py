import re

import pytest
from playwright.sync_api import expect

# Brisa is a sharpshooter (fire combat 14, dodge 13, Toughness 10), and Zoë a priest (Toughness 9).
BRISA, ZOE, DUKE = 1, 2, 3


@pytest.fixture
def table(torg_table):
    return torg_table


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def opened(within, name):
    """The form behind an offer's link."""
    within.get_by_role("link", name=name, exact=True).click()
    return within.get_by_role("form", name=name, exact=True)


def card(page, title):
    return page.get_by_role("region", name=re.compile(title))


def told(page, words):
    """Loading afresh is quicker than waiting for the poll."""
    page.reload()
    expect(page.locator("#posts")).to_contain_text(words)


def test_a_fight_from_the_deal_to_the_sessions_close(window, table, loaded_dice):
    thread = "t/1/?page=last"
    gm = window(table.gm, thread)
    loaded_dice(*[1] * 4, *[70] * 4)  # Adrenalin for Brisa, and Hero cards for Zoë
    press(gm, "Fill hands to 4")
    expect(gm.locator("#posts")).to_contain_text("Brisa draws 4 cards.")
    expect(gm.locator("#live")).not_to_contain_text("Adrenalin")

    # The Duke swings at Brisa, and her ally counters his possibility.
    press(gm, "Call for an action")
    gm.get_by_label("Who", exact=True).select_option(label="Duke")
    gm.get_by_label("Skill or attribute").fill("Melee Weapons")
    gm.get_by_text("Against someone").click()
    gm.get_by_label("Target", exact=True).select_option(label="Brisa")
    press(gm, "Post and send")
    swing = card(gm, "melee weapons against Brisa")
    loaded_dice(5)
    press(swing, "Roll")
    expect(swing).to_contain_text("total 7")
    press(swing, "Spend a possibility")
    expect(swing).to_contain_text("counter or let it go")
    zoe = window(table.player2, thread, phone=True)
    expect(card(zoe, "melee weapons")).not_to_contain_text("total 7")
    press(zoe, "Counter")
    expect(zoe.locator("#posts")).to_contain_text("Duke gets no extra die.")
    assert len(table.rolls()) == 2

    # Brisa fires back with a possibility, which the GM lets go, and a card.
    brisa = window(table.player1, thread, phone=True)
    expect(brisa.get_by_role("list", name="Brisa’s hand")).to_contain_text("Adrenalin")
    press(brisa, "Take an action")
    brisa.get_by_label("Target").select_option(label="Duke")
    expect(brisa.locator("#composer")).to_contain_text("Damage value 19 (Service rifle)")
    loaded_dice(6)
    press(brisa, "Post and send")
    shot = card(brisa, "fire combat against Duke")
    expect(shot).to_contain_text("total 9")
    press(shot, "Spend a possibility")
    expect(shot).to_contain_text("decide on a counter")
    told(gm, "Brisa spends a possibility")
    press(gm, "Let it go")
    expect(gm.locator("#posts")).to_contain_text("Nobody counters.")
    brisa.reload()
    loaded_dice(12)
    press(shot, "Roll the extra die")
    expect(shot).to_contain_text("total 19")
    expect(shot.locator("[aria-current]")).to_have_text("18+5")
    press(opened(shot, "Play a card"), "Play a card")
    expect(shot).to_contain_text("total 22")
    press(shot, "Stand")
    expect(card(brisa, "A blow to Duke")).not_to_contain_text("shock")
    told(gm, "Total 22: succeeds")
    expect(card(gm, "A blow to Duke")).to_contain_text("1 wound, a K and 5 shock")
    press(gm, "Take the blow")
    expect(card(gm, "A blow to Duke")).to_have_count(0)

    # The roof falls on Zoë. She shrugs off the wounds, and is knocked out.
    gm.goto(table.url("gm/"))
    glance = gm.get_by_role("region", name="Zoë O’Hara", exact=True)
    blow = opened(glance, "Enter a blow")
    blow.get_by_label("Wounds").fill("4")
    blow.get_by_label("K", exact=True).check()
    blow.get_by_label("O", exact=True).check()
    press(blow, "Enter a blow")
    expect(card(gm, "A blow to Zoë")).to_be_visible()
    zoe.reload()
    resist = zoe.get_by_role("form", name="Spend a possibility to resist")
    expect(resist).to_contain_text("Takes 1 wound and an O.")
    resist.get_by_label("K", exact=True).uncheck()
    resist.get_by_label("Wounds").fill("4")
    resist.get_by_label("Wounds").blur()
    expect(resist).to_contain_text("and is knocked out")
    press(resist, "Spend a possibility to resist")
    expect(zoe.locator("#posts")).to_contain_text("Zoë O’Hara is knocked out.")
    zoe.reload()
    expect(zoe.get_by_role("button", name="Take an action")).to_be_disabled()

    gm.reload()
    expect(glance).to_contain_text("Knocked out")
    time = opened(gm, "Let time pass")
    time.get_by_label("Minutes").fill("10")
    press(time, "Let time pass")
    expect(glance).to_contain_text("K for 20 minutes")
    told(zoe, "Zoë O’Hara comes round.")

    expect(glance).to_contain_text("2 spent")
    gm.get_by_role("link", name="Close the session").click()
    expect(gm.locator("#close-session")).to_contain_text("possibilities go from 8 to 10")
    press(gm, "Close session 1")
    expect(glance).to_contain_text("0 spent")
    assert [table.gm.state().sheet(who).possibilities for who in (BRISA, ZOE)] == [10, 10]


def test_a_round_with_a_pool_an_earned_card_and_a_trade(window, table, loaded_dice):
    loaded_dice(*[1] * 4, *[70] * 4)
    table.gm.move("deal")
    brisa = window(table.player1, "t/1/?page=last", phone=True)
    trade = opened(brisa, "Offer a trade")
    trade.get_by_label("Adrenalin").first.check()
    press(trade, "Offer a trade")
    expect(card(brisa, "A trade")).to_be_visible()
    zoe = window(table.player2, "t/1/?page=last")
    card(zoe, "A trade").get_by_label("Hero").first.check()
    press(zoe, "Trade")
    expect(zoe.get_by_role("list", name="Zoë O’Hara’s hand")).to_contain_text("Adrenalin")

    table.gm.move("round", joining=[DUKE])
    table.gm.move("initiative", heroes="", villains="", approved="attack")
    told(brisa, "Approved action: attack.")
    press(brisa, "Take an action")
    brisa.get_by_label("Target").select_option(label="Duke")
    loaded_dice(15)
    press(brisa, "Post and send")
    brisa.get_by_label("Card for your pool").select_option("Hero")
    press(brisa, "Pool a card")
    expect(brisa.locator(".pool")).to_contain_text("Hero")
    press(brisa, "Stand")
    press(brisa, "Draw 1 card")
    expect(brisa.get_by_role("list", name="Brisa’s hand").get_by_role("listitem")).to_have_count(4)
