import threading
from dataclasses import replace

import pytest
from django.db import connection
from hypothesis import given
from hypothesis import strategies as st

from games.refusal import Refusal
from pbp import access, audience, ledger
from pbp.access import Viewer
from pbp.actions.play import moves as play
from pbp.campaigns.models import Event, Seat
from pbp.merge import ConflictError, merge
from pbp.threads.models import Thread


def test_an_event_records_values_before_and_after(table):
    event = table.gm.move("trophy", about=1)
    change = event.changes.get()
    assert (change.kind, change.target, change.field) == ("character", "1", "sheet")
    assert (change.before["trophies"], change.after["trophies"]) == (0, 1)
    assert (event.by_gm, event.summary) == (True, "Brisa wins a trophy.")


def test_a_refused_action_leaves_no_trace(table):
    @ledger.action
    def half_done(act):
        act.set(act.campaign, name="Changed")
        raise Refusal("No.")

    events = Event.objects.count()
    with pytest.raises(Refusal):
        half_done(table.gm.by)
    assert (table.campaign.name, Event.objects.count()) == ("Barrow", events)


def test_rights_are_checked_again_under_the_lock(table):
    by = table.cogm.by
    Seat.objects.filter(pk=by.seat.pk).update(role="player")
    with pytest.raises(Refusal, match="Only a GM"):
        play.close_session(by, 1, {})
    Seat.objects.filter(pk=by.seat.pk).update(status="gone")
    with pytest.raises(Refusal, match="no longer"):
        play.close_session(by, 1, {})


@pytest.mark.django_db(transaction=True)
def test_racing_actions_lose_no_update_and_a_racing_repeat_acts_once(table):
    def award(by):
        try:
            play.make_move(by, table.thread(), "0.trophy.0.1", {})
        finally:
            connection.close()

    sent = [replace(table.gm.by, once=str(n // 2)) for n in range(12)]
    racers = [threading.Thread(target=award, args=[by]) for by in sent]
    for racer in racers:
        racer.start()
    for racer in racers:
        racer.join()
    assert table.player1.character.sheet["trophies"] == 6


def test_a_secret_moves_only_the_revisions_of_those_who_see_it(table):
    people = (table.gm, table.player1, table.player2, table.reader)
    before = [person.viewer.revision for person in people]
    table.player1.write("[gm]Psst[/gm]")
    assert [p.viewer.revision - was for p, was in zip(people, before, strict=True)] == [1, 1, 0, 0]


def test_the_single_and_the_bulk_check_agree(table):
    campaign, party = table.campaign, table.thread().party
    audiences = [
        audience.NOBODY,
        *(audience.of(s, gms=g) for s in ([], [3], [1, 4], [13, 31]) for g in (0, 1)),
    ]
    for number, who in enumerate(audiences, 3):
        Thread.objects.create(campaign=campaign, number=number, party=party, audience=who)
    seats = [None, *campaign.seats.all()]
    for viewer in [*(Viewer(campaign, seat) for seat in seats), Viewer(campaign, seats[3], True)]:
        seen = {thread for thread in campaign.threads.all() if viewer.sees(thread.audience)}
        assert set(access.threads(viewer)) == seen
    assert not table.player1.viewer.sees(audience.of([13, 31]))
    assert not table.cogm.viewer.sees(audience.of([3], gms=False))


sheets = st.dictionaries(st.sampled_from("abc"), st.integers(0, 2))


@given(sheets, sheets)
def test_a_change_merges_and_merges_back(before, after):
    current = {"sheet": before, "other": 1}
    changed = merge(current, {"sheet": before}, {"sheet": after})
    assert changed == {"sheet": after, "other": 1}
    assert merge(changed, {"sheet": after}, {"sheet": before}) == current


def test_a_change_to_something_that_has_moved_on_conflicts():
    with pytest.raises(ConflictError):
        merge({"fate": 2}, {"fate": 1}, {"fate": 2})
