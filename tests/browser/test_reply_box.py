"""The reply box neither loses nor doubles text: uploads, lost answers, second devices, reloads."""

import re
from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect

from pbp.actions.characters import sheets as characters
from pbp.writing.models import Draft
from tests.browser import scene

PICTURE = r"!\[Image\]\(/\S+?\)"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def saved(page, form="#composer"):
    expect(page.locator(f"{form} .draft-state")).to_have_text("Draft saved")


def sources(table):
    return [post.source for post in table.posts() if post.source]


def lose_the_answer(page, address, button):
    def lose(route):
        route.fetch()
        route.abort()

    page.route(address, lose, times=1)
    press(page, button)
    expect(page.get_by_role("alert")).to_contain_text("connection dropped")


def hold(page, address):
    """The requests to an address, which wait until they are let through."""
    held = []
    page.route(address, lambda route: held.append(route))
    return held


@pytest.fixture
def choose_picture(settings, tmp_path):
    settings.MEDIA_ROOT, picture = tmp_path, BytesIO()
    Image.new("RGB", (30, 20)).save(picture, "PNG")

    def choose(page, data=None):
        file = {"name": "a.png", "mimeType": "image/png", "buffer": data or picture.getvalue()}
        page.locator("#composer [type=file]").set_input_files(file)

    return choose


def test_nothing_added_after_a_picture_lands_inside_it(window, table, choose_picture):
    page = window(table.player1, "t/1/")
    box = page.locator("#body")
    choose_picture(page)
    choose_picture(page)
    expect(box).to_have_value(re.compile(f"^{PICTURE}{PICTURE}$"))
    page.keyboard.type(" Look")
    for opening, adding in (("Dice", "Add the dice"), ("Secret", "Add the secret")):
        box.evaluate("(box) => box.setSelectionRange(4, 4)")  # as if to describe the first
        press(page, opening)
        press(page, adding)
        expect(box).to_be_focused()  # dice go in only once the site has read them
    added = r"\[gm\]\[/gm\] \[roll\]1d6\[/roll\]"
    expect(box).to_have_value(re.compile(f"^{PICTURE}{added}{PICTURE} Look$"))


def test_a_picture_that_finds_the_site_busy_is_sent_again(window, table, choose_picture):
    page = window(table.player1, "t/1/")
    busy = {"status": 503, "headers": {"Retry-After": "0.1"}, "content_type": "text/plain"}
    page.route("**/i/new/", lambda route: route.fulfill(**busy), times=2)
    choose_picture(page)
    choose_picture(page)
    expect(page.locator("#body")).to_have_value(re.compile(f"^{PICTURE}{PICTURE}$"))


def test_post_waits_for_an_upload_and_not_for_one_that_failed(window, table, choose_picture):
    page = window(table.player1, "t/1/")
    page.locator("#body").fill("Look: ")
    uploads = hold(page, "**/i/new/")
    for data in (b"not a picture", None):
        with page.expect_request("**/i/new/"):
            choose_picture(page, data)
        expect(page.get_by_role("alert")).to_have_count(0)  # the first one's error has gone
        page.locator("#body").press_sequentially("here ")
        press(page, "Post")
        expect(page.locator(".uploading")).to_contain_text("Waiting for the image")
        assert sources(table) == []
        uploads.pop().continue_()
        expect(page.locator(".uploading")).to_have_count(0)
        expect(page.get_by_role("alert")).to_have_count(1 if data else 0)
    expect(page.locator("article .prose img")).to_have_count(1)
    [source] = sources(table)
    assert re.fullmatch(f"Look: here {PICTURE}here ", source)


@pytest.mark.parametrize("width", [320, 1280])
def test_post_stays_under_the_finger_as_an_upload_ends(window, table, choose_picture, width):
    page = window(table.player1, "t/1/", viewport={"width": width, "height": 800})
    post, uploads = page.locator("#send"), hold(page, "**/i/new/")
    place = post.bounding_box()
    with page.expect_request("**/i/new/"):
        choose_picture(page)
    expect(page.get_by_text("Uploading…").first).to_be_visible()
    assert post.bounding_box() == place
    post.click()
    expect(page.locator(".uploading")).to_contain_text("Waiting for the image")
    assert post.bounding_box() == place
    uploads.pop().continue_()
    expect(page.locator("article .prose img")).to_have_count(1)


def test_slow_pictures_keep_their_places_and_their_secrets(window, table, choose_picture):
    page = window(table.player1, "t/1/")
    box = page.locator("#body")
    uploads = hold(page, "**/i/new/")
    box.fill("A ")
    page.get_by_role("button", name="Image").focus()
    with page.expect_request("**/i/new/"):
        choose_picture(page)
    page.keyboard.type(" door. ")
    press(page, "Secret")
    press(page, "Add the secret")
    choose_picture(page)
    for key, words in (("Control+End", " I wait."), ("Control+Home", "So. ")):
        box.press(key)
        page.keyboard.type(words)
    with page.expect_request("**/i/new/"):
        uploads.pop().continue_()
    page.keyboard.type("Well. ")
    press(page, "Post")
    uploads.pop().continue_()
    expect(page.locator("article .prose img")).to_have_count(2)
    [source] = sources(table)
    assert re.fullmatch(rf"So. Well. A {PICTURE} door. \[gm\]{PICTURE}\[/gm\] I wait.", source)
    assert table.player2.read().count('alt="Image"') == 1


def test_a_picture_that_a_reload_cut_off_is_missed_before_posting(window, table, choose_picture):
    page = window(table.player1, "t/1/")
    page.locator("#body").fill("Look: ")
    press(page, "Secret")
    press(page, "Add the secret")
    hold(page, "**/i/new/")
    choose_picture(page)
    saved(page)
    page.reload()
    press(page, "Post")
    expect(page.get_by_role("alert")).to_contain_text("A picture never finished uploading")
    assert sources(table) == []
    page.unroute("**/i/new/")
    choose_picture(page)
    press(page, "Post")
    expect(page.locator("article .secret img")).to_have_count(1)


@pytest.mark.parametrize("reload", [False, True])
def test_a_typo_fixed_after_a_lost_answer_becomes_an_edit(window, table, reload):
    page = window(table.player1, "t/1/", phone=True)
    page.locator("#body").fill("I atack [roll]2d6[/roll]")
    lose_the_answer(page, "**/reply/", "Post")
    page.locator("#body").fill("I attack [roll]2d6[/roll]")
    if reload:
        saved(page)
        page.reload()
    press(page, "Post")
    expect(page.get_by_role("alert")).to_contain_text("It went through")
    with page.expect_response("**/reply/") as again:
        page.locator("#body").press("Control+Enter")
    assert again.value.status == 422
    expect(page.locator("#body")).to_be_editable()
    press(page, "Save it as an edit")
    expect(page.locator("#body")).to_have_value("")
    expect(page.locator("article")).to_contain_text("I attack")
    expect(page.locator(".roll-proof")).to_have_text("✓ Proven fair")
    assert (sources(table), len(table.rolls())) == (["I attack [roll]2d6[/roll]"], 1)
    assert table.player1.form()["body"] == ""


def test_other_words_after_a_lost_answer_can_still_be_a_new_post(window, table, settings):
    settings.POLL_SECONDS = 3600  # they are typed before any news says that it arrived
    page = window(table.player1, "t/1/")
    page.locator("#body").fill("[roll]2d6[/roll]")
    lose_the_answer(page, "**/reply/", "Post")
    page.locator("#body").fill("And for damage [roll]d8[/roll]")
    press(page, "Post")
    expect(page.get_by_role("alert")).to_contain_text("An edit cannot add, change or remove a roll")
    expect(page.locator(".roll-proof")).to_have_text("✓ Proven fair")  # the one that went through
    press(page, "Send it as a new post")
    expect(page.locator(".roll-proof")).to_have_text(["✓ Proven fair"] * 2)


def test_a_moves_narration_fixed_after_a_lost_answer_becomes_an_edit(window, table):
    table.gm.move("call")
    page = window(table.player1, "t/1/")
    page.get_by_label("What do you do?").fill("She laeps")
    lose_the_answer(page, "**/reply/", "Post and roll")
    expect(page.locator("article").last).to_contain_text("She laeps")
    page.locator("#body").fill("She leaps")
    press(page, "Post")  # the roll has gone, and the box has not moved on to the next move
    press(page, "Save it as an edit")
    expect(page.locator("article").last).to_contain_text("She leaps")
    expect(page.locator("#body")).to_have_value("")
    assert (sources(table), len(table.rolls())) == (["She leaps"], 1)
    assert not Draft.objects.exclude(body="")


def test_a_second_device_does_not_post_the_sent_draft_again(window, table):
    phone = window(table.player1, "t/1/", phone=True)
    phone.locator("#body").fill("Once only")
    saved(phone)
    laptop, tablet = window(table.player1, "t/1/"), window(table.player1, "t/1/")
    press(phone, "Post")
    expect(phone.locator("#body")).to_have_value("")
    press(laptop, "Post")
    expect(laptop.get_by_role("alert")).to_contain_text("It went through")
    expect(laptop.locator("#body")).to_have_value("")
    tablet.locator("#body").fill("Something else")
    press(tablet, "Post")
    expect(tablet.locator("#body")).to_have_value("")
    phone.locator("#body").fill("Once only")  # typed afresh, so it is meant
    press(phone, "Post")
    expect(phone.locator("#body")).to_have_value("")
    assert sources(table) == ["Once only", "Something else", "Once only"]


@pytest.mark.parametrize("comes_back_to", ["t/1/", "characters/"])
def test_an_offline_draft_reaches_the_site_after_another_devices_post(window, table, comes_back_to):
    page = window(table.player1, "t/1/")
    page.route("**/draft/", lambda route: route.abort())
    page.locator("#body").fill("In a tunnel")
    page.goto("/")
    table.player1.form().send(body="From the desk", draft="0:desk:1")
    page.unroute("**/draft/")
    with page.expect_response("**/draft/"):
        page.goto(table.url(comes_back_to))
    assert table.player1.form()["body"] == "In a tunnel"


def test_posting_straight_after_typing_is_no_conflict_and_leaves_no_draft(window, table):
    page, statuses = window(table.player1, "t/1/"), []
    page.on("response", lambda response: statuses.append(response.status))
    saves = hold(page, "**/draft/")
    with page.expect_request("**/draft/"):
        page.locator("#body").fill("Hel")
    page.locator("#body").fill("Hello")
    press(page, "Post")
    expect(page.locator("article")).to_contain_text("Hello")
    with page.expect_response("**/draft/"):
        saves[0].continue_()
    assert 409 not in statuses and table.player1.form()["body"] == ""


@pytest.mark.parametrize("wait", [True, False])
def test_cancel_drops_an_edit(window, table, wait):
    path = f"p/{table.player1.write('As posted').key}/edit/"
    page = window(table.player1, path)
    page.get_by_label("The post").fill("Second thoughts")
    if wait:
        saved(page, "#editor")
    page.get_by_role("link", name="Cancel").click()
    expect(page.locator("article")).to_contain_text("As posted")
    with page.expect_response("**/draft/?*"):
        page.goto(table.url(path))
    expect(page.get_by_label("The post")).to_have_value("As posted")
    assert not Draft.objects.exclude(body="")


def test_a_reload_keeps_the_attached_move_its_changed_answers_and_the_ask(window, table):
    page = window(table.gm, "t/1/")
    page.locator("#body").fill("A chasm")
    page.get_by_label("Post as").select_option(label="Brisa")
    page.get_by_text("Ask for an answer").click()
    page.locator(".asking").get_by_label("Brisa").check()
    page.reload()
    expect(page.get_by_label("Post as")).to_have_value("1")
    scene.tab(page, "Dare someone")
    page.get_by_label("Height", exact=True).fill("9")
    page.get_by_label("Hide the height").check()
    for _ in range(2):
        page.reload()
        expect(page.get_by_label("Height", exact=True)).to_have_value("9")
    expect(page.locator(".asking").get_by_label("Brisa")).to_be_checked()
    press(page, "Post and dare someone")
    expect(page.locator("[id^=ask-].open-test")).to_contain_text("Brisa")
    [dare] = table.open_tests()
    assert (dare.state["height"], dare.state["hidden"], sources(table)) == (9, True, ["A chasm"])
    assert page.evaluate("Object.keys(localStorage).filter((key) => /^answers/.test(key))") == []


def test_an_untouched_answer_is_not_restored_over_a_newer_one(window, table):
    page = window(table.gm, "t/1/")
    scene.tab(page, "Dare someone")
    page.get_by_label("Who", exact=True).select_option("2")
    page.get_by_label("Who", exact=True).select_option("1")  # changed back, so untouched
    page.get_by_label("Height", exact=True).fill("9")
    page.goto("/")

    def newer_default(route):
        html = route.fetch().text().replace('value="1" selected', 'value="1"')
        route.fulfill(body=html.replace('<option value="2"', '<option value="2" selected'))

    page.route("**/tabs/?*", newer_default)
    page.goto(table.url("t/1/"))
    expect(page.get_by_label("Height", exact=True)).to_have_value("9")
    expect(page.get_by_label("Who", exact=True)).to_have_value("2")


def test_answers_sent_with_a_lost_answer_do_not_come_back(window, table):
    page = window(table.gm, "t/1/")
    scene.tab(page, "Dare someone")
    page.get_by_label("Height", exact=True).fill("9")
    page.locator("#body").fill("A chasm")
    lose_the_answer(page, "**/reply/", "Post and dare someone")
    page.reload()
    page.wait_for_function("() => !Object.keys(localStorage).some((key) => /^answers/.test(key))")
    expect(page.locator("#chosen")).to_have_attribute("data-choice", "")
    assert len(table.open_tests()) == 1


def test_the_speaker_that_a_post_left_chosen_outlasts_a_reload(window, table):
    characters.make_npc(table.gm.by, "Duke", table.campaign.rulebook.quick_npc(2))
    page = window(table.gm, "t/1/")
    page.get_by_label("Post as").select_option(label="Duke")
    page.locator("#body").fill("Halt")
    press(page, "Post")
    expect(page.locator("#body")).to_have_value("")
    page.locator("#body").fill("Who goes there?")
    page.reload()
    expect(page.get_by_label("Post as")).to_have_value("3")
