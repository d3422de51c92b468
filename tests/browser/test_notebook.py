"""From a GM's prep to a player's return, by the buttons alone."""

import re
from datetime import timedelta

from django.utils import timezone
from playwright.sync_api import expect

from pbp.actions.characters import npcs
from pbp.actions.memory import returning
from tests.browser import scene
from tests.browser.test_maps import on_map
from tests.web.map_pictures import dungeon, has_planted_colour
from tests.web.pdfs import PDF

WARDEN = 3


def press(within, name, role="button"):
    within.get_by_role(role, name=name).filter(visible=True).first.click()


def file(name, kind, data):
    return {"name": name, "mimeType": kind, "buffer": data}


def write_the_prep(gm):
    press(gm, "Notebook", "link")
    press(gm, "New page", "link")
    gm.get_by_label("Name", exact=True).fill("The barrow")
    gm.get_by_label("Folder").fill("Places")
    text = gm.get_by_label("Text", exact=True)
    text.fill("A green hill. [gm]The king is awake.[/gm]\n\n1. Crows\n2. Fog\n\nFound there: ")
    gm.locator("#editor input[type=file]").set_input_files(file("Will.pdf", "application/pdf", PDF))
    expect(text).to_have_value(re.compile("Will.pdf"))
    press(gm, "Save")
    expect(gm.get_by_role("heading", name="The barrow")).to_be_visible()


def pin_the_map(gm):
    scene.side(gm, "Map")
    press(gm, "Pin a map", "link")
    gm.locator("#upload-map input[type=file]").set_input_files(
        file("Barrow.png", "image/png", dungeon())
    )
    press(gm, "Upload and pin it")
    press(gm, "Cover everything")
    expect(gm.locator("#map-undo")).to_be_enabled()
    gm.locator("#map-uncover").click()
    gm.mouse.move(*on_map(gm, 0.02, 0.02))
    gm.mouse.down()
    gm.mouse.move(*on_map(gm, 0.45, 0.98))
    with gm.expect_response("**/covers/**"):
        gm.mouse.up()
    press(gm, "Show it")
    expect(gm.locator("#map-show")).to_have_text("Hide it")


def test_a_gm_prepares_and_plays_and_a_player_comes_back_to_it_all(
    table, window, settings, tmp_path
):
    settings.MEDIA_ROOT = tmp_path
    gm = window(table.gm, "")
    write_the_prep(gm)
    assert "The barrow" not in table.player1.read("notebook/")
    gm.goto(table.url("t/1/"))
    pin_the_map(gm)

    gm.goto(table.url("t/1/"))
    gm.fill("#body", "@Brisa, you know this place: [[The barrow]]")
    gm.get_by_text("Extras").click()
    press(gm, "Add a poll")
    gm.get_by_label("Question").fill("Which way?")
    gm.get_by_label("Options").fill("Over\nUnder")
    gm.click("#send")
    press(gm, "Show it to the whole table")
    press(gm.locator("#posts"), "The barrow", "link")
    press(gm, "Roll 1d2")
    expect(gm.locator("#posts .table-entry")).to_have_count(1)
    npcs.add_npcs(table.gm.by, "Warden", table.campaign.rulebook.quick_npc(2))
    for n in range(10):
        table.gm.write(f"Go back, for the {n + 4}th time.", character=WARDEN)
    gm.goto(table.url("gm/close/"))
    gm.get_by_label("The recap").fill("You met the Warden. [private=Zoë]You robbed him.[/private]")
    press(gm, "Close session 1")
    expect(gm.get_by_role("button", name="Close session 1")).to_have_count(0)

    returning.stay_away(table.player1.seat, timezone.now() - timedelta(days=21))
    player, pictures = window(table.player1, phone=True, has_touch=True), []
    player.on("response", lambda got: "/maps/" in got.url and pictures.append(got))
    player.goto(table.url("t/1/"))
    since = player.get_by_role("dialog", name="Since you were here")
    for news in ("You met the Warden.", "Which way?", "you know this place", "The barrow"):
        expect(since).to_contain_text(news)
    expect(since).not_to_contain_text("robbed")
    press(since, "Got it")
    press(player, "Under")
    expect(player.get_by_role("button", name="Under")).to_have_attribute("aria-pressed", "true")

    pane = player.locator("#pane-notebook")
    press(player.locator("#posts"), "The barrow", "link")
    expect(pane).to_contain_text("A green hill.")
    assert "The king is awake" not in player.content()
    with player.expect_download() as handout:
        press(pane, "Will.pdf", "link")
    assert handout.value.path().read_bytes() == PDF
    scene.shut(player)
    press(player.locator("#posts"), "Warden", "link")
    expect(pane).to_contain_text("Where they appeared")

    scene.side(player, "Map")
    press(player, "Place Brisa")
    player.touchscreen.tap(*on_map(player, 0.325, 0.55))
    expect(player.locator("#map-list")).to_contain_text("G6")
    expect(player.locator(".map-sheet > img").last).to_have_js_property("naturalWidth", 200)
    sent = [got.body() for got in pictures if got.request.resource_type == "image"]
    assert sent and not any(map(has_planted_colour, sent))
