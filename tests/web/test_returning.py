"""Since you were here, and the record of visits that it rests on."""

import html
import re
from datetime import timedelta

import pytest
from django.utils import timezone

from games.words import Items
from pbp.actions.campaigns import configuring
from pbp.actions.memory import returning
from pbp.actions.pages import writing
from pbp.actions.play import moves, undoing
from pbp.actions.posts import removing
from pbp.actions.turns import asking
from pbp.queries import character_news
from pbp.rolls.models import Entry
from tests.web.test_post_polls import start as start_poll

pytestmark = pytest.mark.usefixtures("unchecked_queries")
one_database = pytest.mark.one_database
PANEL, OVER_THE_THREAD = '<section id="since"', '<dialog id="since"'


@pytest.fixture(autouse=True)
def no_rate_limits(settings):
    settings.RATE_LIMITS = False


def away(person, **time):
    returning.stay_away(person.seat, timezone.now() - timedelta(**time))


def pad(table, count=10):
    return [table.gm.write(f"Line {n}.") for n in range(count)]


def told(person, path="since/"):
    return html.unescape(person.get(path, headers={"HX-Request": "true"}).text)


def test_a_player_back_from_three_weeks_is_told_what_concerns_them(table):
    gm, me = table.gm, table.player1
    gm.write("@player1 this was read long ago")
    me.read("t/1/")
    pad(table)
    mention = gm.write("A long road. Mind the ledge, @Brisa")
    gm.write("[private=Brisa]The guide is lying[/private] [private=Zoë]Not for Brisa[/private]")
    table.player2.write('[quote="Brisa"]Onward[/quote] Easy for you to say')
    removing.delete_post(gm.by, gm.write("@player1 taken back"))
    trophy = gm.move("trophy", about=1)
    asking.ask(gm.by, gm.write("Which way?"), [me.seat.number], 24)
    moves.close_session(gm.by, 1, {})
    writing.write_page(gm.by, "Session 1", "We went down.", kind="recap", session=1, audience="")
    writing.write_page(gm.by, "The old well", "Deep.", audience="")
    writing.write_page(gm.by, "The villain", "Hidden.", audience=",g,")
    away(me, days=21)

    assert PANEL in me.read("")
    page = told(me)
    for words in (
        *("We went down.", "Trophies 0 → 1", "Luck 1 → 2", "The old well"),
        *("Mind the ledge", "The guide is lying", "quoted you", "Easy for you to say"),
        *("Waiting on you", "Read from where I left off", mention.key, trophy.result),
    ):
        assert words in page
    for words in ("read long ago", "Not for Brisa", "taken back", "The villain", "Onward"):
        assert words not in page


@one_database
def test_it_outlasts_a_reload_a_glance_and_reading_and_is_dismissed_once(table):
    me = table.player1
    table.gm.write("@player1 the first thing")
    last = pad(table, 26)[-1]
    away(me, days=4)
    assert OVER_THE_THREAD in me.read(f"p/{last.key}/")
    me.read("characters/")
    assert OVER_THE_THREAD in me.read("t/1/")  # which marks its first page as read
    assert "the first thing" in me.read("")

    link = re.search(r'href="([^"]+)"><strong>gm', told(me))[1]
    assert OVER_THE_THREAD not in me.read(link)
    form = me.form("dismiss-since", "")
    assert [form.send().status_code for _ in range(2)] == [302, 302]
    assert PANEL not in me.read("")
    assert "the first thing" in me.read("since/")


@one_database
def test_skipping_to_the_latest_is_catching_up(table):
    pad(table)
    away(table.player1, days=4)
    skipped = table.player1.form("skip-1", "").send()
    assert skipped.url.endswith("?page=last#composer")
    assert OVER_THE_THREAD not in table.player1.read(skipped.url)
    assert PANEL not in table.player1.read("")


@pytest.mark.parametrize("chatter", [5, 10])
def test_a_little_table_talk_does_not_keep_it_and_nor_does_much_once_they_post(table, chatter):
    me = table.player1
    pad(table)
    for n in range(chatter):
        table.gm.write(f"Chat {n}.", thread=2)
    away(me, days=4)
    me.form("skip-1", "").send()
    assert (PANEL in me.read("")) == (chatter == 10)
    me.write("I am back.")
    assert PANEL not in me.read("")


@one_database
def test_a_move_leads_to_the_reply_box_whatever_is_unread(table):
    table.gm.move("call", who=1)
    pad(table)
    waiting = told(table.player1).partition("Waiting on you")[2]
    assert re.search(r'href="([^"]+)"', waiting)[1].endswith("page=last&card=1&briefed=1#composer")


@one_database
def test_a_vote_leads_to_its_poll_whatever_is_unread(table):
    pad(table)
    start_poll(table.gm)
    link = re.search(r'href="([^"]+)"', told(table.player1).partition("Waiting on you")[2])[1]
    address, _, anchor = table.player1.get(link).url.partition("#")
    assert f'class="card post-poll" id="{anchor}"' in table.player1.read(address)


def test_a_list_tells_only_what_was_gained_and_lost():
    old = {"Pack": Items.of(["Rations ×3", "Rope, frayed", "Torch"]), "Goal": "Run, fast"}
    new = {"Pack": Items.of(["Rope, frayed", "Rations ×2", "Gems ×2"]), "Goal": "Hide, fast"}
    assert character_news._net("Pack", old, new) == ["Pack: gained Gems ×2; lost Rations ×1, Torch"]
    assert character_news._net("Goal", old, new) == ["Goal Run, fast → Hide, fast"]


def test_a_new_secret_in_a_page_is_said_to_its_reader_alone(table):
    gm, me = table.gm, table.player1
    writing.write_page(gm.by, "The gate", "Shut. [private=Brisa]An old hint[/private]", audience="")
    table.campaign.pages.get().versions.update(created=timezone.now() - timedelta(days=30))
    secret = "[private=Brisa]The clerk knows you[/private]"
    writing.write_page(gm.by, "Session 1", f"Down. {secret}", kind="recap", session=1, audience="")
    writing.write_page(gm.by, "The plot", "[private=Brisa]Not shown yet[/private]", audience=",g,")
    pad(table)
    away(me, days=21)
    me.read("")
    page = told(me)
    assert "Session 1</strong> has a secret for you" in page and "The clerk knows you" in page
    assert "An old hint" not in page and "Not shown yet" not in page
    assert "clerk knows" not in told(table.player2)


@one_database
@pytest.mark.parametrize(("days", "posts", "pace"), [(2, 10, 24), (30, 9, 24), (7, 10, 168)])
def test_a_regular_reader_or_a_quiet_month_makes_no_backlog(table, days, posts, pace):
    configuring.configure(table.gm.by, {"pace": pace})
    pad(table, posts)
    away(table.player1, days=days)
    assert "Since you were here" not in table.player1.read("") + table.player1.read("t/1/")


def test_over_a_page_unread_is_a_backlog_once_and_a_newcomer_gets_the_story_so_far(table):
    table.gm.write("@player1 the first thing")
    pad(table, 25)
    link = re.search(r'href="([^"]+)">Since you were here', table.player1.read("t/1/"))[1]
    assert "the first thing" in table.player1.read(link)

    table.player2.form("dismiss-since", "").send()
    table.gm.write("One more.")
    assert PANEL not in table.player2.read("")
    assert "The story so far" in table.seat("newcomer").read("")


def test_what_was_undone_or_voided_did_not_happen(table):
    gm, me = table.gm, table.player1
    kept = gm.move("trophy", about=1)
    undone = gm.move("trophy", about=1)
    undoing.undo(gm.by, undone)
    gm.move("call", who=1)
    me.move("roll", luck=True)
    assert "Luck 1 → 0" in told(me)
    moves.void(gm.by, Entry.objects.get(kind="roll"), "Cocked")
    page = told(me)
    assert "Trophies 0 → 1" in page and kept.result in page
    assert "Luck" not in page and undone.result not in page


@one_database
def test_a_long_list_is_cut_short_and_leads_to_the_rest(table):
    for n in range(5):
        table.gm.write(f"@player1 remark {n}")
    page = told(table.player1)
    assert re.findall(r"remark (\d)", page) == ["4", "3", "2"]
    rest = re.search(r'href="([^"]+)">and 2 more', page)[1]
    assert len(re.findall(r"remark \d", told(table.player1, rest))) == 5


@one_database
def test_only_a_members_own_visit_is_noted_and_a_prefetch_loses_nothing(table):
    me = table.player1
    pad(table)
    away(me, days=5, seconds=1)
    before = me.seat.looked_in
    me.get("t/1/poll/?revision=0")
    me.get("t/1/side/", headers={"HX-Request": "true"})
    me.send("t/1/seen/")
    me.get("t/1/", headers={"Sec-Purpose": "prefetch"})
    table.cogm.send(f"gm/members/{me.seat.number}/view/")
    assert 'id="since"' not in table.cogm.read("") + table.cogm.read("t/1/")
    assert me.seat.looked_in == before
    assert "Last looked in 5 days ago" in table.gm.read("gm/members/")
    assert "looked in" not in table.player2.read("")

    assert PANEL in me.read("")
    noted = me.seat.looked_in
    me.read("")
    assert before < noted == me.seat.looked_in


@one_database
def test_dismissing_it_on_a_page_that_was_prefetched_holds(table):
    pad(table)
    away(table.player1, days=5)
    assert PANEL in table.player1.get("", headers={"Sec-Purpose": "prefetch"}).text
    table.player1.send("since/dismiss/")
    assert PANEL not in table.player1.read("")


@one_database
def test_a_backlog_costs_the_thread_page_no_query(table, django_assert_max_num_queries):
    table.gm.move("call")
    pad(table)
    away(table.player1, days=4)
    table.player1.read("")
    with django_assert_max_num_queries(12):
        assert OVER_THE_THREAD in table.player1.read("t/1/")


@one_database
def test_the_summary_speaks_to_its_reader_and_hides_no_single_item(table):
    table.player1.read("t/1/")
    pad(table)
    for _ in range(4):
        start_poll(table.gm)
    away(table.player1, days=21)
    page = told(table.player1)
    assert page.count(">Vote on “Which way?”") == 4 and "and 1 more" not in page
    assert character_news._net("Scout marks", {}, {"Scout marks": "1 fail"}) == [
        "Scout marks: now 1 fail"
    ]
