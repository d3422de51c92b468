"""PostgreSQL behind PgBouncer in transaction mode, and when it is down, silent or only slow."""

import os
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import connection, connections

from tests.hosting.crowds import rolling_post, sound_log
from tests.hosting.relays import Wire, pgbouncer, via
from tests.hosting.sites import POSTGRES, Visitor, finished, until

pytestmark = pytest.mark.skipif(not POSTGRES, reason="needs a PostgreSQL DATABASE_URL")


@pytest.fixture(scope="module")
def pooled():
    """Gives the setting that puts a site behind PgBouncer."""
    with pgbouncer(os.environ["DATABASE_URL"], pool=3) as port:
        yield lambda site: {"DATABASE_URL": via(site.env["DATABASE_URL"], port)}


def test_processes_that_start_together_behind_pgbouncer_take_turns(new_site, prepared, pooled):
    site = new_site()
    site.borrow_static_files(prepared)
    site.sql(f"ALTER DATABASE {site.database} SET idle_in_transaction_session_timeout = '20s'")
    for each in [site.start("prepare", **pooled(site)) for _ in range(2)]:
        assert "Backing up" not in finished(each)
    assert set(site.column("SELECT count(*) FROM django_migrations GROUP BY app, name")) == {1}
    here = "database = (SELECT oid FROM pg_database WHERE datname = current_database())"
    assert not site.sql(f"SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND {here}")


def test_a_pool_of_one_is_refused_by_name(site):
    with pgbouncer(site.env["DATABASE_URL"], pool=1) as port:
        sentence = site.refused("prepare", DATABASE_URL=via(site.env["DATABASE_URL"], port))
    assert "PgBouncer's pool size" in sentence


def test_a_site_is_played_downloaded_and_moved_behind_pgbouncer(
    site, new_site, prepared, pooled, tmp_path
):
    site.sql(f"ALTER DATABASE {site.database} SET timezone = 'Asia/Tokyo'")
    server = site.serve(memory=500, **pooled(site))
    player = Visitor(server, site.sessions["client0"])
    mark, send = rolling_post(player)
    assert send().status_code == 302
    assert sound_log(player, "crowd")
    [post] = (
        it for it in player.get("/accounts/data.json").json()["posts"] if mark in it["source"]
    )
    assert post["created"].endswith("Z")

    site.run("backup", tmp_path / "site.zip", **pooled(site))
    site.run("export", "crowd", tmp_path / "crowd.zip", **pooled(site))
    restored, other = new_site(), new_site(like=prepared)
    restored.run("restore", tmp_path / "site.zip", **pooled(restored))
    other.run("import", tmp_path / "crowd.zip", **pooled(other))
    its_time = f"SELECT created FROM threads_post WHERE source LIKE '%{mark}%'"
    assert restored.column(its_time) == other.column(its_time) == site.column(its_time)


def test_rows_are_streamed_outside_a_transaction_in_little_memory(db):
    connections["spare"] = spare = connection.copy("spare")  # the test's own is in a transaction
    with closing(spare), closing(spare.chunked_cursor()) as cursor:
        tracemalloc.start()
        try:
            cursor.execute("SELECT n, repeat('x', 100000) FROM generate_series(1, %s) n", [400])
            numbers = [n for rows in iter(lambda: cursor.fetchmany(7), []) for n, _ in rows]
            _, peak = tracemalloc.get_traced_memory()
        finally:
            tracemalloc.stop()
            del connections["spare"]
    assert numbers == list(range(1, 401)) and peak < 10_000_000


def test_a_database_that_fails_costs_no_text_and_the_site_recovers(site):
    with closing(Wire(site.env["DATABASE_URL"])) as wire:
        server = site.serve(DATABASE_URL=wire.url)
        player, monitor = Visitor(server, site.sessions["client0"]), Visitor(server)
        mark, send = rolling_post(player)

        def check_refused():
            answer = send()
            assert answer.status_code == 503 and "cannot reach its database" in answer.text
            assert 'role="alert"' in answer.text and mark in answer.text
            health = monitor.get("/healthz")
            assert health.status_code == 503 and "database" in health.text

        def recover():
            wire.state = "up"
            until(lambda: monitor.get("/healthz").text == "ok\n")

        wire.state = "down"
        check_refused()
        recover()

        wire.dies_at = mark.encode()  # in the middle of the post's transaction
        check_refused()
        assert wire.state == "silent"
        with ThreadPoolExecutor(12) as pool:
            before = wire.connections
            answers = list(pool.map(lambda _: Visitor(server).get("/healthz"), range(24)))
        assert {each.status_code for each in answers} == {503}
        assert wire.connections - before < 12  # they did not each wait for it
        recover()

        # A server that is slow, but answers a second connection, is waited for.
        with site.connected() as blocker, ThreadPoolExecutor(1) as pool:
            with blocker.transaction():
                blocker.execute("SELECT 1 FROM campaigns_campaign FOR UPDATE")
                sending = pool.submit(send)
                waited = "wait_event_type = 'Lock' AND now() - query_start > '3 seconds'"
                mine = f"SELECT 1 FROM pg_stat_activity WHERE datname = '{site.database}'"
                until(lambda: sending.done() or site.sql(f"{mine} AND {waited}"))
            assert sending.result().status_code == 302
        assert site.column(f"SELECT count(*) FROM threads_post WHERE source LIKE '%{mark}%'") == [1]
