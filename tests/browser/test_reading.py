"""A post is read once it has been on the screen, and the page holds still as news arrives."""

from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect

from pbp.actions.posts import images
from pbp.queries.posts import with_first_unread
from pbp.threads.models import Part
from tests.browser.test_live import held_back, poll

FRAMES = "() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
HIDE = """(value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""
# How many requests of ours are in flight.
COUNT = """{
    const plain = fetch;
    window.flying = 0;
    window.fetch = (...sent) => (flying += 1, plain(...sent).finally(() => (flying -= 1)));
}"""


@pytest.fixture(autouse=True)
def quiet(settings):
    settings.POLL_SECONDS, settings.RATE_LIMITS = 3600, False


def write(table, count, paragraphs=4):
    return [table.gm.write(f"Line {n}." + "\n\nOn and on." * paragraphs) for n in range(count)]


def opened(window, person, path="t/1/"):
    page = window(person, phone=True)
    page.add_init_script(COUNT)
    page.goto(person.table.url(path))
    return page


def first_unread(page, person):
    """Its place in the thread, once the page has sent all that it has to say."""
    page.evaluate(FRAMES)
    page.evaluate("() => dispatchEvent(new Event('pagehide'))")
    page.wait_for_function("() => flying === 0")
    unread = with_first_unread(person.viewer).get(number=1).first_unread
    return unread and [post.pk for post in person.table.posts()].index(unread)


def scroll_to_the_end(page):
    while page.evaluate("() => { const y = scrollY; scrollBy(0, 600); return scrollY > y }"):
        page.evaluate(FRAMES)


def test_reloading_marks_only_what_was_on_the_screen(window, table):
    write(table, 60)
    page = opened(window, table.player1)  # a first visit, so with no cookie
    assert first_unread(page, table.player1) in (1, 2, 3)
    for _ in range(2):
        page.reload()
        assert first_unread(page, table.player1) < 10
    expect(page.locator("article").first).to_contain_text("Line 0.")
    page.route("**append=*", lambda route: route.abort())  # so the pager is the only way on
    scroll_to_the_end(page)
    assert first_unread(page, table.player1) == 25
    page.get_by_role("link", name="Next").last.click()
    page.wait_for_url("**page=2")
    expect(page.locator("#behind")).to_have_count(0)
    assert 25 < first_unread(page, table.player1) < 30


def test_later_pages_follow_as_the_reader_nears_the_foot(window, table):
    write(table, 60, paragraphs=1)
    page = opened(window, table.player1)
    expect(page.locator("article")).to_have_count(25)
    for place in range(60):
        page.locator("article").nth(place).scroll_into_view_if_needed()
        page.evaluate(FRAMES)
    expect(page.locator("#posts[data-at-end] article")).to_have_count(60)
    expect(page.get_by_role("navigation", name="Pages, again")).to_have_count(0)
    table.gm.write("News.")
    poll(page)
    expect(page.locator("article .prose p:first-child")).to_have_text(
        [*(f"Line {n}." for n in range(60)), "News."]
    )
    scroll_to_the_end(page)
    assert first_unread(page, table.player1) is None


def test_the_rest_of_a_cut_page_follows_and_then_news_does(window, table):
    write(table, 5, paragraphs=30)
    for part in Part.objects.all():
        part.html += f"<p hidden>{'x' * 600_000}</p>"
        part.save(update_fields=["html"])
    page = opened(window, table.player1)
    table.gm.write("News.")
    poll(page)
    expect(page.locator("article")).to_have_count(2)
    expect(page.get_by_role("link", name="The rest of page 1")).to_be_attached()
    for place in range(5):
        page.locator("article").nth(place).locator("p:visible").last.scroll_into_view_if_needed()
        page.evaluate(FRAMES)
    expect(page.locator("#posts[data-at-end] article")).to_have_count(6)
    table.gm.write("More.")
    poll(page)
    expect(page.locator("article .prose p:first-child")).to_have_text(
        [*(f"Line {n}." for n in range(5)), "News.", "More."]
    )


def test_a_shut_fold_is_read_once_it_has_been_on_the_screen(window, table):
    write(table, 1, paragraphs=60)
    table.gm.move("call")
    table.player2.write("Go on!")
    table.gm.move("raise")
    page = opened(window, table.reader)
    assert first_unread(page, table.reader) == 0
    scroll_to_the_end(page)
    expect(page.locator(".fold article")).to_be_hidden()
    assert first_unread(page, table.reader) is None


def test_reloading_scrolls_past_nothing_unread(window, table):
    write(table, 1)
    table.player1.read()
    write(table, 20, paragraphs=9)
    page = opened(window, table.player1, "t/1/#unread")
    for _ in range(4):
        first_unread(page, table.player1)
        page.reload()
        page.evaluate(FRAMES)
        assert page.locator("#unread").bounding_box()["y"] > -1


def test_going_back_to_a_first_visit_takes_nothing_back(window, table):
    write(table, 6)
    page = opened(window, table.player1)
    scroll_to_the_end(page)
    assert first_unread(page, table.player1) is None
    page.goto(table.url(""))
    page.go_back()
    assert first_unread(page, table.player1) is None


def test_jumping_to_the_end_and_replying_lose_nobodys_place(window, table):
    write(table, 12)
    page = opened(window, table.player1)
    place = first_unread(page, table.player1)
    page.locator("#to-box").evaluate("(link) => link.click()")
    page.locator("#body").fill("Catching up.")
    page.locator("#send").click()
    expect(page.locator("article").last).to_contain_text("Catching up.")
    assert first_unread(page, table.player1) == place


def test_a_tall_post_is_read_at_its_end_and_news_when_it_is_seen(window, table):
    write(table, 1, paragraphs=60)
    page = opened(window, table.player1)
    assert first_unread(page, table.player1) == 0
    table.gm.write("Below the fold.")
    poll(page)
    assert first_unread(page, table.player1) == 0
    scroll_to_the_end(page)
    assert first_unread(page, table.player1) is None

    page.evaluate(HIDE, True)
    table.gm.write("While you were away.")
    poll(page)
    expect(page.locator("article").last).to_be_in_viewport()
    assert first_unread(page, table.player1) == 2
    page.evaluate(HIDE, False)
    assert first_unread(page, table.player1) is None


def test_what_the_story_view_leaves_out_is_no_gap(window, table):
    table.gm.move("trophy", about=1)
    write(table, 1)
    assert first_unread(opened(window, table.reader, "t/1/?view=story"), table.reader) is None


def test_a_report_that_is_lost_is_sent_again(window, table):
    page = opened(window, table.player1)
    table.gm.write("News.")
    held_back(page, "**/seen/", lambda: poll(page)).abort()
    page.wait_for_function("() => flying === 0")
    assert first_unread(page, table.player1) is None


def test_without_scripts_a_page_is_read_when_it_loads(window, table):
    write(table, 8)
    page = window(table.player1, "t/1/", phone=True, java_script_enabled=False)
    assert with_first_unread(table.player1.viewer).get(number=1).first_unread is None
    expect(page.get_by_role("link", name="Upload an image")).to_be_visible()
    expect(page.get_by_role("button", name="Bold")).to_be_hidden()
    page = window(table.player1, "t/1/")
    expect(page.get_by_role("link", name="Upload an image")).to_be_hidden()
    expect(page.get_by_role("button", name="Bold")).to_be_visible()


@pytest.mark.parametrize("anchoring", ["none", "auto"])
def test_news_does_not_move_what_is_being_used(window, table, anchoring):
    posts = write(table, 8)
    table.gm.move("call")
    page = opened(window, table.player1)
    page.evaluate("(value) => document.documentElement.style.overflowAnchor = value", anchoring)

    def stays(element, change):
        element.evaluate("(each) => each.scrollIntoView({ block: 'start' })")
        page.evaluate(FRAMES)
        before = element.bounding_box()["y"]
        change()
        poll(page)
        page.evaluate(FRAMES)
        assert element.bounding_box()["y"] == pytest.approx(before, abs=1.5)

    box = page.get_by_label("What do you do?")
    box.press_sequentially("I was say")
    stays(box, lambda: write(table, 1, paragraphs=30))
    page.keyboard.type("ing")
    expect(box).to_have_value("I was saying")
    box.blur()
    edit = table.gm.form("editor", f"p/{posts[0].key}/edit/")
    stays(page.locator(f"#p-{posts[5].key}"), lambda: edit.send(body="Short now."))


def test_a_picture_has_its_room_before_it_loads(window, table, settings, tmp_path):
    settings.MEDIA_ROOT, data = tmp_path, BytesIO()
    Image.new("RGB", (1200, 600)).save(data, "PNG")
    key = images.upload(table.gm.by, data.getvalue()).key
    table.gm.write(f"![Map]({table.url(f'i/{key}/')})")
    page = window(table.player1, phone=True)
    slow = held_back(page, f"**/{key}/", lambda: page.goto(table.url("t/1/"), wait_until="commit"))
    picture = page.get_by_alt_text("Map")
    expect(picture).to_have_js_property("clientHeight", 179)
    slow.continue_()
    expect(picture).to_have_js_property("naturalWidth", 1200)
    expect(picture).to_have_js_property("clientHeight", 179)


def test_a_last_page_with_nothing_for_its_reader_takes_only_what_is_new(window, table):
    posts = write(table, 26, paragraphs=0)
    table.thread().posts.filter(pk=posts[-1].pk).update(spared=f",{table.player1.seat.number},")
    page = opened(window, table.player1, "t/1/?page=last")
    expect(page.locator("article, .until-posts")).to_have_count(0)
    table.gm.write("News.")
    poll(page)
    expect(page.locator("article .prose")).to_have_text(["News."])
