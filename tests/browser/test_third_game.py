from playwright.sync_api import expect

from tests.browser import scene


def test_a_game_that_the_site_has_never_heard_of_plays_through_it(window, table):
    gm = window(table.gm, "t/1/")
    player = window(table.player1, "t/1/", phone=True)

    gm.get_by_label("What happens next?").fill("The wall is slick with moss.")
    scene.tab(gm, "Dare someone")
    gm.get_by_label("Height", exact=True).fill("2")
    gm.get_by_role("button", name="Post and dare someone").click()
    expect(player.locator("article")).to_contain_text("slick with moss")

    card = scene.box(player)
    card.get_by_label("Spend luck").check()
    expect(card).to_contain_text("1d6 + 4")
    card.get_by_label("What do you do?").fill("Up she goes.")
    card.get_by_role("button", name="Post and roll").click()
    scene.move(player, "Boast")
    expect(player.locator("#send")).to_have_text("Post")
    expect(gm.locator("#posts")).to_contain_text("Dared and done.")
    assert table.rolls()[0]["rolls"][0]["notation"] == "1d6+4"

    gm.goto(table.url("gm/"))
    brisa = gm.get_by_role("region", name="Brisa")
    expect(brisa).to_contain_text("luck 0, trophies 0")
    brisa.get_by_role("button", name="Award a trophy").dblclick()
    expect(brisa).to_contain_text("trophies 1")
    gm.get_by_role("link", name="Close the session").click()
    gm.get_by_role("button", name="Close session 1").click()
    expect(gm.get_by_role("heading", name="Session 2")).to_be_visible()
    expect(brisa).to_contain_text("luck 1, trophies 1")


def test_a_card_that_changes_keeps_what_is_typed_and_shows_the_change_before_rolling(window, table):
    table.gm.move("call")
    player = window(table.player1, "t/1/")
    card = scene.box(player)
    card.get_by_label("What do you do?").fill("Half a thought")

    table.gm.move("raise")
    expect(player.locator("#posts")).to_contain_text("Higher!")
    expect(card.get_by_label("What do you do?")).to_be_focused()

    card.get_by_role("button", name="Post and roll").click()
    expect(card.locator("[role=alert].error")).to_contain_text("changed while you were writing")
    expect(card).to_contain_text("Height 5")
    assert table.rolls() == []
    card.get_by_role("button", name="Post and roll").click()
    expect(player.locator("#posts")).to_contain_text("Half a thought")
    assert len(table.rolls()) == 1
