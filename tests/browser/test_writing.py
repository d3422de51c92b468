from io import BytesIO

from PIL import Image
from playwright.sync_api import expect

PASTE = """(box, html) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/html", html);
  const options = { clipboardData, bubbles: true, cancelable: true };
  box.dispatchEvent(new ClipboardEvent("paste", options));
}"""
PASTES = {
    '<b style="font-weight:normal"><p><span style="font-weight:400">Plain </span>'
    '<span style="font-weight:700">bold </span><span style="font-style:italic">slant</span></p>'
    "<br><p>Next<br>line</p></b>": "Plain [b]bold[/b] [i]slant[/i]\n\nNext\nline",
    "<style>p{color:red}</style><!--[if mso]>x<![endif]--><p class=MsoNormal>One\r\n<b>two <i>"
    "three</i></b><o:p></o:p></p><p>&nbsp;</p><p><u>Four</u><script>x</script></p>": (
        "One [b]two[/b] [b][i]three[/i][/b]\n\nFour"
    ),
    "<ul><li><p>a &lt;b&gt;</p></li><li><p>c</p></li></ul>": "[list]\n[*]a <b>\n[*]c\n[/list]",
}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def saved(page):
    expect(page.locator("#composer .draft-state")).to_have_text("Draft saved")


def test_the_toolbar_writes_a_post_with_a_secret_a_roll_and_a_map(
    window, table, settings, tmp_path
):
    settings.MEDIA_ROOT = tmp_path
    page = window(table.gm, "t/1/", phone=True)
    box = page.locator("#body")
    box.fill("Halt")
    box.select_text()
    press(page, "Bold")
    box.press("End")

    press(page, "Dice")
    page.get_by_label("Dice to roll").fill("5d ob")
    expect(page.locator("#roll-words .error-text")).to_be_visible()
    page.get_by_label("Dice to roll").fill("5d ob 3")
    expect(page.locator("#roll-words")).to_contain_text("50% to pass")
    page.get_by_label("What for").fill("Spot")
    page.get_by_label("What for").press("Enter")
    expect(box).to_have_value('[b]Halt[/b] [roll="Spot"]5d ob 3[/roll]')

    picture = BytesIO()
    Image.new("RGB", (30, 20)).save(picture, "PNG")
    with page.expect_file_chooser() as chooser:
        press(page, "Image or PDF")
    with page.expect_response("**/i/new/"):
        chooser.value.set_files(
            {"name": "a", "mimeType": "image/png", "buffer": picture.getvalue()}
        )
    page.wait_for_function("() => document.getElementById('body').value.includes('![')")

    press(page, "Secret")
    page.locator("#secret-panel").get_by_label("Brisa").check()
    press(page, "Add the secret")
    page.keyboard.type("He knows you.")
    page.get_by_label("A one-off name").fill("A sentry")
    press(page, "Preview")
    expect(page.get_by_role("region", name="Preview")).to_contain_text(
        "Secret for Brisa and the GM"
    )
    assert table.rolls() == []

    box.press("Control+Enter")
    sent = page.locator("article").last
    expect(sent.locator("header")).to_contain_text("A sentry")
    expect(sent.get_by_alt_text("Image")).to_have_js_property("naturalWidth", 30)
    assert table.rolls()[0]["rolls"][0]["label"] == "Spot"
    assert "He knows you" in table.player1.read() and "He knows you" not in table.player2.read()


def test_pasted_rich_text_keeps_paragraphs_bold_and_italics(window, table):
    box = window(table.player1, "t/1/").locator("#body")
    for html, markup in PASTES.items():
        box.fill("")
        box.evaluate(PASTE, html)
        expect(box).to_have_value(markup)


def test_quoting_and_editing_from_a_posts_menu(window, table):
    table.player1.write("Frist. [gm]PLOT[/gm]")
    page = window(table.player1, "t/1/")
    page.locator("#body").fill("Mine")
    page.get_by_role("link", name="More").last.click()
    page.get_by_role("link", name="Quote").click()
    expect(page.locator("#body")).to_have_value('Mine\n\n[quote="player1"]\nFrist.\n[/quote]\n')

    page.locator("summary[aria-label=More]").click()
    page.get_by_role("link", name="Edit", exact=True).click()
    page.get_by_label("The post").fill("First. [gm]PLOT[/gm]")
    page.reload()
    expect(page.get_by_label("The post")).to_have_value("First. [gm]PLOT[/gm]")
    press(page, "Save")
    page.get_by_role("link", name="Edited").click()
    expect(page.locator(".prose")).to_contain_text(["First.", "Frist."])


def test_two_devices_never_overwrite_each_others_draft(window, table):
    phone, laptop = window(table.player1, "t/1/", phone=True), window(table.player1, "t/1/")
    phone.locator("#body").fill("On the bus")
    saved(phone)
    laptop.locator("#body").fill("At the desk")
    press(laptop, "Keep both")
    saved(laptop)
    phone.evaluate("() => document.dispatchEvent(new Event('visibilitychange'))")
    expect(phone.locator("#body")).to_have_value("On the bus\n\nAt the desk")
    press(phone, "Post")
    expect(phone.locator("#body")).to_have_value("")
    laptop.reload()
    expect(laptop.locator("#body")).to_have_value("")


def test_a_dropped_connection_keeps_the_text_and_posts_it_once(window, table):
    page, before = window(table.player1, "t/1/"), len(table.posts())
    page.route("**/draft/", lambda route: route.abort())
    page.locator("#body").fill("In a tunnel")
    expect(page.locator("#composer .draft-state")).to_have_text("Saved on this device only")
    page.reload()
    expect(page.locator("#body")).to_have_value("In a tunnel")
    page.unroute("**/draft/")

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page.route("**/reply/", lose_the_answer, times=1)
    press(page, "Post")
    expect(page.get_by_role("alert")).to_contain_text("connection dropped")
    expect(page.locator("#body")).to_be_editable()
    press(page, "Post")
    expect(page.locator("#body")).to_have_value("")
    assert [post.source for post in table.posts()[before:]] == ["In a tunnel"]


def test_going_back_does_not_revive_a_post_and_offline_text_is_never_stranded(window, table):
    page = window(table.player1, "t/1/")
    page.locator("#body").fill("Sent once")
    saved(page)
    page.reload()
    press(page, "Post")
    expect(page.locator("article")).to_contain_text("Sent once")
    page.goto(table.url("characters/"))
    page.go_back()
    expect(page.locator("article")).to_contain_text("Sent once")
    expect(page.locator("#body")).to_have_value("")

    page.route("**/draft/", lambda route: route.abort())
    page.locator("#body").fill("In a tunnel")
    page.goto("/")
    page.unroute("**/draft/")
    with page.expect_response("**/draft/"):
        page.goto(table.url("characters/"))
    assert "In a tunnel" in table.player1.read("drafts/")


def test_ones_own_post_is_brought_into_view(window, table):
    for _ in range(4):
        table.gm.move("call")
    page = window(table.player1, "t/1/", phone=True)
    page.locator("#body").fill("Look at me")
    press(page, "Just write")
    press(page, "Post")
    expect(page.locator("article", has_text="Look at me")).to_be_in_viewport()


def test_a_moves_text_is_a_draft_too_and_outlives_the_move(window, table):
    table.gm.move("call")
    page = window(table.player1, "t/1/")
    page.get_by_label("What do you do?").fill("She climbs")
    saved(page)
    page = window(table.player1, "t/1/", phone=True)
    expect(page.get_by_label("What do you do?")).to_have_value("She climbs")

    table.gm.move("roll", actor=1)
    expect(page.get_by_role("alert")).to_contain_text("no longer open")
    expect(page.locator("#body")).to_have_value("She climbs")
    expect(page.locator("#send")).to_have_accessible_name("Post")


def test_text_left_on_a_moves_own_page_can_be_taken_into_the_box(window, table):
    table.gm.move("call")
    page = window(table.player1, "t/1/move/1.roll.1.0/")
    page.get_by_label("What do you do?").fill("She climbs")
    expect(page.locator(".draft-state")).to_have_text("Draft saved")
    page.goto(table.url("t/1/"))
    page.get_by_text("Unsent text from a move").click()
    press(page, "Move it to the reply box")
    expect(page.locator("#body")).to_have_value("She climbs")


def test_a_page_that_was_drawn_just_before_the_draft_was_saved_still_shows_it(table, window):
    page = window(table.player1, "t/1/")
    drawn = page.request.get(page.url)
    page.fill("#body", "She leaps")
    saved(page)
    page.route(page.url, lambda route: route.fulfill(response=drawn))
    page.reload()
    expect(page.locator("#body")).to_have_value("She leaps")
