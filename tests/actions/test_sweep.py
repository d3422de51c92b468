import threading
from datetime import UTC, date, datetime, timedelta

import pytest
from django.db import connection
from django.db.models.signals import post_init
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from pbp import sweep
from pbp.accounts.models import User
from pbp.actions.turns import absences
from pbp.campaigns.models import Seat
from tests.actions.many_campaigns import add_idle_campaigns


def _cost(work):
    """Its queries, and the models that it loaded."""
    loaded = []

    def count(sender, **_):
        loaded.append(sender.__name__)

    post_init.connect(count)
    try:
        with CaptureQueriesContext(connection) as queries:
            assert not work()
    finally:
        post_init.disconnect(count)
    return [query["sql"] for query in queries], loaded


@pytest.mark.one_database
def test_an_idle_sweep_costs_the_same_with_500_campaigns_as_with_50(db, settings, monkeypatch):
    settings.MAIL, now = True, timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: now)  # so that no digest's hour comes
    add_idle_campaigns(50)
    few, _ = _cost(sweep.once)
    add_idle_campaigns(450)
    many, loaded = _cost(sweep.once)
    assert len(many) == len(few)
    assert loaded == []
    assert all(sql.startswith("SELECT") for sql in many)
    with connection.cursor() as cursor:
        for sql in many:
            cursor.execute(sql)
            assert len(cursor.fetchall()) <= 1, sql


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "UTC", "Pacific/Pago_Pago"])
def test_away_dates_begin_and_end_by_the_players_own_calendar(table, zone):
    user = User.objects.filter(pk=table.player1.user.pk)
    user.update(time_zone=zone, away_from=date(2031, 5, 3), away_until=date(2031, 5, 5))
    for hours in range(0, 7 * 24, 5):
        now = datetime(2031, 5, 1, tzinfo=UTC) + timedelta(hours=hours)
        absences.note_absences(now)
        assert Seat.objects.get(user=user.get()).away == user.get().is_away(now), now
    assert table.campaign.events.filter(verb="note_absence").count() == 2


def test_a_muted_player_whose_absence_is_over_gives_the_sweep_no_work(table):
    Seat.objects.filter(user=table.player1.user).update(muted=True, away=True)
    assert _cost(lambda: absences.note_absences(timezone.now()))[1] == []


def test_a_sweep_thread_outlives_any_failure_and_can_be_woken(monkeypatch, caplog):
    monkeypatch.setattr(sweep, "EVERY_SECONDS", 3600)
    wake, survived = threading.Event(), threading.Event()
    failures = [MemoryError(), SystemExit(), OSError()]

    def work():
        if not failures:
            return survived.set()
        wake.set()
        raise failures.pop()

    sweep.keep_doing(work, wake)
    assert survived.wait(60)
    assert caplog.text.count("The sweep failed") == 3
