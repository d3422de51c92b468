"""An adventure through the Grind, a conflict, a camp and a session's close, by the buttons."""

import pytest
from playwright.sync_api import expect

from pbp.actions.characters import sheets as characters
from tests.browser import scene

ZOE = "Zoë O’Hara"


class Seat:
    """One person's window. Each visit loads the page afresh, as a day later."""

    def __init__(self, page):
        self.page, self.home = page, page.url

    def visit(self):
        self.page.goto(self.home)
        return self

    def press(self, label, answers=None, *, says):
        scene.move(self.page, label, answers)
        expect(self.page.locator("#posts")).to_contain_text(says)

    def sees(self, text, where="#live"):
        expect(self.page.locator(where)).to_contain_text(text)


@pytest.fixture
def seats(window, new_table):
    table = new_table("torchbearer")
    characters.make_npc(table.gm.by, "Eel", table.campaign.rulebook.quick_npc(3))
    people = ((table.gm, False), (table.player1, True), (table.player2, True))
    return [Seat(window(who, "t/1/?page=last", phone=phone)) for who, phone in people]


def test_an_adventure_through_the_grind_a_conflict_a_camp_and_the_close(seats, loaded_dice):
    gm, brisa, zoe = seats
    zoe.press("Strike a light", says="torch is lit")
    a_helped_failure_earns_a_check(gm, brisa, zoe, loaded_dice)
    a_tied_versus_test_is_broken(gm, brisa, loaded_dice)
    gm.visit().sees("No light")
    gm.press("Add a turn", says="Turn 3 ends")
    gm.sees("The Grind bites after this turn")
    a_conflict_is_the_fourth_turn(gm, brisa, zoe, loaded_dice)
    a_check_is_given_and_spent_in_camp(gm, brisa, zoe, loaded_dice)

    scene.side(gm.page, "Panels")
    gm.page.get_by_role("link", name="Close the session").click()
    closing = gm.page.get_by_role("form", name="Close the session")
    closing.get_by_text("Awards for Brisa").click()
    closing.get_by_role("checkbox", name="Acting on a belief").check()
    expect(closing).to_contain_text("Brisa earns 1 fate: acting on a belief.")
    expect(closing).to_contain_text("Brisa can use Nosy again.")
    closing.get_by_role("button", name="Close session 1").click()
    expect(gm.page.get_by_role("region", name="Brisa")).to_contain_text("Fate 1")
    brisa.visit().sees("Session 2")


def a_helped_failure_earns_a_check(gm, brisa, zoe, loaded_dice):
    call = {"Who": "Brisa", "Skill or ability": "scout", "Ob": 4}
    gm.press("Call for a test", call, says="at Ob 4")
    zoe.visit().press("Help Brisa", says="helps Brisa with Scout")
    scene.fill(brisa.visit().page, {"Trait": "against:Nosy"})
    brisa.sees(f"Scout 3 + help from {ZOE} 1 − Nosy 1 + Fresh 1 = 4D", "#composer")
    loaded_dice(6, 4, 1, 1)
    brisa.press("Roll Scout", {"What do you do?": "She has to look."}, says="earns 1 check")
    loaded_dice(5)
    brisa.press("Re-roll 6s", says="re-rolls 6s (1 fate)")
    ruling = {"Condition for Brisa": "Afraid", f"A lesser one for {ZOE}": "Angry"}
    gm.visit().sees("Fails by 1")
    gm.press("Grant the goal", ruling, says=f"{ZOE} is Angry")


def a_tied_versus_test_is_broken(gm, brisa, loaded_dice):
    call = {"Who": "Brisa", "Skill or ability": "Criminal", "Against": "Eel"}
    loaded_dice(4, 4, 1)
    gm.press("Call for a test", call, says="Eel: Criminal")
    brisa.visit().sees("Sealed until the other side rolls")
    loaded_dice(4, 5, 2)
    brisa.press("Roll Criminal", says="Brisa: Criminal")
    brisa.press("Keep the roll", says="keeps the roll")
    loaded_dice(4, 4, 1, 1, 1, 1)  # the eel's fall with hers
    brisa.press("Roll Health to break the tie", says="Brisa’s Criminal wins by 2")


def a_conflict_is_the_fourth_turn(gm, brisa, zoe, loaded_dice):
    start = {"Eel": True, "The party’s captain": ZOE, "The opponents’ disposition": 4}
    gm.press("Start a conflict", start, says="A conflict begins")
    loaded_dice(4, 4, 4, 1)
    zoe.visit().press("Roll Fighter", says="starts at disposition 8")
    zoe.press("Lock the script", {"Action 1": "Maneuver", "Action 2": "Feint"}, says="has locked")
    gm.visit().page.locator("#tracker > summary").click()
    expect(scene.box(gm.page).get_by_role("group", name=f"{ZOE}’s side")).to_contain_text(
        "Hidden Hidden Hidden"
    )
    gm.press("Lock the script", {"Action 2": "Defend"}, says="Maneuver against Eel’s Attack")
    loaded_dice(4, 1, 1)
    scene.tab(gm.page, "Conflict with Eel")  # the GM may roll first, but is not awaited
    gm.press("Roll Fighter", says="Eel: Fighter")
    zoe.visit().page.locator("#tracker > summary").click()
    expect(zoe.page.get_by_role("group", name="Eel’s side")).not_to_contain_text("Defend")
    loaded_dice(4, 4, 4, 1, 1)
    zoe.press("Roll Health", says="Maneuver wins by 2")
    zoe.press("Spend a margin of 2", says="+2D to our next action")
    brisa.visit().sees("Fighter 2 + position 2 = 4D", "#composer")
    loaded_dice(4, 4, 5, 5)
    brisa.press("Roll Fighter", says="wins, and owes no compromise")
    gm.visit().press("Settle the compromise", says="the Grind takes its toll")
    gm.sees("Turn 5")


def a_check_is_given_and_spent_in_camp(gm, brisa, zoe, loaded_dice):
    gm.press("Make camp", says="makes camp")
    zoe.visit().sees("Hungry and Thirsty comes first")
    zoe.press("Eat or drink", says="no longer Hungry")
    zoe.sees("this costs a check")
    brisa.visit().press("Give a check", says=f"gives 1 check to {ZOE}")
    loaded_dice(4, 4, 1)
    zoe.visit().press("Recover", says="no longer Angry")


SPILLS = """root => [...root.querySelectorAll("*")].filter(each => {
    const box = each.getBoundingClientRect();
    const limit = (each.closest(".tb-team") || root).getBoundingClientRect();
    return box.width > 1 && !each.closest("option") && box.right > limit.right + 1;
}).map(each => each.outerHTML.slice(0, 80))"""


@pytest.mark.parametrize(
    "name", ["W" * 79, ("Aldous the Very Long " * 4)[:79]], ids=["solid", "spaced"]
)
def test_long_names_keep_to_their_side_of_a_conflict(window, new_table, loaded_dice, name):
    table = new_table("torchbearer")
    for end in "34":
        characters.make_npc(table.gm.by, name + end, table.campaign.rulebook.quick_npc(3))
    for number in (1, 2):
        table.campaign.characters.filter(number=number).update(name=f"{name}{number}")
    table.gm.move("conflict", foes=[3, 4], captain=1, disposition=9)
    loaded_dice(4, 4, 4)
    table.player1.move("roll")
    for person in (table.gm, table.player1):
        page = window(person, "t/1/?page=last", phone=True)
        for scripted in (False, True):
            if scripted:
                person.move("script")
                page.reload()
            scene.side(page).locator("#card-1 > summary").click()
            expect(page.locator("#live .tb-teams")).to_be_visible()
            assert page.evaluate("document.documentElement.scrollWidth") <= 390
            assert page.locator("#card-1").evaluate(SPILLS) == []
