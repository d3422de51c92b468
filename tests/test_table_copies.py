"""A test must not be able to tell whether its table was played or copied."""

from django.db import transaction

from pbp.actions.campaigns import configuring
from tests import table_copies


def steps_to_new_ids(new_table):
    with transaction.atomic():
        table = new_table()
        person = table.seat("late")
        campaign = configuring.start(person.user, name="Next", game="dare")
        steps = campaign.pk - table.campaign.pk, person.user.pk - table.reader.user.pk
        transaction.set_rollback(True)
    return steps


def test_new_rows_follow_a_copys_as_they_follow_a_played_tables(new_table, monkeypatch):
    monkeypatch.setattr(table_copies, "_made", {})
    played, copied = steps_to_new_ids(new_table), steps_to_new_ids(new_table)
    assert played == copied == (1, 1)
