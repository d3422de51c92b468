"""The scene's page: one reply box straight after the story, and the side."""

import pytest
from playwright.sync_api import expect

from tests.browser import scene
from tests.browser.test_live import held_back, poll


@pytest.fixture(autouse=True)
def polls_only_when_told(settings):
    settings.POLL_SECONDS = 3600


@pytest.fixture
def delve(new_table):
    return new_table("torchbearer")


def sends(page, name):
    expect(page.locator("#send")).to_have_accessible_name(name)


def test_the_text_and_each_moves_answers_follow_between_tabs(window, delve):
    delve.gm.move("call", who=1, skill="Scout", ob=4)
    page = window(delve.player1, "t/1/", phone=True)
    sends(page, "Roll Scout")
    scene.fill(page, {"Trait": "against:Nosy", "What do you do?": "She looks."})
    sends(page, "Post and roll Scout")
    scene.tab(page, "Make a test")
    expect(page.get_by_label("Trait", exact=True)).to_have_value("")
    scene.tab(page, "Just write")
    page.reload()
    sends(page, "Post")
    expect(page.locator("#body")).to_have_value("She looks.")
    scene.tab(page, "Roll Scout")
    expect(page.get_by_label("Trait", exact=True)).to_have_value("against:Nosy")
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_role("region", name="Preview")).to_contain_text("She looks.")
    scene.settled(page, lambda: page.locator("#body").press("Control+Enter"))
    assert (delve.posts()[-1].source, len(delve.rolls())) == ("She looks.", 1)


def test_a_move_that_arrives_opens_in_an_idle_box_but_never_under_a_writer(window, delve):
    idle, writer = window(delve.player1, "t/1/"), window(delve.player1, "t/1/")
    writer.locator("#body").fill("Just thinking")
    delve.gm.move("call", who=1, skill="Scout", ob=4)
    for page in (idle, writer):
        poll(page)
        expect(page.get_by_role("button", name="Roll Scout (your move)")).to_be_visible()
    sends(idle, "Roll Scout")
    sends(writer, "Post")
    scene.settled(writer, lambda: writer.locator("#body").press("Control+Enter"))
    assert (delve.posts()[-1].source, delve.rolls()) == ("Just thinking", [])


def test_nor_under_one_who_began_while_the_news_was_on_its_way(window, delve):
    page = window(delve.player1, "t/1/")
    delve.gm.move("call", who=1, skill="Scout", ob=4)
    start = "async () => { (await import('/static/js/live.js')).refresh(); }"
    news = held_back(page, "**/poll/**", lambda: page.evaluate(start))
    page.locator("#body").fill("Just thinking")
    news.continue_()
    expect(page.get_by_role("button", name="Roll Scout (your move)")).to_be_visible()
    sends(page, "Post")


def test_ctrl_enter_pressed_twice_does_not_make_the_next_move(window, table):
    table.gm.move("call")
    page = window(table.player1, "t/1/")
    page.clock.set_fixed_time("2027-01-01T12:00:00")
    page.locator("#body").press("Control+Enter")
    sends(page, "Boast")
    page.locator("#body").press("Control+Enter")
    poll(page)
    sends(page, "Boast")
    assert len(table.open_tests()) == 1


def test_the_nonce_goes_only_with_a_move_that_may_roll(window, table):
    table.gm.move("call")
    page, sent = window(table.player1, "t/1/"), []
    page.on("request", lambda each: each.url.endswith("/reply/") and sent.append(each.post_data))
    scene.move(page, "Roll")
    scene.move(page, "Boast")
    assert ["nonce=" in each for each in sent] == [True, False]


def test_a_skill_is_two_taps_away_on_a_phone_and_outlasts_a_reload(window, delve):
    page = window(delve.player1, "t/1/", phone=True)
    page.locator("#body").fill("She listens.")
    page.get_by_role("link", name="Sheet", exact=True).click()
    page.get_by_role("link", name="Scout", exact=True).click()
    expect(page.locator("#side")).to_be_hidden()
    for _ in range(2):
        expect(page.get_by_label("Skill or ability")).to_have_value("Scout")
        expect(page.locator("#chosen .preview")).to_contain_text("Scout 3")
        page.reload()
    expect(page.get_by_label("Skill or ability")).to_have_value("Scout")
    scene.move(page, "Make a test")
    assert delve.rolls()[0]["rolls"][0]["label"] == "Brisa: Scout"
    assert delve.posts()[-1].source == "She listens."


def test_a_name_opens_its_sheet_and_a_small_thing_is_changed_there(window, delve):
    delve.player1.write("Here I am.", character=1)
    page = window(delve.player1, "t/1/", phone=True)
    page.locator("#body").fill("Half a thought")
    page.locator("article").get_by_role("link", name="Brisa").click()
    sheet = page.get_by_role("region", name="Brisa’s sheet")
    sheet.get_by_role("link", name="change fate").click()
    sheet.get_by_label("Fate", exact=True).fill("5")
    delve.gm.write("Meanwhile.")
    poll(page)
    sheet.get_by_role("button", name="Save").click()
    expect(sheet.get_by_role("link", name="change fate")).to_contain_text("5")
    scene.shut(page)
    expect(page.locator("#side")).to_be_hidden()
    expect(page.locator("#body")).to_have_value("Half a thought")


def test_a_gm_gives_conditions_and_checks_without_leaving_the_scene(window, delve):
    page = window(delve.gm, "t/1/")
    page.locator("#body").fill("The cold gets in.")
    brisa = scene.side(page, "Panels").get_by_role("region", name="Brisa")
    for label, shown in (("Give a condition", "Hungry and Thirsty"), ("Award checks", "Checks 1")):
        scene.settled(page, scene.opened(brisa, label).get_by_role("button", name=label).click)
        expect(brisa.get_by_role("form", name=label, exact=True)).to_have_count(0)
        expect(brisa).to_contain_text(shown)
    expect(page.locator("#body")).to_have_value("The cold gets in.")
    expect(page.locator("textarea:visible")).to_have_count(1)


def test_a_pause_reaches_a_phone_whose_side_is_shut(window, delve):
    page = window(delve.player1, "t/1/", phone=True)
    delve.player2.form(None, "pause/").send()
    poll(page)
    expect(page.locator("#stopped").get_by_text("Someone has asked to pause")).to_be_visible()


@pytest.mark.parametrize("place", ["#live", "#card-2"])
def test_an_older_link_to_a_card_lands_on_the_reply_box(window, table, place):
    table.gm.write("A long way down.\n\n" * 40)
    for height in (3, 8):
        table.gm.move("call", height=height)
    page = window(table.player1, f"t/1/?page=last{place}", phone=True)
    expect(page.locator("#tabs")).to_be_in_viewport()
    expect(page.locator("#facts")).to_contain_text("Height 8" if "card" in place else "Height 3")


def test_with_no_script_the_side_is_a_page_and_every_step_is_a_form(window, delve):
    page = window(delve.player1, "t/1/", phone=True, java_script_enabled=False)
    page.get_by_role("link", name="Sheet", exact=True).click()
    page.get_by_role("link", name="Scout", exact=True).click()
    page.locator("#body").fill("She listens.")
    page.get_by_role("button", name="Just write").click()
    page.get_by_role("button", name="Make a test").click()
    page.get_by_role("button", name="Post and make a test").click()
    expect(page.locator("article")).to_contain_text("She listens.")
    assert len(delve.rolls()) == 1


def test_a_scene_in_use_hears_within_five_seconds_and_an_idle_one_seldom(window, table, settings):
    settings.POLL_SECONDS = 20
    page, polls = window(table.player1), []
    page.clock.install()
    page.goto(table.url("t/1/"))
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 1)
    page.on("request", lambda request: "/poll/" in request.url and polls.append(request))

    def polls_in(seconds):
        before = len(polls)
        for _ in range(seconds // 2):
            page.clock.run_for(2000)
            poll(page)  # waits for any poll of the page's own, and adds one
        return len(polls) - before - seconds // 2

    assert polls_in(20) >= 4
    page.clock.fast_forward("06:00")
    poll(page)
    assert 1 <= polls_in(44) <= 2
    page.keyboard.press("Shift")
    assert polls_in(4) == 1


def test_a_writer_is_told_beside_the_button_when_the_test_changes_or_goes(window, delve):
    delve.gm.move("call", who=1, skill="Scout", ob=3)
    page = window(delve.player1, "t/1/", phone=True)
    page.locator("#body").fill("On and on.\n" * 40)
    page.locator("#send").scroll_into_view_if_needed()
    for key, answers, words in (("amend", {"ob": 5}, "has changed"), ("cancel", {}, "no longer")):
        delve.gm.move(key, **answers)
        poll(page)
        expect(page.get_by_role("alert")).to_contain_text(words)
        expect(page.get_by_role("alert")).to_be_in_viewport()
    assert "The GM amends the test" in page.locator("#posts").inner_text()


def test_a_draft_keeps_its_tab_by_any_way_back_and_an_empty_tab_is_forgotten(window, delve):
    delve.gm.move("call", who=1, skill="Scout", ob=3)
    page = window(delve.player1, "t/1/")
    scene.tab(page, "Make a test")
    page.reload(wait_until="networkidle")
    sends(page, "Roll Scout")
    scene.tab(page, "Just write")
    page.locator("#body").fill("Not yet")
    expect(page.locator(".draft-state")).to_have_text("Draft saved")
    page.goto("/")
    page.get_by_role("link", name="Brisa to roll Scout").click()
    sends(page, "Post")


def test_a_test_that_goes_on_stays_in_the_box_before_an_older_one(window, delve, loaded_dice):
    for skill in ("Health", "Scout"):
        delve.gm.move("call", who=1, skill=skill, ob=6)
    page = window(delve.player1, "t/1/", phone=True)
    page.get_by_role("link", name="Sheet", exact=True).click()
    page.get_by_role("link", name="Scout", exact=True).click()
    sends(page, "Roll Scout")
    loaded_dice(6, 6, 1, 1)
    page.route("**/proofs.json?*", lambda route: route.abort())  # loaded dice would open the fold
    scene.move(page, "Roll Scout")
    poll(page)
    expect(page.locator("#facts h2")).to_have_text("Brisa: Scout")
    expect(page.locator("#instead")).to_be_in_viewport()


def test_back_puts_the_side_away_and_shutting_it_leaves_no_step_behind(window, delve):
    page = window(delve.player1, "/", phone=True)
    page.goto(delve.url("t/1/"))
    for away in (page.go_back, page.get_by_role("button", name="Close the side").click):
        scene.side(page, "Brisa")
        away()
        expect(page.locator("#side")).to_be_hidden()
        page.wait_for_function("() => history.state === null")
    page.go_back()
    expect(page.get_by_role("heading", name="My games")).to_be_visible()


def test_the_reply_box_is_one_tap_from_the_first_page_of_a_backlog(window, table, settings):
    settings.RATE_LIMITS = False
    for n in range(80):
        table.gm.write(f"Post {n}.")
    page = window(table.player1, "t/1/?page=1", phone=True)
    page.get_by_role("link", name="Reply", exact=True).click()
    page.wait_for_timeout(1000)  # for any later page that would push it away
    expect(page.locator("#body")).to_be_in_viewport()


def test_a_reload_keeps_the_tab_however_late_the_text_returns(window, delve):
    delve.gm.move("call", who=1, skill="Scout", ob=4)
    page = window(delve.player1, "t/1/", phone=True)
    page.route("**/draft/", lambda route: None)  # never answered
    scene.fill(page, {"What do you do?": "She looks."})
    scene.tab(page, "Just write")
    page.reload()
    sends(page, "Post")


def test_a_moves_answers_outlast_a_post_from_another_tab(window, delve):
    delve.gm.move("call", who=1, skill="Scout", ob=4)
    page = window(delve.player1, "t/1/", phone=True)
    trait = page.get_by_label("Trait", exact=True)
    scene.fill(page, {"Trait": "against:Nosy"})
    scene.tab(page, "Just write")
    page.locator("#body").fill("One moment.")
    scene.settled(page, page.locator("#send").click)
    scene.tab(page, "Roll Scout")
    expect(trait).to_have_value("against:Nosy")
    page.reload()
    expect(trait).to_have_value("against:Nosy")


def test_a_void_from_a_posts_menu_ends_in_the_scene(window, table):
    table.player1.write("She leaps [roll]2d6[/roll]")
    page = window(table.gm, "t/1/")
    page.locator("article a.more").last.click()
    page.get_by_role("link", name="Void the roll").click()
    page.locator("#void [name=reason]").fill("Out of turn")
    page.get_by_role("button", name="Void it").click()
    expect(page.locator("#posts")).to_contain_text("is void: Out of turn")
    scene.side(page, "Panels").get_by_role("link", name="Undo something").click()
    page.wait_for_url("**/log/")
