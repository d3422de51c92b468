import re

import pytest
from playwright.sync_api import expect

from tests.browser import scene
from tests.browser.scene import box, move, opened

# Brisa is a sharpshooter (fire combat 14, dodge 13, Toughness 10), and Zoë a priest (Toughness 9).
BRISA, ZOE, DUKE = 1, 2, 3


@pytest.fixture
def table(torg_table):
    return torg_table


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def card(page, title):
    return page.locator("#live").locator(".card, .open-test").filter(has_text=re.compile(title))


def told(page, words):
    """Loading afresh is quicker than waiting for the poll."""
    page.reload()
    expect(page.locator("#posts")).to_contain_text(words)


def test_a_fight_from_the_deal_to_the_sessions_close(window, table, loaded_dice):
    thread = "t/1/?page=last"
    gm = window(table.gm, thread)
    loaded_dice(*[1] * 4, *[70] * 4)  # Adrenalin for Brisa, and Hero cards for Zoë
    move(gm, "Fill hands to 4")
    expect(gm.locator("#posts")).to_contain_text("Brisa draws 4 cards.")
    expect(gm.locator("#live")).not_to_contain_text("Adrenalin")

    # The Duke swings at Brisa, and her ally counters his possibility.
    call = {"Who": "Duke", "Skill or attribute": "Melee Weapons", "Target": "Brisa"}
    loaded_dice(5)
    move(gm, "Call for an action", call)
    swing = card(gm, "melee weapons against Brisa")
    expect(swing).to_contain_text("total 7")
    move(gm, "Spend a possibility")
    expect(swing).to_contain_text("counter or let it go")
    zoe = window(table.player2, thread, phone=True)
    expect(card(zoe, "melee weapons")).not_to_contain_text("total 7")
    expect(box(zoe)).not_to_contain_text("total 7")
    move(zoe, "Counter")
    expect(zoe.locator("#posts")).to_contain_text("Duke gets no extra die.")
    assert len(table.rolls()) == 2

    # Brisa fires back with a possibility, which the GM lets go, and a card.
    brisa = window(table.player1, thread, phone=True)
    expect(scene.side(brisa).get_by_role("list", name="Brisa’s hand")).to_contain_text("Adrenalin")
    scene.shut(brisa)
    scene.tab(brisa, "Take an action")
    brisa.get_by_label("Target").select_option(label="Duke")
    expect(brisa.locator("#composer")).to_contain_text("Damage value 19 (Service rifle)")
    loaded_dice(6)
    move(brisa, "Take an action")
    shot = card(brisa, "fire combat against Duke")
    expect(shot).to_contain_text("total 9")
    move(brisa, "Spend a possibility")
    expect(shot).to_contain_text("decide on a counter")
    told(gm, "Brisa spends a possibility")
    move(gm, "Let it go")
    expect(gm.locator("#posts")).to_contain_text("Nobody counters.")
    brisa.reload()
    loaded_dice(12)
    move(brisa, "Roll the extra die")
    expect(shot).to_contain_text("total 19")
    expect(shot.locator("[aria-current]")).to_have_text("18+5")
    move(brisa, "Play a card")
    expect(shot).to_contain_text("total 22")
    move(brisa, "Stand")
    expect(card(brisa, "A blow to Duke")).not_to_contain_text("shock")
    told(gm, "Fire combat at Duke: 22 Hits")
    expect(card(gm, "A blow to Duke")).to_contain_text("1 wound, a K and 5 shock")
    move(gm, "Take the blow")
    expect(card(gm, "A blow to Duke")).to_have_count(0)

    # The roof falls on Zoë. She shrugs off the wounds, and is knocked out.
    scene.side(gm, "Panels")
    glance = gm.get_by_role("region", name="Zoë O’Hara", exact=True)
    glance.get_by_role("link", name="Enter a blow").click()
    blow = box(gm)
    expect(blow.get_by_role("heading")).to_have_text("Enter a blow: Zoë O’Hara")
    blow.get_by_label("Wounds").fill("4")
    blow.get_by_label("K", exact=True).check()
    blow.get_by_label("O", exact=True).check()
    move(gm, "Enter a blow")
    expect(gm.locator("#posts")).to_contain_text("A blow to Zoë")
    zoe.reload()
    resist = zoe.get_by_role("group", name="Spend a possibility to resist")
    expect(resist).to_contain_text("Takes 1 wound and an O.")
    resist.get_by_label("K", exact=True).uncheck()
    resist.get_by_label("Wounds").fill("4")
    resist.get_by_label("Wounds").blur()
    expect(resist).to_contain_text("and is knocked out")
    move(zoe, "Spend a possibility to resist")
    expect(zoe.locator("#posts")).to_contain_text("Zoë O’Hara is knocked out.")
    zoe.reload()
    zoe.locator("#more-moves summary").click()
    expect(zoe.get_by_role("button", name="Take an action")).to_be_disabled()

    expect(glance).to_contain_text("Knocked out")
    move(gm, "Let time pass", {"Minutes": 10})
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
    trade = opened(scene.side(brisa), "Offer a trade")
    trade.get_by_label("Adrenalin").first.check()
    press(trade, "Offer a trade")
    expect(card(brisa, "A trade")).to_be_visible()
    zoe = window(table.player2, "t/1/?page=last")
    box(zoe).get_by_label("Hero").first.check()
    move(zoe, "Trade")
    expect(zoe.get_by_role("list", name="Zoë O’Hara’s hand")).to_contain_text("Adrenalin")

    table.gm.move("round", joining=[DUKE])
    table.gm.move("initiative", heroes="", villains="", approved="attack")
    told(brisa, "Approved action: attack.")
    scene.button(brisa, "Take an action")
    brisa.get_by_label("Target").select_option(label="Duke")
    loaded_dice(15)
    move(brisa, "Take an action")
    move(brisa, "Pool a card", {"Card for your pool": "Hero"})
    expect(brisa.locator(".pool")).to_contain_text("Hero")
    move(brisa, "Stand")
    move(brisa, "Draw 1 card")
    scene.side(brisa)
    expect(brisa.get_by_role("list", name="Brisa’s hand").get_by_role("listitem")).to_have_count(4)
