"""Counts of unread posts, and the way on to the next game that waits."""

import re

from django.db import connection
from django.template.loader import render_to_string
from django.test.utils import CaptureQueriesContext

from pbp import access
from pbp.actions.campaigns import configuring
from pbp.actions.posts import reports
from tests.actions.turns import ask


def counts(person):
    """On My games, and in the campaign's list of threads."""
    pages = (
        person.read("/").partition('id="my-games"')[2],
        person.read("").partition(">Threads</h2>")[2],
    )
    return [re.findall(r'badge new">(\S+) new<', page) for page in pages]


def pill(person, thread=1):
    answer = person.get(f"t/{thread}/onward/", headers={"HX-Request": "true"})
    assert answer.status_code == 200
    return " ".join(re.sub("<[^>]*>", "", answer.content.decode()).split())


def onward(person, thread=1):
    return person.get(f"t/{thread}/onward/").url


def test_a_count_is_of_what_others_wrote_that_this_reader_may_see(table):
    table.gm.write("The door creaks.")
    table.player2.write("I listen.")
    table.gm.write("[private=Brisa]It is for you.[/private]")
    assert counts(table.player1) == [["3"], ["3"]]
    assert counts(table.reader) == [["2"], ["2"]]
    assert counts(table.player2) == [["1"], ["1"]]
    table.player1.read()
    assert counts(table.player1) == [[], []]


def test_counting_stops_at_99(table, settings):
    settings.RATE_LIMITS = False
    for n in range(99):
        table.gm.write(f"Drip {n}.")
    assert counts(table.player1) == [["99"], ["99"]]
    for n in range(3):
        table.gm.write(f"Drop {n}.")
    assert counts(table.player1) == [["99+"], ["99+"]]
    assert access.unread_everywhere(table.player1.user.pk).get().unread == 100


def test_with_nothing_else_waiting_there_is_no_pill_and_the_link_goes_home(table):
    table.gm.move("call")
    assert (pill(table.player1), onward(table.player1)) == ("", "/")


def test_the_way_on_goes_round_every_place_though_no_move_is_made(table, new_table):
    second, third = new_table(slug="second"), new_table(slug="third")
    ask(table, table.player1, hours=1)
    ask(second, second.player1, hours=2)
    ask(table, table.player1, hours=3, thread=2)
    third.gm.move("call")
    assert pill(table.player1) == "1 more scene ›"
    assert onward(table.player1) == table.url("t/2/#unread")
    assert pill(table.player1, 2) == pill(second.player1) == "2 more games ›"
    assert onward(table.player1, 2) == second.url("t/1/#unread")
    assert onward(second.player1) == third.url("t/1/?card=1#unread")
    assert onward(third.player1) == table.url("t/1/#unread")
    assert pill(table.player2) == ""


def test_a_paused_game_is_passed_over_and_a_gms_queue_is_not(table, new_table):
    other = new_table(slug="other")
    other.gm.move("call")
    assert pill(table.player1) == "1 more game ›"
    configuring.configure(other.gm.by, {"status": "paused"})
    assert pill(table.player1) == ""
    reports.send(table.player2.by, table.player1.write("Rude words."), "Rude")
    assert (pill(table.gm), onward(table.gm)) == ("The queue ›", table.url("gm/queue/"))


def test_viewing_as_a_player_shows_only_what_waits_on_them_in_this_game(table, new_table):
    other = new_table(slug="other")
    ask(other, other.player1)
    reports.send(other.player2.by, other.player1.write("Rude words.", 2), "Rude")
    table.gm.send(f"gm/members/{table.player1.seat.number}/view/")
    assert pill(table.gm) == ""
    ask(table, table.player1, thread=2)
    assert (pill(table.gm), onward(table.gm)) == ("1 more scene ›", table.url("t/2/#unread"))


def test_the_place_for_the_pill_costs_no_query_and_is_a_link_without_scripts(table):
    viewer, thread = table.player1.viewer, table.thread()
    context = {"viewer": viewer, "campaign": viewer.campaign, "thread": thread}
    with CaptureQueriesContext(connection) as queries:
        html = render_to_string("threads/_onward.jinja", context)
    assert not queries and f'href="{table.url("t/1/onward/")}"' in html
