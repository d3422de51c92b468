"""From an empty site to a verified log, by the buttons alone and with real dice."""

import json
import re
import subprocess
import sys

from playwright.sync_api import expect

from tests.browser import scene
from tests.browser.scene import move

WREN, BRANNOCH, MARIT = "Wren Tallow", "Brannoch Dun", "Marit Okonkwo"
HOPELESS = "10"  # an Ob above any pool here, so that real dice must fail


def click(within, name, role="button"):
    within.get_by_role(role, name=name, exact=True).click()


def sign_up(page, name):
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill("a long enough password")
    click(page, "Sign up")


def start_campaign(gm, name, game):
    gm.goto("/")
    click(gm, "Start a campaign", "link")
    gm.get_by_label("Name").fill(name)
    gm.get_by_label(game, exact=True).check()
    click(gm, "Start it, as its GM")
    home = gm.url
    click(gm, "Invite players", "link")
    click(gm, "Make a link")
    return home, gm.locator("input[readonly]").input_value()


def join(player, character):
    click(player, "Take a seat")
    click(player, "Make a character", "link")
    click(player, f"Play {character}")
    expect(player.get_by_role("heading", name=character)).to_be_visible()


def told(page, words):
    expect(page.locator("#posts")).to_contain_text(words)


def call(gm, skill, ob):
    move(gm, "Call for a test", {"Who": WREN, "Skill or ability": skill, "Ob": ob})


def roll(player, skill, trait, words):
    move(player, f"Roll {skill}", {"Trait": trait, "What do you do?": words})
    post = player.locator("article", has_text=words)
    expect(post).to_contain_text("Proven fair")
    worked = post.text_content()
    # Whether there is anything to spend on the roll depends on the dice.
    if "Keep the roll" in scene.box(player).inner_text():
        move(player, "Keep the roll")
    return worked


def close_session(gm, home, preview):
    gm.goto(home + "gm/")
    click(gm, "Close the session", "link")
    expect(gm.get_by_role("form", name="Close the session")).to_contain_text(preview)
    click(gm, "Close session 1")
    expect(gm.get_by_role("heading", name="Session 2")).to_be_visible()


def verify_download(page, home, file):
    page.goto(home)
    click(page, "Rolls", "link")
    with page.expect_download() as download:
        page.locator("a[download][href$='rolls.json']").click()
    download.value.save_as(file)
    subprocess.run([sys.executable, "-m", "pbp", "verify", file], check=True)
    return [each for each in json.loads(file.read_bytes())["entries"] if each["kind"] == "roll"]


def test_a_group_plays_both_games_and_the_logs_verify(window, transactional_db, tmp_path):
    gm = window(path="/")
    click(gm, "Sign up", "link")
    sign_up(gm, "keeper")
    home, invitation = start_campaign(gm, "The Mint", "Torchbearer")
    wren, brannoch = (window(path=invitation, phone=True) for _ in range(2))
    for player, name, character in ((wren, "first", WREN), (brannoch, "second", BRANNOCH)):
        click(player, "Sign up to join", "link")
        sign_up(player, name)
        join(player, character)
    torchbearer(gm, wren, brannoch, home)
    assert len(verify_download(brannoch, home, tmp_path / "mint.json")) == 3

    home, invitation = start_campaign(gm, "The Tide", "Torg")
    wren.goto(invitation)
    join(wren, MARIT)
    torg(gm, wren, home)
    # Two actions and one possibility's die: the countered one was never drawn.
    assert len(verify_download(wren, home, tmp_path / "tide.json")) == 3


def torchbearer(gm, wren, brannoch, home):
    for page in (gm, wren, brannoch):
        page.goto(home + "t/1/")
    gm.get_by_label("What happens next?").fill("The door is under water.")
    call(gm, "Health", HOPELESS)
    move(brannoch, f"Help {WREN}")
    expect(scene.box(wren)).to_contain_text(f"help from {BRANNOCH}")
    worked = roll(wren, "Health", "for:Quick-Witted", "She times it with the current.")
    assert f"help from {BRANNOCH} 1 + Quick-Witted 1" in worked

    # A twist opens the next test.
    gm.reload()
    twist = {"The twist, in a line": "The sluice opens", "Skill or ability": "Scout"}
    move(gm, "Call a twist", {**twist, "Ob": HOPELESS})
    told(brannoch, "The sluice opens")

    # The trait is spent, and the server says so even to a form that ignores that.
    card = scene.box(wren)
    expect(card).to_contain_text(f"{WREN}: Scout")
    spent = card.locator("option[value='for:Quick-Witted']")
    expect(spent).to_be_disabled()
    spent.evaluate("option => { option.disabled = false }")
    card.get_by_label("Trait").select_option("for:Quick-Witted")
    card.get_by_label("What do you do?").fill("Twice as quick.")
    click(card, "Post and roll Scout")
    expect(card.get_by_role("alert")).to_contain_text("already helped once this session")
    expect(card.get_by_label("What do you do?")).to_have_value("Twice as quick.")
    roll(wren, "Scout", "against:Nosy", "She has to look down the drain.")
    told(gm, "earns 1 check")

    gm.goto(home + "gm/")
    click(gm, "Grant the goal with a condition", "link")
    gm.get_by_label(f"Condition for {WREN}").select_option("Exhausted")
    click(gm, "Grant the goal with a condition")
    glance = gm.get_by_role("region", name=WREN, exact=True)
    expect(glance).to_contain_text("Exhausted")
    expect(glance).to_contain_text("Checks 1")

    close_session(gm, home, f"{WREN} can use")
    told(wren, "Session 1 is closed.")
    gm.goto(home + "t/1/")
    call(gm, "Will", HOPELESS)
    worked = roll(wren, "Will", "for:Quick-Witted", "A new day, and a new idea.")
    assert "Quick-Witted 1" in worked


def torg(gm, marit, home):
    gm.goto(home + "characters/")
    click(gm, "Add NPCs", "link")
    click(gm, "make one with a full sheet", "link")
    gm.get_by_label("Name", exact=True).first.fill("The Duke")
    gm.get_by_label("Stormer").check()
    gm.get_by_label("Possibilities", exact=True).fill("3")
    click(gm, "Finish now")
    expect(gm.get_by_role("heading", name="The Duke")).to_be_visible()
    for page in (gm, marit):
        page.goto(home + "t/1/")

    def act(target):
        terms = {"Who": MARIT, "Skill or attribute": "fire combat", "Difficulty": 60}
        move(gm, "Call for an action", terms | ({"Target": target} if target else {}))
        move(marit, "Roll")
        move(marit, "Spend a possibility")

    act(None)
    expect(marit.locator("#posts").get_by_text("Proven fair")).to_have_count(2)
    move(gm, "Leave it a failure")
    expect(marit.locator(".open-test")).to_have_count(0)

    act("The Duke")
    move(gm, "Counter as The Duke")
    told(marit, f"{MARIT} gets no extra die")

    close_session(gm, home, "possibilities go from 8 to 10")
    glance = gm.get_by_role("region", name=MARIT, exact=True)
    expect(glance).to_contain_text(re.compile(r"Possibilities\s*10\s*0 spent"))
