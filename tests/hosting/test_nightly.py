"""When nightly backups are made, kept and given up. `test_time.py` restores a real server's."""

import shutil
import threading
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from django.utils import timezone

from pbp import files, sweep
from pbp.transfer import backup, nightly
from pbp.upkeep.models import NightlyBackup
from tests.hosting.sites import until

MB = 1000**2


class Host:
    def __init__(self, folder):
        self.now, self.folder = datetime(2031, 5, 10, 12, tzinfo=UTC), folder
        self.free, self.begun, self.work = 10_000 * MB, 0, lambda out: None
        self.missing = []

    def after(self, **span):
        """The days of the backups that there are, once the site has looked."""
        self.now += timedelta(**span)
        nightly.back_up_if_due()
        return sorted(path.stem[8:] for path in self.folder.glob("nightly-????-??-??.zip"))

    def fill(self, out, say):
        self.begun += 1
        self.work(out)
        return self.missing


@pytest.fixture
def host(db, settings, tmp_path, monkeypatch):
    settings.DATA_DIR, settings.NIGHTLY_BACKUPS = tmp_path, True
    host = Host(tmp_path / "backups")
    monkeypatch.setattr(timezone, "now", lambda: host.now)
    monkeypatch.setattr(backup, "fill", host.fill)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=host.free))
    return host


def _sick(out):
    raise ConnectionError("the bucket is silent\nand here is more")


def _front_page(client):
    return client.get("/admin/").text


def test_there_is_one_a_night_even_on_a_machine_that_is_off_at_night(host):
    assert host.after() == host.after(hours=15, minutes=59) == ["2031-05-10"]
    assert host.after(minutes=2) == ["2031-05-10", "2031-05-11"]
    assert host.after(days=3, hours=15)[-1] == "2031-05-14"
    assert host.begun == 3


def test_one_made_after_midnight_has_that_days_date(host):
    assert host.after(hours=13) == ["2031-05-11"]
    assert host.after(hours=3) == ["2031-05-11"] and host.begun == 2


def test_the_admin_is_told_of_uploads_that_a_backup_lacks(host, admin_client, monkeypatch):
    host.missing = ["images/1/map.webp", "images/1/face.webp"]
    host.after()
    assert "It lacks 2 uploads" in _front_page(admin_client)
    monkeypatch.setattr(files, "in_bucket", lambda: True)
    assert "copy that folder into the bucket" in _front_page(admin_client)
    host.missing = []
    host.after(days=1)
    assert "It lacks" not in _front_page(admin_client)


def test_seven_are_kept_and_no_other_file_is_touched(host):
    host.folder.mkdir()
    others = ["before-upgrade-20200101-000000.zip", "nightly-Mon.zip", "nightly-2020-01-01.zip.gpg"]
    for name in [*others, ".pbp-by-hand.partial"]:
        (host.folder / name).touch()
    for _ in range(9):
        kept = host.after(days=1)
    assert kept == [f"2031-05-{day}" for day in range(13, 20)]
    assert len(list(host.folder.iterdir())) == 7 + 4


@pytest.mark.parametrize("jump", [365, -365])
def test_a_clock_jump_costs_one_old_backup_and_stops_none(host, jump):
    for _ in range(7):
        week = host.after(days=1)
    assert set(week) & set(host.after(days=jump)) == set(week[1:])
    assert host.after(days=1 - jump) == [*week[1:], "2031-05-18"]


def test_failures_are_told_and_retried_less_and_less_and_remove_nothing(host, admin_client, caplog):
    assert "None has been made" in _front_page(admin_client)
    good, host.work = host.after(), _sick
    assert host.after(days=30) == good
    assert "bucket is silent" in caplog.text
    page = _front_page(admin_client)
    assert "ConnectionError: the bucket is silent" in page and "10 May 2031, 12:00" in page
    for pause in (10, 20, 40, 80, 160, 320, 360, 360):
        begun = host.begun
        host.after(minutes=pause - 1)
        assert host.begun == begun
        assert host.after(minutes=1) == good and host.begun == begun + 1
    assert len(list(host.folder.iterdir())) == 1
    host.work = lambda out: None
    assert len(host.after(hours=6)) == 2
    assert "failed" not in _front_page(admin_client)


def test_a_pause_that_a_wrong_clock_set_is_ignored(host):
    host.work = _sick
    host.after(days=365)
    host.work = lambda out: None
    assert host.after(days=-365) == ["2031-05-10"]


def test_a_backup_that_would_crowd_the_disk_is_skipped(host, admin_client):
    [night] = host.after()
    with (host.folder / f"nightly-{night}.zip").open("ab") as file:
        file.truncate(2 * MB)
    host.free = 502 * MB - 1
    assert host.after(days=1) == [night] and host.begun == 1
    assert "would leave under 500 MB free" in _front_page(admin_client)
    host.free += 1
    assert len(host.after(hours=1)) == 2


def test_a_backup_stops_when_the_disk_runs_low(host):
    def outgrow(out):
        host.free = 500 * MB

    host.work = outgrow
    assert host.after() == [] == list(host.folder.iterdir())
    assert "500 MB" in NightlyBackup.objects.get().trouble


def test_a_draft_is_left_to_its_writer_and_cleared_once_that_has_died(host, admin_client):
    host.folder.mkdir()
    draft = host.folder / f".nightly-{nightly._claim()}.partial"
    draft.write_text("half")
    assert host.after(minutes=9) == [] and draft.exists()
    assert "has not finished" in _front_page(admin_client)
    assert host.after(minutes=2) == ["2031-05-10"] and not draft.exists()


@pytest.mark.django_db(transaction=True)
def test_a_slow_backup_keeps_its_turn(host, monkeypatch):
    def slow(out):
        host.now += timedelta(hours=1)
        until(NightlyBackup.objects.filter(not_before__gt=host.now).exists)
        host.after()  # another process looks

    monkeypatch.setattr(nightly, "RENEW_SECONDS", 0.02)
    host.work = slow
    assert host.after() == ["2031-05-10"] and host.begun == 1
    for thread in threading.enumerate():
        if thread.name == "backup's turn":
            thread.join()


@pytest.mark.parametrize("wanted", [True, False])
def test_they_are_made_only_if_wanted(host, settings, monkeypatch, admin_client, wanted):
    settings.NIGHTLY_BACKUPS, started = wanted, []
    monkeypatch.setattr(sweep, "keep_doing", lambda work, *_, **__: started.append(work))
    sweep.start()
    assert (nightly.back_up_if_due in started) == wanted
    assert ("turned off" in _front_page(admin_client)) != wanted
