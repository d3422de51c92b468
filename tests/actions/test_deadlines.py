from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from pbp import ledger, sweep
from pbp.actions.campaigns import configuring as campaigns
from pbp.actions.play import moves as play
from pbp.actions.turns import deadlines
from pbp.play.models import Procedure, Wait
from tests.actions.turns import awaiting_a_boast, later

PASSED = "The deadline passed: no boast."


def test_a_default_is_applied_at_the_deadline_and_only_once(table):
    awaiting_a_boast(table)
    assert sweep.once(later(23)) == []
    assert table.open_tests()
    assert sweep.once(later(25)) == sweep.once(later(26)) == []
    assert not table.open_tests()
    assert table.player2.read().count(PASSED) == 1


def test_a_step_with_no_default_rolls_nothing_and_asks_the_gm_to_step_in(table):
    table.gm.move("call")
    sweep.once(later(25))
    assert table.rolls() == []
    assert set(map(str, Wait.objects.all())) == {"Brisa to roll", "The GM to step in for Brisa"}


@pytest.mark.django_db(transaction=True)
def test_two_sweeps_that_race_apply_a_default_once(table, monkeypatch):
    awaiting_a_boast(table)
    together, lapse = Barrier(2, timeout=20), play.lapse

    def lapse_together(by, row):
        together.wait()
        return lapse(by, row)

    def run(now):
        try:
            deadlines.lapse_steps(now)
        finally:
            connection.close()

    monkeypatch.setattr(play, "lapse", lapse_together)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(run, [later(25)] * 2))
    assert table.campaign.events.filter(verb="lapse").count() == 1


def test_one_broken_campaign_does_not_stop_the_others(table, new_table):
    awaiting_a_boast(table)
    other = awaiting_a_boast(new_table(slug="other"))
    Procedure.objects.filter(campaign=table.campaign).update(state={"nonsense": 1})
    assert "lapse_steps" in sweep.once(later(25))
    assert table.open_tests()
    assert not other.open_tests()


def test_nothing_lapses_in_a_pause_and_resuming_gives_the_full_time_again(table):
    @ledger.upkeep
    def resume(act):
        act.set(act.campaign, status="active")
        deadlines.restart(act)

    awaiting_a_boast(table)
    campaigns.configure(table.gm.by, {"status": "paused"})
    sweep.once(later(100))
    table.gm.clock = lambda: later(100)
    resume(table.gm.by)
    sweep.once(later(123))
    assert Wait.objects.get().deadline == table.open_tests()[0].deadline > later(123)
    sweep.once(later(125))
    assert not table.open_tests()
