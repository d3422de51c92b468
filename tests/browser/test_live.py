"""The part of a page that redraws itself, whenever a poll lands and where it is absent."""

import pytest
from playwright.sync_api import expect

# `polled` resolves once this poll, and every one before it, has been answered and drawn.
POLL = """async () => {
    const { refresh } = await import("/static/js/live.js");
    window.polled = refresh();
}"""


@pytest.fixture(autouse=True)
def polls_only_when_told(settings):
    settings.POLL_SECONDS = 3600


def start_poll(page):
    page.evaluate(POLL)


def finish_poll(page):
    page.evaluate("() => window.polled")


def poll(page):
    start_poll(page)
    finish_poll(page)


def held_back(page, pattern, start):
    """The request that `start` makes, stopped on its way to the server."""
    routes = []
    page.route(pattern, lambda route: routes.append(route), times=1)
    with page.expect_request(pattern):
        start()
    while not routes:
        page.wait_for_timeout(10)
    return routes[0]


@pytest.fixture
def roller(new_table, window, loaded_dice):
    """A player on a phone, with the focus on the button of a test that will fail."""
    table = new_table("torchbearer")
    table.gm.write("A long way down.\n\n" * 40)
    table.gm.move("call", skill="Will", ob=3)
    loaded_dice(*[1] * 12)
    page = window(table.player1, "t/1/", viewport={"width": 360, "height": 500})
    page.locator("#send").focus()
    return page


def the_roll_is_shown_and_spoken(page):
    poll(page)
    expect(page.locator("#announcer")).to_contain_text("Fails by 3")
    expect(page.locator("#tabs [aria-pressed=true]")).to_be_focused()
    expect(page.locator("#facts .dice")).to_be_in_viewport()


def test_a_poll_that_overtakes_the_answer_to_a_move(roller):
    move = held_back(roller, "**/reply/", lambda: roller.keyboard.press("Enter"))
    answer = move.fetch()
    poll(roller)
    with roller.expect_request("**/poll/**"):
        move.fulfill(response=answer)
    the_roll_is_shown_and_spoken(roller)


def test_a_poll_that_a_move_overtakes(roller):
    slow = held_back(roller, "**/poll/**", lambda: start_poll(roller))
    roller.keyboard.press("Enter")
    expect(roller.get_by_role("button", name="Roll Will")).to_have_count(0)
    slow.continue_()
    the_roll_is_shown_and_spoken(roller)


def test_polls_go_on_when_the_refresh_after_a_move_is_lost(window, table):
    table.gm.move("call")
    page = window(table.player1, "t/1/")
    held_back(page, "**/poll/**", page.locator("#send").click).abort()
    poll(page)
    expect(page.locator("#card-1")).to_contain_text("to boast")


def test_polls_do_not_pile_up_behind_a_slow_one(window, table):
    page, polls = window(table.player1), []
    page.clock.install()
    page.on("request", lambda request: "/poll/" in request.url and polls.append(request))
    page.goto(table.url("t/1/"))
    held_back(page, "**/poll/**", lambda: page.clock.run_for("10:00:00")).continue_()
    poll(page)
    assert len(polls) == 2


def test_a_form_opens_though_its_link_is_redrawn_meanwhile(window, table):
    gm = window(table.gm, "gm/")
    opening = held_back(gm, "**/close/", gm.get_by_role("link", name="Close the session").click)
    table.gm.move("trophy", about=1)
    poll(gm)
    expect(gm.get_by_role("region", name="Brisa")).to_contain_text("trophies 1")
    opening.continue_()
    expect(gm.get_by_role("button", name="Close session 1")).to_be_visible()


def test_a_button_is_not_redrawn_under_a_finger(window, table):
    table.gm.move("call")
    page = window(table.player1, "t/1/")
    page.locator("#send").hover()
    page.mouse.down()
    table.player2.write("Good luck.")
    poll(page)
    page.mouse.up()
    expect(page.locator("#send")).to_have_accessible_name("Boast")
    expect(page.locator("article", has_text="Good luck.")).to_have_count(1)


def test_the_refresh_after_a_move_waits_for_a_finger_on_the_next_one(window, table):
    gm = window(table.gm, "gm/")
    table.gm.move("trophy", about=1)
    changed = "document.dispatchEvent(new Event('changed'))"
    refresh = held_back(gm, "**/gm/?*", lambda: gm.evaluate(changed))
    gm.get_by_role("link", name="Close the session").hover()
    gm.mouse.down()
    with gm.expect_event("requestfinished"):
        refresh.continue_()
    gm.evaluate("() => new Promise(requestAnimationFrame)")
    gm.mouse.up()
    expect(gm.get_by_role("region", name="Brisa")).to_contain_text("trophies 1")
    expect(gm.get_by_role("button", name="Close session 1")).to_be_visible()


def test_a_redrawn_post_keeps_the_focus(window, table):
    post = table.player1.write("A red door.")
    page = window(table.player2, "t/1/")
    page.locator("#posts").get_by_label("More").focus()
    table.player1.form("editor", f"p/{post.key}/edit/").send(body="A green door.")
    poll(page)
    expect(page.locator("article")).to_contain_text("A green door.")
    expect(page.locator("#posts").get_by_label("More")).to_be_focused()


@pytest.mark.parametrize(
    ("path", "link", "button", "outcome"),
    [
        ("gm/", "Dare someone", "Dare someone", "A dare for Brisa"),
        ("gm/", "Close the session", "Close session 1", "Session 2"),
        ("gm/log/", "Undo", "Undo it", "Undid:"),
    ],
)
def test_a_form_opened_as_a_page_of_its_own_leads_back(window, table, path, link, button, outcome):
    table.gm.move("trophy", about=1)
    gm = window(table.gm, path)
    start = gm.url
    gm.goto(gm.get_by_role("link", name=link, exact=True).get_attribute("href"))
    gm.get_by_role("button", name=button).click()
    expect(gm).to_have_url(start)
    expect(gm.locator("#live")).to_contain_text(outcome)
