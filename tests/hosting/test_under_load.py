"""What holds with twenty people at once, a server that is killed, and a disk that is full."""

import json
import random
import resource
import time
from contextlib import contextmanager

import pytest

from tests.hosting.crowds import (
    CLIENTS,
    THREAD,
    Crowd,
    at_once,
    rolling_post,
    sound_log,
    whole_posts,
)
from tests.hosting.sites import Visitor


def test_twenty_clients_on_two_servers_get_no_error_and_leave_a_gapless_log(site):
    servers, crowd = [site.serve(), site.serve()], Crowd(site.sessions)
    with crowd.posting(*servers, each=4):
        pass
    assert len(crowd.acknowledged) == 4 * CLIENTS
    assert whole_posts(site, servers[0], site.sessions) == set(crowd.acknowledged)
    assert not any("ERROR" in server.log for server in servers)


def _sheet(site, slug):
    [sheet] = site.column(
        "SELECT sheet FROM characters_character WHERE campaign_id = "
        f"(SELECT id FROM campaigns_campaign WHERE slug = '{slug}')"
    )
    return json.loads(sheet) if isinstance(sheet, str) else sheet


def _statuses(responses):
    return sorted(response.status_code for response in responses)


def test_twenty_racing_for_one_thing_succeed_once(site):
    servers = [site.serve(), site.serve()]
    once = [302] + [422] * (CLIENTS - 1)

    def tab(n, name):
        return Visitor(servers[n % 2], site.sessions[name])

    def rolls(slug):
        return sum(entry["kind"] == "roll" for entry in sound_log(tab(0, "gm"), slug))

    def use_the_trait(n):
        path = f"/c/trait/t/1/move/{n + 1}.roll.1.0/"
        form = tab(n, "player1").form(path, None)
        return lambda: form.send({"f-trait": "for:Quick-Witted"}, body="She thinks fast.")

    assert _statuses(at_once(use_the_trait, range(CLIENTS))) == once
    # With fresh dice in their forms, only the rule itself stands in the others' way.
    still_open = site.column(
        "SELECT number - 1 FROM play_procedure WHERE version = 1 AND campaign_id = "
        "(SELECT id FROM campaigns_campaign WHERE slug = 'trait')"
    )
    assert _statuses(at_once(use_the_trait, still_open)) == once[1:]
    assert _sheet(site, "trait")["traits"][0]["used_for"] == 1
    assert rolls("trait") == 1

    before = _sheet(site, "possibility")["possibilities"]
    spend = "/c/possibility/t/1/move/1.spend.1.0/"
    assert _statuses(at_once(lambda n: tab(n, "player1").form(spend, None).send, range(20))) == once
    assert _sheet(site, "possibility")["possibilities"] == before - 1
    assert rolls("possibility") == 2

    def close(n):
        return tab(n, "gm").form("/c/crowd/gm/close/", None).send

    assert _statuses(at_once(close, range(CLIENTS))) == once
    assert site.column("SELECT session FROM campaigns_campaign WHERE slug = 'crowd'") == [2]

    mark, send = rolling_post(tab(0, "client0"))
    assert _statuses(at_once(lambda _: send, range(CLIENTS))) == [302] * CLIENTS
    assert whole_posts(site, servers[0], site.sessions) == {mark}


@pytest.mark.one_database
def test_a_killed_server_loses_no_acknowledged_post_and_leaves_none_half_written(site):
    crowd, moments = Crowd(site.sessions), random.Random(6)
    for _ in range(4):
        server = site.serve()
        with crowd.posting(server, may_die=True):
            crowd.wait_for(moments.randint(2, 12))
            time.sleep(moments.uniform(0, 0.05))
            server.kill()
    server = site.serve()
    assert whole_posts(site, server, site.sessions) >= set(crowd.acknowledged)

    # Whoever got no answer sends again, and has one post whether or not the first arrived.
    assert crowd.unanswered
    for visitor, mark, send in crowd.unanswered:
        visitor.url = server.url
        response = send()
        if response.status_code == 302:
            crowd.acknowledged.append(mark)
        else:
            assert mark in response.text and "Nothing was rolled" in response.text
    assert whole_posts(site, server, site.sessions) == set(crowd.acknowledged)


def test_a_backup_taken_under_load_restores_to_a_site_that_rolls_with_fresh_seeds(
    site, new_site, tmp_path
):
    server, crowd = site.serve(), Crowd(site.sessions)
    with crowd.posting(server):
        crowd.wait_for(5)
        before = set(crowd.acknowledged)
        site.run("backup", tmp_path / "site.zip")
        crowd.wait_for(5)
    old_log = sound_log(Visitor(server, site.sessions["gm"]), "crowd")
    server.stop()

    restored = new_site()
    restored.run("restore", tmp_path / "site.zip")
    restored.borrow_static_files(site)
    server = restored.serve()
    assert before <= whole_posts(restored, server, site.sessions) < set(crowd.acknowledged)
    with Crowd(site.sessions).posting(server, each=1):
        pass
    log = sound_log(Visitor(server, site.sessions["gm"]), "crowd")
    reopened = max(entry["n"] for entry in log if entry["kind"] == "open")
    assert log[:reopened] == old_log[:reopened]
    assert json.loads(log[reopened]["body"]) == {**json.loads(log[0]["body"]), "reason": "restore"}

    def seeds(entries):
        return {json.loads(entry["body"])["seed"] for entry in entries if entry["kind"] == "roll"}

    known = seeds(old_log) | set(site.column("SELECT secret FROM rolls_seed"))
    assert len(seeds(log[reopened:]) - known) == CLIENTS


@contextmanager
def _full_disk(site, server):
    """The write fails as it commits, which is after the dice were drawn."""
    if site.database:
        site.sql("""
            CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS $$
            BEGIN RAISE disk_full USING MESSAGE = 'No space left', DETAIL = NEW.body; END $$;
            CREATE CONSTRAINT TRIGGER no_room AFTER INSERT ON rolls_entry
            INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION no_room()
        """)
        yield
        site.sql("DROP TRIGGER no_room ON rolls_entry")
    else:
        # The journal is made to end at the limit, which leaves the server's log room to grow.
        # SQLite writes a long journal from its start again, which would make room. So an open
        # read keeps it from that, and the ballast covers whatever room it had already made.
        journal = site.folder / "pbp.sqlite3-wal"
        with site.connected() as reader:
            reader.executescript("BEGIN; SELECT count(*) FROM rolls_entry")
            site.sql(f"CREATE TABLE ballast AS SELECT zeroblob({journal.stat().st_size + 200000})")
            pid, size = server.process.pid, resource.RLIMIT_FSIZE
            usual = resource.prlimit(pid, size)
            resource.prlimit(pid, size, (journal.stat().st_size, usual[1]))
            yield
            resource.prlimit(pid, size, usual)


def test_a_full_disk_gives_a_clear_error_keeps_the_text_and_reveals_no_dice(site):
    server = site.serve()
    visitor, reader = (Visitor(server, site.sessions[f"client{n}"]) for n in (0, 1))
    first, send = rolling_post(visitor)
    send()
    log = sound_log(visitor, "crowd")
    seeds = site.column("SELECT secret FROM rolls_seed ORDER BY seat_id")
    mark, send = rolling_post(visitor)

    with _full_disk(site, server):
        for response in (send(), send()):
            assert response.status_code == 500
            assert 'role="alert"' in response.text and "disk may be full" in response.text
            assert f"{mark} [roll=Luck]3d6[/roll]" in response.text
            assert "<article" not in response.text and "dice" not in response.text
        page = reader.read(THREAD)
        assert first in page and mark not in page
        assert sound_log(visitor, "crowd") == log
    assert site.column("SELECT secret FROM rolls_seed ORDER BY seat_id") == seeds
    assert "OperationalError" in server.log
    assert not any(secret in server.log + response.text for secret in seeds)
    assert '"dice"' not in server.log

    assert send().status_code == 302
    assert whole_posts(site, server, site.sessions) == {first, mark}
