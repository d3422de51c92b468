"""What counts as read when a browser reports its screen."""

import re

import pytest

from pbp import sweep
from pbp.notices.models import Notice
from pbp.threads.models import Bookmark


@pytest.fixture
def posts(table):
    return [table.gm.write(f"Line {n}.") for n in range(5)]


def keys(posts):
    return "-".join(post.key for post in posts)


def report(person, posts, marked=""):
    sent = {"seen": keys(posts), "new": keys(posts), "marked": marked}
    return person.send("t/1/seen/", sent).status_code


def first_unread(person):
    person.client.cookies["reports_reading"] = "1"
    found = re.search(r'id="unread".*?Line (\d)', person.read("t/1/"), re.S)
    return found and int(found[1])


def test_the_bookmark_stops_at_the_first_post_that_was_not_seen(table, posts):
    report(table.player1, posts[3:])
    assert first_unread(table.player1) == 0
    report(table.player1, [*posts[:2], *posts[3:]])
    assert first_unread(table.player1) == 2
    report(table.player1, posts[:1])  # from a stale tab
    assert first_unread(table.player1) == 2
    report(table.player1, posts[2:])
    assert first_unread(table.player1) is None


def test_ones_own_posts_and_others_secrets_are_no_gap(table, posts):
    table.player1.write("Mine.")
    table.player2.write("[gm]Psst.[/gm]")
    report(table.player1, [*posts, table.gm.write("Line 5.")])
    assert first_unread(table.player1) is None


def test_the_cookie_serves_one_page_so_turning_scripts_off_brings_the_plain_way_back(table, posts):
    table.player1.client.cookies["reports_reading"] = "1"
    response = table.player1.get("t/1/")
    assert response.cookies["reports_reading"]["max-age"] == 0
    assert not Bookmark.objects.exists()


def test_a_marking_is_taken_back_unless_more_has_been_read_since(table, posts):
    report(table.player1, posts[:1])
    marked = re.search(r'data-marked="([\w-]+)"', table.player1.read())[1]
    assert marked == keys([posts[1], posts[4]])
    report(table.player1, [], marked)
    assert first_unread(table.player1) == 1
    report(table.player1, [*posts, table.gm.write("Line 5.")])
    report(table.player1, [], marked)
    assert first_unread(table.player1) is None


def test_only_the_notices_of_posts_on_the_screen_are_cleared(table):
    posts = [table.gm.write(f"@player1 Line {n}.") for n in range(3)]
    sweep.once()
    assert first_unread(table.player1) == 0
    report(table.player1, [posts[0], posts[2]])
    sweep.once()
    left = Notice.objects.filter(seat=table.player1.seat, seen=False)
    assert [notice.post for notice in left] == [posts[1]]


def test_viewing_as_a_player_reads_nothing_for_them(table, posts):
    table.gm.send(f"gm/members/{table.player1.seat.number}/view/")
    page = table.gm.read()
    assert "Viewing as" in page and "data-report" not in page
    assert report(table.gm, posts) == 409
    assert first_unread(table.player1) == 0


def test_a_report_of_nonsense_changes_nothing(table, posts):
    elsewhere = table.gm.write("Talk.", thread=2)
    for text in ("", "\0", "é-" * 900, elsewhere.key, str(posts[0].pk)):
        sent = dict.fromkeys(("seen", "new", "marked"), text)
        assert table.player1.send("t/1/seen/", sent).status_code == 204
    assert not Bookmark.objects.exists()
