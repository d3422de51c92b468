import re

import pytest

from pbp.actions.posts import images
from pbp.threads.models import Bookmark
from tests.actions.turns import ask
from tests.web.routes import png


@pytest.fixture
def long(table, settings):
    settings.RATE_LIMITS = False
    for n in range(1, 61):
        table.gm.write(f"Line {n}.")
    return table


def lines(html):
    return [int(n) for n in re.findall(r"Line (\d+)\.", html)]


def has_badge(person):
    front, home = ('class="badge new"' in person.read(path) for path in ("", "/"))
    assert front == home
    return front


def poll(person, page):
    revision = re.search(r'data-revision="(\d+)"', page)[1]
    after = re.findall(r'<article id="p-(\w+)"', page)[-1]
    return person.get("t/1/poll/", data={"revision": revision, "after": after})


def test_a_thread_opens_at_the_first_unread_post_until_all_are_read(long):
    assert [lines(long.player1.read("t/1/"))[0] for _ in range(4)] == [1, 26, 51, 51]
    assert not has_badge(long.player1)
    long.gm.write("Line 61.")
    assert has_badge(long.player1)
    assert lines(long.player1.read("t/1/").partition('id="unread"')[2]) == [61]


def test_following_a_link_further_on_and_replying_keep_ones_place(long):
    long.player1.read("t/1/")
    ahead = long.player1.read(f"p/{long.posts()[-1].key}/")
    assert "unread posts on an earlier page" in ahead
    long.player1.form().send(body="Catching up.")
    assert lines(long.player1.read("t/1/"))[0] == 26


def test_marking_as_read_skips_the_backlog_of_one_thread_or_of_all(long):
    long.gm.write("Hello.", thread=2)
    long.player1.form("behind").send()
    assert lines(long.player1.read("t/1/"))[0] == 51
    assert has_badge(long.player1)
    long.player1.form("catch-up", "").send()
    assert not has_badge(long.player1)
    assert has_badge(long.player2)


def test_ones_own_post_and_an_unseen_secret_make_no_badge(table):
    table.player1.write("[gm]I hide the map.[/gm]")
    assert [has_badge(each) for each in (table.gm, table.player1, table.player2)] == [1, 0, 0]


def test_a_poll_is_empty_until_something_visible_changes(table, django_assert_max_num_queries):
    table.gm.write("Line 1.")
    page = table.player2.read()
    table.player1.write("[gm]Line 2.[/gm]")
    with django_assert_max_num_queries(3):
        idle = poll(table.player2, page)
    assert (idle.status_code, idle.content) == (204, b"")
    table.gm.write("Line 3.")
    assert lines(poll(table.player2, page).text) == [3]
    assert not has_badge(table.player2)


def test_the_public_reads_from_the_start_and_leaves_no_bookmark(long):
    type(long.campaign).objects.update(public=True)
    assert lines(long.outsider.read("t/1/"))[0] == 1
    assert not Bookmark.objects.exists()


def test_any_page_can_be_jumped_to_and_the_story_view_goes_along(long):
    for n in range(61, 102):
        long.gm.write(f"Line {n}.")
    page = long.reader.read("t/1/?page=1&view=story")
    assert 'name="page"' in page
    assert 'name="view" value="story"' in page
    assert '?page=2&amp;view=story" rel="next"' in page
    assert lines(long.reader.read("t/1/?page=4"))[0] == 76
    assert lines(long.reader.read("t/1/?page=999")) == [101]


def test_a_full_thread_page_keeps_to_its_queries(long, django_assert_max_num_queries):
    long.gm.move("call")
    ask(long, long.player1, long.player2)
    long.gm.form("keeping", "gm/threads/1/notes/").send(body="In the barrow.")
    long.player1.read("")
    for _ in range(4):
        with django_assert_max_num_queries(12):
            long.player1.read("t/1/")


def test_a_browsers_page_keeps_to_them_with_pictures_and_edits(
    table, django_assert_max_num_queries, settings, tmp_path
):
    settings.MEDIA_ROOT = tmp_path
    table.gm.move("call")
    for post in [table.gm.write("Soon.") for _ in range(2)]:
        address = table.url(f"i/{images.upload(table.gm.by, png()).key}/")
        table.gm.form("editor", f"p/{post.key}/edit/").send(body=f"![Map]({address})")
    table.player1.client.cookies["reports_reading"] = "1"
    with django_assert_max_num_queries(12):
        assert table.player1.read("t/1/").count('width="8"') == 2


def test_pinned_notes_reach_an_open_page_and_can_be_taken_down(table):
    table.gm.write("Line 1.")
    page = table.player1.read()
    table.gm.form("keeping", "gm/threads/1/notes/").send(body="**One** torch <script>")
    assert "<strong>One</strong> torch &lt;script&gt;" in poll(table.player1, page).text
    assert "torch" not in table.player1.read("t/2/")
    assert table.player1.get("gm/threads/1/notes/").status_code == 404
    table.gm.form("keeping", "gm/threads/1/notes/").send(body=" \r\n")
    assert 'id="notes"' not in table.player1.read()


@pytest.mark.parametrize("notes", ["[gm]The twist[/gm]", "[roll]1d6[/roll]", "x" * 5001])
def test_notes_that_cannot_be_pinned_are_refused_and_kept(table, notes):
    form = table.gm.form("keeping", "gm/threads/1/notes/")
    refused = form.send(body=notes)
    assert 'role="alert"' in refused.text
    assert (form.again(refused)["body"], table.thread().notes) == (notes, "")
