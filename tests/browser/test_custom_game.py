"""From an empty site to a designed sheet in play, by the buttons alone and with real dice."""

import re

from playwright.sync_api import expect

from tests.browser import scene
from tests.browser.scene import move
from tests.browser.test_first_game import click, close_session, sign_up, told, verify_download


def add(gm, section, what, answers, button="Add it"):
    gm.get_by_text(f"Add to {section}").click()
    gm.get_by_role("link", name=re.compile(f"^{what}")).filter(visible=True).click()
    expect(gm.get_by_role("button", name=button, exact=True)).to_be_visible()
    scene.fill(gm, answers, gm.locator("#design"))


def design(gm):
    click(gm, "Start a campaign", "link")
    gm.get_by_label("Name").fill("The Night Train")
    gm.get_by_label("Any other game", exact=True).check()
    click(gm, "Start it, as its GM")
    gm.get_by_role("button", name="Highest of a d6 pool").click()
    add(gm, "Actions", "Numbers", {"Names": "Climb", "Starts at": 0}, "Add them")
    click(gm, "Add them")
    add(gm, "Standing", "A track", {"Name": "Grit", "How many boxes": "{Grit} + 2"})
    expect(gm.locator("#design")).to_contain_text("circular: Grit needs Grit")
    spent = {"It goes back to that when the session closes": True, "Bonus": 1}
    scene.fill(gm, {"How many boxes": "{Climb} + 2", **spent}, gm.locator("#design"))
    expect(gm.locator("#design-preview .edited")).to_contain_text("2 of 2")
    click(gm, "Add it")


def waiting_on(player):
    player.goto("/")
    return player.locator("main")


def sheet(player, home):
    player.goto(home + "characters/1/")
    return player.locator("main")


def test_a_gm_designs_a_sheet_and_the_group_plays_it(window, transactional_db, tmp_path):
    gm = window(path="/")
    click(gm, "Sign up", "link")
    sign_up(gm, "keeper")
    design(gm)
    designer = gm.url.partition("#")[0]
    home = designer.partition("gm/")[0]
    click(gm, "Invite players", "link")
    click(gm, "Make a link")

    player = window(path=gm.locator("input[readonly]").input_value(), phone=True)
    click(player, "Sign up to join", "link")
    sign_up(player, "first")
    click(player, "Take a seat")
    click(player, "Make a character", "link")
    player.locator("input[name$=name]").first.fill("Fenn")
    scene.fill(player, {"Climb": 2, "Concept": "A steeplejack"}, player.locator("#step"))
    click(player, "Finish")
    expect(player.locator("main")).to_contain_text("4 of 4")

    gm.goto(home + "t/1/")
    called = {
        "Roll": "Climb",
        "Stakes": "Reach the roof",
        "Wait for my ruling even if it goes well": True,
    }
    move(gm, "Call for a roll", called)
    expect(waiting_on(player)).to_contain_text("roll Climb")
    player.goto(home + "t/1/")
    expect(scene.box(player)).to_contain_text("30.6% Clean (6 or more)")
    scene.fill(player, {"Spend Grit (4 left)": "1"})
    expect(scene.box(player)).to_contain_text("42.1% Clean (6 or more)")
    move(player, "Roll Climb", {"What do you do?": "Up the ladder."})
    gm.reload()
    move(gm, "Rule on it", {"A twist, in a line": "A rung gives way", "A condition": "Spotted"})
    told(gm, "Fenn gains a condition: Spotted.")

    order = {
        "Others, who need no sheet": "The guard",
        "One at a time": True,
        "Who goes first": "party",
    }
    move(gm, "Start a turn order", order)
    expect(waiting_on(player)).to_contain_text("turn")
    player.goto(home + "t/1/")
    scene.box(player).get_by_role("textbox").last.fill("I run for the next carriage.")
    move(player, "End my turn")
    gm.reload()
    move(gm, "End the turn")
    told(gm, "Round 2")

    expect(sheet(player, home)).to_contain_text("3 of 4")
    close_session(gm, home, "Grit")
    expect(sheet(player, home)).to_contain_text("4 of 4")

    gm.goto(designer)
    gm.get_by_role("link", name=re.compile("^Climb")).click()
    gm.get_by_label("Name", exact=True).fill("Scale")
    click(gm, "Save")
    gm.get_by_role("link", name=re.compile("^Concept")).click()
    click(gm, "Remove it from the sheet")
    expect(gm.locator("#design-preview")).not_to_contain_text("Concept")
    changed = sheet(player, home)
    expect(changed).to_contain_text("4 of 4")
    expect(changed.get_by_role("link", name="2: change Scale")).to_be_visible()
    expect(changed).not_to_contain_text("A steeplejack")
    gm.get_by_text("Show 1 removed").click()
    gm.get_by_role("button", name="Bring back").click()
    expect(gm.locator("#design-preview")).to_contain_text("Concept")
    expect(sheet(player, home)).to_contain_text("A steeplejack")

    player.get_by_role("link", name="roll Prowl").click()
    scene.fill(player, {"Spend Grit (4 left)": "1"})
    sheet(player, home).get_by_role("link", name="roll Scale").click()
    scene.fill(player, {"Extra dice": 2})  # with the focus still in it, and no Grit carried over
    expect(scene.box(player)).to_contain_text("4d6kh1: Scale 2, modifier +2 dice.")

    (entry,) = verify_download(player, home, tmp_path / "rolls.json")
    assert "3d6kh1" in str(entry)
