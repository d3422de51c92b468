"""Real servers that are stopped for days, whose clocks jump, and that back up each night."""

from datetime import datetime

import pytest

from tests.hosting.files import Unpacked
from tests.hosting.sites import Visitor, finished, until

YEAR = 365 * 24
DEADLINES = "SELECT deadline FROM play_procedure WHERE open AND NOT overdue ORDER BY id"


class Clock:
    def __init__(self, file):
        self.file = file
        self.options = {"module": "tests.hosting.other_clock", "CLOCK_FILE": str(file)}
        self.set(0)

    def set(self, hours):
        self.file.with_suffix(".new").write_text(str(hours))
        self.file.with_suffix(".new").replace(self.file)


@pytest.fixture
def clock(tmp_path):
    return Clock(tmp_path / "clock")


def _count(site, verb):
    """The most that any one campaign has."""
    each = f"SELECT count(*) FROM campaigns_event WHERE verb = '{verb}' GROUP BY campaign_id"
    return max(site.column(each), default=0)


def _days(site):
    """From the first event to each deadline."""
    [start] = site.column("SELECT min(at) FROM campaigns_event")
    return [_day(each) - _day(start) for each in site.column(DEADLINES)]


def _day(stored):
    return datetime.fromisoformat(str(stored)).timestamp() / 86400


def test_downtime_is_given_back_once_and_a_jump_under_a_running_server_is_mended(site, clock):
    site.run("tick")
    before, lapses = _days(site), _count(site, "lapse")

    def moved_by(days):
        return _days(site) == pytest.approx([each + days for each in before], abs=0.05)

    clock.set(72)
    ticking = site.start("tick", **clock.options)
    server = site.serve(**clock.options)
    finished(ticking)
    assert before and moved_by(3) and _count(site, "shift_deadlines") == 1
    gm = Visitor(server, site.sessions["gm"])
    assert "for 3 days. Deadlines were put off" in gm.read("/c/trait/gm/log/")

    clock.set(72 + YEAR)
    until(lambda: _count(site, "shift_deadlines") == 2)
    assert moved_by(3 + 365)
    clock.set(72)
    until(lambda: _count(site, "shift_deadlines") == 3)
    assert moved_by(3) and _count(site, "lapse") == lapses
    assert "Traceback" not in server.log


def test_two_servers_make_one_backup_a_night_and_it_restores(site, clock, new_site):
    assert "PBP_BACKUPS" in site.refused("serve", "--port", 0, PBP_BACKUPS="weekly")
    folder, made = site.folder / "backups", "SELECT path FROM upkeep_nightlybackup"
    servers = [site.serve(**clock.options, PBP_BACKUPS="", memory=400) for _ in range(2)]
    [first] = until(lambda: list(filter(None, site.column(made))))
    assert first in Visitor(servers[0], site.sessions["admin"]).read("/admin/")
    clock.set(48)
    until(lambda: site.column(made) != [first])
    for server in servers:
        assert server.stop() == 0 and "backup failed" not in server.log
    last = max(folder.glob("nightly-*"))
    assert Unpacked(last).files == Unpacked(first).files
    assert [row["attempts"] for row in Unpacked(last).tables["upkeep.nightlybackup"]] == [1]
    assert not last.stat().st_mode & 0o077

    restored = new_site()
    assert "Restored 6 campaigns" in restored.run("restore", last)
    assert restored.column(made) == []  # or the admin would read of one that never finishes
    posts = "SELECT key, source FROM threads_post ORDER BY id"
    assert restored.sql(posts) == site.sql(posts)
    clock.set(30 * 24)
    restored.run("tick", **clock.options)
    assert restored.sql(posts) == site.sql(posts)  # a month on, nothing has lapsed
