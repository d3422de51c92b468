from datetime import UTC, date, datetime

import pytest

from pbp import sweep
from tests.actions.turns import ask, awaited, awaiting_a_boast, later, ways_in


def go_away(person, first, last, **more):
    return person.form(None, "/accounts/settings/").send(away_from=first, away_until=last, **more)


def day(days):
    return later(24 * days).date()


def test_going_away_skips_optional_waits_and_asks_at_once_in_every_game(table, new_table):
    other = awaiting_a_boast(new_table(slug="other"))
    ask(table, table.player1, table.player2)
    go_away(table.player1, "", day(3))
    assert not other.open_tests()
    assert awaited(table.gm) == ["Zoë O’Hara"]
    assert "Away until" in table.player2.read("")
    assert "You are away until" in table.player1.read("/")


def test_a_roll_is_never_skipped_so_the_gm_is_asked_to_step_in(table):
    table.gm.move("call")
    go_away(table.player1, day(0), day(0))
    assert table.rolls() == []
    assert ways_in(table.gm) == [table.url("t/1/?page=last&card=1#composer")]
    go_away(table.player1, "", "")
    assert ways_in(table.gm) == []


def test_the_sweep_takes_account_once_when_the_dates_arrive(new_table):
    table = awaiting_a_boast(new_table(pace=168))
    go_away(table.player1, day(2), day(3))
    sweep.once(later(24))
    assert table.open_tests()
    assert sweep.once(later(48)) == sweep.once(later(49)) == []
    assert not table.open_tests()
    sweep.once(later(24 * 4))
    said = table.campaign.events.filter(verb="note_absence").order_by("id")
    assert [event.summary for event in said] == ["player1 is away", "player1 is back"]


def test_the_days_are_those_of_ones_own_calendar(table):
    go_away(table.player1, date(2030, 1, 2), date(2030, 1, 2), time_zone="Pacific/Auckland")
    user = table.player1.seat.user
    assert user.is_away(datetime(2030, 1, 1, 12, tzinfo=UTC))
    assert not user.is_away(datetime(2030, 1, 2, 12, tzinfo=UTC))


def test_the_public_is_not_told_who_is_away(new_table):
    table = new_table(public=True)
    go_away(table.player1, "", day(3))
    assert "Away until" not in table.outsider.read("")


@pytest.mark.parametrize(
    ("first", "last", "cause"),
    [
        ("2030-01-05", "2030-01-01", "cannot be before"),
        ("2030-01-05", "", "Give the last day"),
        ("soon", "2030-01-01", "valid date"),
    ],
)
def test_dates_that_make_no_sense_are_refused_with_the_cause(table, first, last, cause):
    assert cause in go_away(table.player1, first, last).text
    assert table.player1.seat.user.away_until is None
