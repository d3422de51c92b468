"""The legs of a Torchbearer trip, each played by the buttons."""

from playwright.sync_api import expect

from games.torchbearer.state import NEVER_SPEND
from pbp.actions.characters import sheets as characters
from tests.browser import scene
from tests.browser.test_torchbearer import ZOE, Seat

SPELL = "Moth Lantern"


class Trip:
    """Brisa is a magician, a point of each kind short of level 2. The players are on phones."""

    def __init__(self, window, table, loaded_dice):
        game, hero = table.campaign.rulebook, table.player1.character
        magician = next(each.sheet for each in game.pregens if each.sheet.calling == "Magician")
        magician = magician.but(spent_fate=2, spent_persona=2)
        characters.edit_sheet(table.gm.by, hero, hero.name, hero.sheet, magician)
        characters.make_npc(table.gm.by, "Eel", game.quick_npc(3))
        characters.give_orders(table.player2.by, table.player2.character, [NEVER_SPEND])
        self.dice = loaded_dice
        self.gm, self.brisa, self.zoe = (
            Seat(window(who, "t/1/?page=last", phone=who is not table.gm))
            for who in (table.gm, table.player1, table.player2)
        )

    def loot_is_taken_and_given_in_three_taps(self):
        loot = {"Thing 1": "Silver censer", "Dice each": 3, "Thing 2": "Spear"}
        self.gm.press("Add loot", loot, says="Silver censer")
        for seat, thing in ((self.brisa, "Silver censer"), (self.zoe, "Spear")):
            take = scene.side(seat.visit().page).get_by_role("button", name=f"Take {thing}")
            scene.settled(seat.page, take.click)
        page = self.brisa.visit().page
        sheet_link(page).click()
        page.locator("#side").get_by_role("link", name="Silver censer").click()
        page.get_by_role("button", name=f"Give to {ZOE}").click()
        self.brisa.sees(f"gives Silver censer to {ZOE}", "#posts")

    def a_spell_is_cast_from_the_sheet(self):
        brisa, side = self.brisa.visit(), self.brisa.page.locator("#side")
        sheet_link(brisa.page).click()
        side.get_by_role("link", name=SPELL).click()
        expect(brisa.page.get_by_label("Spell or invocation")).to_have_value(SPELL)
        self.dice(6, 1, 1, 1, 1, 1)
        brisa.press("Cast a spell", {"Persona": "1"}, says=f"{SPELL} (Arcanist)")
        self.gm.visit().sees("Pale moths", "#composer")
        self.gm.press("Set the Ob", {"Ob": 2}, says="at Ob 2")
        self.dice(4)
        brisa.visit().press("Re-roll 6s", says="Turn 1 ends")
        sheet_link(brisa.visit().page).click()
        expect(side).to_contain_text(f"{SPELL} Not prepared")
        expect(side).to_contain_text("3 of 3 fate, 3 of 3 persona")

    def the_spear_wins_a_conflict(self):
        gm, zoe = self.gm, self.zoe.visit()
        sheet_link(zoe.page).click()
        side = zoe.page.locator("#side")
        side.get_by_role("link", name="Edit Weapons").click()
        side.get_by_label("Weapon", exact=True).filter(visible=True).fill("spear")
        side.get_by_label("Attack", exact=True).filter(visible=True).fill("+1D")
        side.get_by_role("button", name="Save").click()
        expect(side).to_contain_text("Attack +1D")

        start = {"Eel": True, "The party’s captain": ZOE, "The opponents’ disposition": 4}
        gm.press("Start a conflict", start, says="A conflict begins")
        scene.tab(gm.page, "Conflict with Eel")
        gm.press("Lock the script", {"Action 1": "Feint"}, says="has locked")
        self.dice(4, 4, 4, 1, 1)
        zoe.visit().press("Roll Fighter", says="starts at disposition 8")
        zoe.press("Lock the script", says="Attack with Spear against Eel’s Feint")
        zoe.sees("Fighter 4 + Fresh 1 + Spear 1 = 6D", "#composer")
        self.dice(4, 4, 4, 4, 1, 1)
        zoe.press("Roll Fighter", says="wins, and owes no compromise")
        gm.visit().press("Settle the compromise", says="Turn 2 ends")

    def town_brings_a_level_and_a_bill(self):
        gm, brisa, zoe = self.gm, self.brisa, self.zoe
        gm.press("Enter town", says="Brisa can take level 2")
        expect(brisa.visit().page.locator("#tabs > *", has_text="Take level 2")).to_be_visible()
        brisa.press("Take level 2", {"Its benefit": "A third spell"}, says="reaches level 2")
        brisa.press("Prepare spells", says="has prepared")
        sheet_link(brisa.page).click()
        for words in ("Magician, level 2", "A third spell", f"{SPELL} Prepared", "3 of 7 fate"):
            brisa.sees(words, "#side")
        zoe.visit().press("Add to lifestyle", {"What for": "An inn", "Cost": 2}, says="An inn")
        gm.visit().press("Set out on the adventure", says="sets out")
        self.dice(4, 4, 1)
        zoe.visit().press("Roll Resources", {"Silver censer: +3D": True}, says="Ob 2")
        zoe.sees("Passes", "#posts")


def sheet_link(page):
    return page.locator(".foot").get_by_role("link", name="Sheet")
