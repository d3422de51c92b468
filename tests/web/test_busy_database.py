import sqlite3
from contextlib import closing

import pytest
from django.db import connection
from django.db.backends.sqlite3.base import DatabaseWrapper

from pbp.actions.posts import posting


@pytest.mark.one_database
def test_a_post_that_waits_out_the_lock_is_told_so_and_can_be_sent_again(
    table, tmp_path, monkeypatch
):
    path = tmp_path / "held.sqlite3"
    impatient = DatabaseWrapper(
        {**connection.settings_dict, "NAME": path, "OPTIONS": {"timeout": 0}}
    )
    form = table.player1.form()
    table.player1.client.raise_request_exception = False
    with (
        closing(sqlite3.connect(path)) as holder,
        closing(impatient),
        monkeypatch.context() as patch,
    ):
        holder.execute("BEGIN IMMEDIATE")
        patch.setattr(
            posting, "add", lambda *_, **__: impatient.cursor().execute("BEGIN IMMEDIATE")
        )
        page, partial = (form.send(body="Kept words", htmx=htmx) for htmx in (False, True))
    for response in (page, partial):
        assert response.status_code == 503
        assert "too busy" in response.text and "disk" not in response.text
    assert form.again(page).send().status_code == 302
    assert [post.source for post in table.posts()].count("Kept words") == 1
