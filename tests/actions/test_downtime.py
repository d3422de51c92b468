"""The site stops, sleeps, or has its clock changed."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from importlib import import_module
from threading import Barrier

import pytest
from django.apps import apps
from django.core.cache import cache
from django.db import OperationalError, connection
from django.utils import timezone

from pbp import sweep
from pbp.accounts.models import SignupLink
from pbp.actions.campaigns import pausing, transfers
from pbp.actions.play import undoing
from pbp.actions.seats import invitations
from pbp.actions.threads import starting
from pbp.actions.turns import heartbeat, stored_times
from pbp.campaigns.models import Invite
from pbp.ledger import Submission
from pbp.notices.models import Notice
from pbp.play.models import Wait
from pbp.queries.scene import main_thread
from pbp.threads.models import Thread
from pbp.upkeep.models import Heartbeat
from tests.actions.turns import ask, awaiting_a_boast

HOUR = timedelta(hours=1)
YEAR = 365 * 24
GAVE_BACK = "Deadlines were put off to give that time back"


class Clock:
    def __init__(self):
        self.now = timezone.now()

    def skip(self, hours):
        """With no sweep."""
        self.now += hours * HOUR

    def run(self, hours):
        """As under `pbp serve`, which would have been beating all along."""
        heartbeat.beat()
        self.skip(hours)
        Heartbeat.objects.update(at=self.now - heartbeat.EVERY * 2)
        self.sweep()

    def sweep(self):
        assert sweep.once(heartbeat.beat(), sweep.JOBS) == []

    def left(self):
        """Hours, for each wait."""
        waits = Wait.objects.select_related("procedure").order_by("id")
        assert all(it.deadline == it.procedure.deadline for it in waits if it.procedure)
        return [round((it.deadline - self.now) / HOUR, 1) for it in waits]


@pytest.fixture
def clock(table, monkeypatch):
    clock = Clock()
    monkeypatch.setattr(timezone, "now", lambda: clock.now)
    return clock


def _waiting(table, clock):
    """A step with 14 hours left, and an ask with 38."""
    awaiting_a_boast(table)
    ask(table, table.player2, hours=48)
    clock.sweep()
    clock.run(10)
    assert clock.left() == [14, 38]


def _shifts(table):
    return table.campaign.events.filter(verb="shift_deadlines").count()


def test_three_days_down_are_given_back_once_and_then_time_runs_on(table, clock):
    _waiting(table, clock)
    revision, waits = table.campaign.revision, set(Wait.objects.all())
    clock.skip(72)
    clock.sweep()
    clock.sweep()
    assert clock.left() == [14, 38]
    assert table.campaign.revision == revision + 1 and set(Wait.objects.all()) == waits
    log = table.gm.read("gm/log/")
    assert log.count(GAVE_BACK) == 1 and "for 3 days." in log

    reminders = Notice.objects.filter(kind="reminder")
    clock.run(7.5)
    assert not reminders.exists()
    clock.run(1)
    assert reminders.count() == 1
    clock.run(6)
    assert not table.open_tests()


def test_a_restart_moves_nothing_and_a_quarter_of_an_hour_does(table, clock):
    _waiting(table, clock)
    for minutes, shifts in ((6, 0), (8, 1), (15, 2)):
        clock.skip(minutes / 60)
        clock.sweep()
        assert _shifts(table) == shifts


def test_a_reminder_whose_deadline_fell_in_the_downtime_comes_again(table, clock):
    _waiting(table, clock)
    clock.run(10)
    clock.skip(72)
    clock.sweep()
    assert clock.left() == [4, 28]
    assert Notice.objects.filter(kind="reminder").count() == 2


def test_a_wait_begun_since_the_site_came_back_gets_no_more_than_its_span(table, clock):
    _waiting(table, clock)
    clock.skip(72)
    table.gm.move("call")
    clock.skip(2)
    ask(table, table.player1, hours=12)
    clock.skip(1 / 60)
    assert sweep.tick() == []
    assert clock.left() == [14, 38, 24, 12]


def test_a_campaign_imported_while_the_site_was_down_is_owed_only_the_time_since(
    table, clock, monkeypatch
):
    ask(table, table.player2, hours=168)
    clock.run(1)
    clock.skip(70)
    monkeypatch.setattr(transfers.log, "start", lambda *_, **__: None)  # it has a log already
    transfers.arrive(Submission(table.campaign), 0, "")
    clock.skip(2)
    clock.sweep()
    assert clock.left() == [97]


def test_what_was_paused_overdue_or_already_due_stays_as_it_was(table, new_table, clock):
    paused, due = (awaiting_a_boast(new_table(slug=slug)) for slug in ("paused", "due"))
    pausing.set_status(paused.gm.by, "paused")
    table.gm.move("call")
    sweep.once(clock.now + 25 * HOUR, [sweep.deadlines.lapse_steps])
    awaiting_a_boast(due)
    clock.skip(26)
    heartbeat.beat()
    before = clock.left()
    clock.skip(72)
    heartbeat.beat()
    assert clock.left() == [hours - 72 for hours in before]
    assert [_shifts(each) for each in (table, paused, due)] == [0, 0, 0]


def test_moving_a_secret_ask_refreshes_only_its_readers_pages(table, clock):
    ask(table, table.player1, text="[private=player1]Well?[/private]")
    clock.sweep()

    def revisions():
        seats = table.campaign.seats.filter(role="player").order_by("number")
        return [table.campaign.revision, *(seat.revision for seat in seats)]

    everyone, asked, other = revisions()
    clock.skip(72)
    clock.sweep()
    assert revisions() == [everyone, asked + 1, other] and clock.left() == [24]


def test_a_move_from_before_the_downtime_can_still_be_undone(table, clock):
    table.gm.move("call")
    call = table.campaign.events.filter(verb="make_move").get()
    clock.sweep()
    clock.skip(72)
    clock.sweep()
    assert _shifts(table) == 1
    undoing.undo(table.gm.by, call)
    assert not table.open_tests()


def test_a_form_that_was_open_all_through_the_downtime_is_not_stale(table, clock):
    _waiting(table, clock)
    form = table.player1.tab("boast")
    clock.skip(72)
    clock.sweep()
    assert form.send().status_code == 302
    assert "What a boast!" in table.player2.read()


@pytest.mark.parametrize("waits", [[1], [24], [8, 16], [1, 0.02], [24 * 30]], ids=str)
def test_deadlines_lapse_however_seldom_cron_runs(table, clock, waits):
    awaiting_a_boast(table)
    sweep.tick()
    began = clock.now
    while table.open_tests():
        assert clock.now - began <= (24 + 3 * sum(waits)) * HOUR
        for hours in waits:
            clock.skip(hours)
            assert sweep.tick() == []
    assert clock.now - began >= 24 * HOUR


def test_a_host_who_ticks_hourly_still_gets_downtime_back(table, clock):
    for _ in range(3):
        sweep.tick()
        clock.skip(1)
    awaiting_a_boast(table)
    for hours in (0, 1, 1, 73, 1, 73):
        clock.skip(hours)
        sweep.tick()
    assert clock.left() == [19] and _shifts(table) == 2


def test_a_host_who_ticks_each_minute_gets_every_outage_back(table, clock):
    awaiting_a_boast(table)
    sweep.tick()
    for _ in range(4):
        clock.skip(72)
        for _ in range(8):
            heartbeat.beat(ticking=True)
            clock.skip(0.1)
    assert _shifts(table) == 4 and clock.left() == [21.1]


def test_nothing_lapses_or_moves_until_the_heartbeat_is_stored(table, clock, monkeypatch):
    def fail(gap):
        raise OperationalError("the connection was lost")

    _waiting(table, clock)
    clock.skip(72)
    with monkeypatch.context() as patch, pytest.raises(OperationalError):
        patch.setattr(stored_times, "after_gap", fail)
        sweep.tick()
    assert clock.left() == [14 - 72, 38 - 72]
    clock.sweep()
    assert clock.left() == [14, 38]


@pytest.mark.django_db(transaction=True)
def test_two_processes_that_start_together_give_the_time_back_once(table, clock):
    _waiting(table, clock)
    clock.skip(72)
    together = Barrier(2, timeout=20)

    def start(_):
        def after_both_have_looked(execute, sql, *args):
            found = execute(sql, *args)
            if sql.startswith("SELECT") and "BETWEEN" in sql and "upkeep_heartbeat" in sql:
                together.wait()
            return found

        try:
            with connection.execute_wrapper(after_both_have_looked):
                heartbeat.beat()
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(start, range(2)))
    assert clock.left() == [14, 38] and _shifts(table) == 1


@pytest.mark.parametrize(("hours", "left"), [(5, [19]), (72, [24])])
def test_an_upgrade_gives_time_back_only_if_the_old_release_missed_a_deadline(
    table, clock, hours, left
):
    awaiting_a_boast(table)
    clock.skip(hours)
    import_module("pbp.upkeep.migrations.0002_first_heartbeat").first_heartbeat(apps, None)
    clock.sweep()
    assert clock.left() == left


@pytest.mark.parametrize("jump", [YEAR, 3, -YEAR])
def test_a_jump_and_its_mending_leave_every_deadline_its_time(table, clock, jump):
    _waiting(table, clock)
    clock.skip(jump)
    clock.sweep()
    assert clock.left() == [14, 38]
    table.gm.move("call")
    clock.run(1)
    ask(table, table.player1, hours=84)  # after the last heartbeat by the wrong clock
    clock.skip(-jump)
    table.gm.move("call")  # and before the first by the right one
    clock.sweep()
    assert clock.left() == [13, 37, 23, 84, 24]
    assert not Notice.objects.filter(created__gt=clock.now).exists()
    assert "clock was put back" in table.gm.read("gm/log/")


@pytest.mark.parametrize("jump", [YEAR, 48])
def test_a_jump_between_two_heartbeats_is_mended_too(table, clock, jump):
    _waiting(table, clock)
    clock.skip(jump)
    ask(table, table.player1, hours=12)
    clock.skip(-jump + 0.02)
    clock.sweep()
    assert clock.left() == [14, 38, 12]


def test_a_sweep_alone_brings_in_a_deadline_that_is_a_year_off(table, clock):
    ask(table, table.player1, hours=168)
    clock.skip(YEAR)
    awaiting_a_boast(table)
    clock.skip(-YEAR)
    assert sweep.once(clock.now - 50 * HOUR) == []  # a time that has gone stale
    assert clock.left()[-1] == 24 and max(clock.left()) <= 168


def test_a_week_long_ask_is_not_taken_for_a_wrong_clocks(table, clock):
    ask(table, table.player1, hours=168)
    sweep.once(clock.now - 50 * HOUR)
    assert clock.left() == [168]


def test_a_game_paused_during_a_jump_resumes_with_near_deadlines(table, clock):
    _waiting(table, clock)
    clock.skip(YEAR)
    clock.sweep()
    pausing.set_status(table.gm.by, "paused")
    clock.skip(-YEAR)
    clock.sweep()
    pausing.set_status(table.gm.by, "active")
    clock.sweep()
    assert clock.left() == [24, 24]


def test_nothing_else_that_a_jump_stamped_stays_a_year_ahead(table, clock):
    starting.start_thread(table.gm.by, "Elsewhere", "scene", table.thread().party, "")
    table.gm.write("Unread.")
    clock.sweep()
    unread = set(Notice.objects.filter(seen=False).values_list("pk", "created"))
    clock.skip(YEAR)
    clock.sweep()
    table.gm.write("In the future.", 3)
    number = invitations.invite(table.gm.by, "player", 1).result
    link = SignupLink.objects.create(note="Ann")
    cache.set("failures", [clock.now.timestamp()], 300)
    clock.skip(-YEAR)
    clock.sweep()

    assert unread and unread <= set(Notice.objects.values_list("pk", "created"))
    assert Invite.objects.get(number=number).expires == clock.now + 24 * HOUR
    link.refresh_from_db()
    assert link.expires == clock.now + 14 * 24 * HOUR
    assert cache.get("failures") is None
    clock.skip(0.01)
    table.gm.write("Today.", 1)
    assert main_thread(table.campaign).number == 1


def test_a_clock_that_starts_years_behind_does_not_spoil_the_threads_times(table, clock):
    post = table.gm.write("Today.")
    clock.run(1)
    for hours in (-20 * YEAR, 20 * YEAR):
        clock.skip(hours)
        clock.sweep()
    assert Thread.objects.get(pk=post.thread_id).active_at == post.created
