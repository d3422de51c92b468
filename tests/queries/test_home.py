from django.db import connection
from django.test.utils import CaptureQueriesContext

from pbp import access, audience
from pbp.actions.campaigns import configuring as campaigns
from pbp.actions.posts import reports
from pbp.actions.seats.membership import change_role
from pbp.actions.threads import starting as threads
from pbp.campaigns.models import Seat
from pbp.queries.threads import listed
from tests.actions.turns import ask, ways_in


def test_the_home_page_lists_what_waits_on_me_in_all_games_most_pressing_first(table, new_table):
    other = new_table(slug="other")
    table.gm.move("call")
    ask(other, other.player1, hours=12)
    assert ways_in(table.player1) == [other.url("t/1/#unread"), table.url("t/1/?card=1#unread")]
    for each in (table, other):
        assert 'id="unread"' in each.player1.read("t/1/?card=1")
    assert ways_in(table.player1) == [
        other.url("t/1/?page=last#composer"),
        table.url("t/1/?page=last&card=1#composer"),
    ]
    assert ways_in(table.player2) == ways_in(table.gm) == []
    assert "Waiting on Brisa" in table.player2.read("/")
    assert "<strong>Brisa</strong> to roll" in table.reader.read("")


def test_a_gms_queue_waits_on_them_unless_the_report_is_about_them(table):
    reports.send(table.player2.by, table.player1.write("Rude words."), "Rude")
    assert ways_in(table.gm) == ways_in(table.cogm) == [table.url("gm/queue/")]
    assert ways_in(table.player1) == ways_in(table.player2) == []
    Seat.objects.filter(pk=table.player1.seat.pk).update(role=Seat.Role.CO_GM)
    assert ways_in(table.player1) == []


def test_a_paused_game_waits_on_nobody(table):
    table.gm.move("call")
    campaigns.configure(table.gm.by, {"status": "paused"})
    assert ways_in(table.player1) == []


def test_the_home_page_costs_the_same_queries_for_one_game_or_many(table, new_table):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            table.player1.read("/")
        return len(captured)

    table.player1.read("/")
    few = queries()
    for n in range(4):
        more = new_table(slug=f"more{n}")
        more.gm.move("call")
        ask(more, more.player1)
    assert queries() == few <= 5


def test_the_views_across_games_agree_with_each_campaigns_own(table, new_table):
    """The same people sit at different seats in the second game, so a mix-up would show."""
    other = new_table(slug="other")
    change_role(other.gm.by, other.cogm.seat, "player")
    change_role(other.gm.by, other.reader.seat, "cogm")
    people = [table.gm, table.cogm, table.player1, table.player2, table.reader, table.outsider]

    def check():
        for person in people:
            found = [access.viewer(person.user.pk, slug) for slug in ("barrow", "other")]
            viewers = [viewer for viewer in found if viewer]
            waits = [wait.pk for viewer in viewers for wait in access.waits(viewer)]
            seen = [thread for viewer in viewers for thread in listed(viewer)]
            unread = [(thread.pk, thread.unread) for thread in seen if thread.first_unread]
            me = person.user.pk
            assert sorted(wait.pk for wait in access.waits_everywhere(me)) == sorted(waits)
            assert sorted(access.unread_everywhere(me).values_list("pk", "unread")) == sorted(
                unread
            )

    for each, player in ((table, table.player1), (other, other.player2)):
        threads.start_thread(each.gm.by, "Aside", "scene", who=audience.of([player.seat.number]))
        ask(each, player, thread=3)
        ask(each, player, text=f"[private={player.name}]You hear it.[/private]")
        check()
        ask(each, each.player1, each.player2, thread=2)
        player.write("[gm]Quietly.[/gm]", thread=2)
        check()
        each.player1.read("t/2/")
        each.gm.read("t/1/")
        check()
    assert access.waits_everywhere(table.gm.user.pk).count() == 6
