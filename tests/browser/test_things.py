"""Things change hands from the scene's page, in a few taps on a phone."""

from playwright.sync_api import expect

ZOE = "Zoë O’Hara"


def test_a_thing_is_given_in_three_taps_and_loot_taken_in_two(window, new_table):
    table = new_table("torchbearer")
    table.gm.move("loot", thing_0="Silver censer", thing_0_size=2, thing_0_value=3, thing_1="Ash")
    page = window(table.player1, "t/1/?page=last", phone=True, has_touch=True)
    page.evaluate("window.taps = 0; addEventListener('click', () => (window.taps += 1), true)")
    foot, side = page.locator(".foot"), page.locator("#side")

    foot.get_by_role("link", name="Sheet").tap()
    side.get_by_role("link", name="Sling", exact=True).tap()
    side.get_by_role("button", name=f"Give to {ZOE}").tap()
    expect(page.locator("#posts")).to_contain_text(
        f"Brisa gives Sling to {ZOE}, to carry on the belt."
    )
    expect(side).not_to_contain_text("Sling")
    assert page.evaluate("taps") == 3

    page.keyboard.press("Escape")
    foot.get_by_role("link", name="Table").tap()
    side.get_by_role("button", name="Take Silver censer").tap()
    expect(page.locator("#posts")).to_contain_text("Brisa picks up Silver censer")
    assert page.evaluate("taps") == 3 + 2
    # The next row is now under the finger, and is deaf for a moment.
    just_drawn = """button => {
        button.replaceWith(button = button.cloneNode(true));
        return getComputedStyle(button).pointerEvents;
    }"""
    assert side.get_by_role("button", name="Take Ash").evaluate(just_drawn) == "none"
    state = table.gm.state()
    assert "Sling" in state.sheet(2).carried
    assert ("Silver censer" in state.sheet(1).carried, len(state.party.pile)) == (True, 1)


def test_after_a_reload_the_pile_follows_the_game_and_take_takes_its_own_row(window, new_table):
    table = new_table("torchbearer")
    table.gm.move("loot", thing_0="Gold coins", thing_1="Ash")
    page = window(table.player1, "t/1/?page=last")
    page.reload()
    table.gm.move("loot", thing_0="Bones")
    page.evaluate("document.dispatchEvent(new Event('returned'))")
    expect(page.get_by_role("button", name="Take Bones")).to_be_visible()
    page.reload()
    page.get_by_role("button", name="Take Gold coins").click()
    expect(page.locator("#posts")).to_contain_text("Brisa picks up Gold coins")
    assert [item.name for item in table.gm.state().party.pile] == ["Ash", "Bones"]
