"""The upload in pieces, and what becomes of one that is left."""

import json
import os
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from pbp.actions.imports import uploading
from pbp.imports.models import Job
from pbp.limits import quota
from pbp.transfer import archive, backup
from pbp.transfer.old_games import working
from pbp.transfer.progress import silence
from tests.imports.bringing import PAGE, forum, press, preview, upload, words, work

pytestmark = pytest.mark.usefixtures("unchecked_queries")


def send(person, **data):
    return person.send(f"{PAGE}send/", data, headers={"HX-Request": "true"})


def begin(person, *listing):
    return send(person, listing=json.dumps([[*each, 0] for each in listing]))


def piece(person, job, start, content):
    return send(person, job=job, piece=SimpleUploadedFile("blob", content), **{"from": start})


def test_pieces_that_are_repeated_or_out_of_turn_change_nothing(table, monkeypatch, stored_files):
    monkeypatch.setattr(uploading, "PIECE_BYTES", 500)
    whole = forum(1).encode()
    job = begin(table.gm, ("page.html", len(whole))).json()["job"]
    for start in (500, 0, 0):
        answer = piece(table.gm, job, start, whole[start : start + 500]).json()
    assert answer["from"] == begin(table.gm, ("page.html", len(whole))).json()["from"] == 500
    assert "wrong size" in piece(table.gm, job, 500, b"short").text
    assert "discarded" in piece(table.cogm, job, 500, whole[500:]).text
    assert "another import under way" in begin(table.cogm, ("other.html", 9)).text
    answer = piece(table.gm, job, 500, whole[500:]).json()
    assert answer["from"] == answer["to"]
    work()
    assert "Old words 1." in table.gm.read(PAGE)
    assert stored_files() == ["imports"] * 2


@pytest.mark.parametrize(
    ("listing", "said"),
    [
        ([], "Choose the files"),
        ([("a.zip", 2**30 + 1)], "can be 1 GB"),
        ([("a.zip", 1001 * 2**20)], "storage quota is 1,000 MB"),
        ([("a.zip", -1)], "could not read that list"),
        ([("a" * 401, 1)], "400 characters"),
    ],
)
def test_an_upload_past_a_limit_is_refused_before_any_of_it_is_sent(table, listing, said):
    assert said in begin(table.gm, *listing).text
    assert not Job.objects.exists()


@pytest.mark.parametrize("name", ["../../../out.html", "a/..\\..\\out.html", "C:/out.html"])
def test_a_name_never_leads_out_of_the_upload(table, name, tmp_path):
    page = forum(1).encode()
    piece(table.gm, begin(table.gm, (name, len(page))).json()["job"], 0, page)
    work()
    assert "is not a name that a file in an upload can have" in table.gm.read(PAGE)
    assert not list(tmp_path.rglob("*out.html"))


def test_the_plain_form_sent_twice_makes_one_upload(table, stored_files):
    assert [upload(table.gm, forum(1)).status_code] == [302]
    again = SimpleUploadedFile("saved0.html", forum(1).encode())
    assert table.gm.send(PAGE, {"files": again}).status_code == 302
    assert stored_files() == ["imports"]


def test_an_abandoned_upload_counts_for_a_day_and_is_then_cleared(
    table, committed, stored_files, tmp_path
):
    before = quota.use_of(table.gm.user.pk).stored
    preview(table, forum(1))
    (killed := tmp_path / "importing/killed").mkdir()
    os.utime(killed, (0, 0))
    work(timezone.now() + timedelta(hours=23))
    assert quota.use_of(table.gm.user.pk).stored == before + len(forum(1).encode())
    with committed():
        work(timezone.now() + timedelta(hours=25))
    assert (quota.use_of(table.gm.user.pk).stored, stored_files()) == (before, [])
    assert not list((tmp_path / "importing").iterdir())


def test_a_backup_leaves_the_upload_out_and_an_import_without_it_says_so(table, tmp_path, settings):
    preview(table, forum(1))
    backup.write(tmp_path / "backup.zip", silence)
    with archive.opening(tmp_path / "backup.zip", archive.BACKUP) as source:
        assert not source.uploads
    settings.MEDIA_ROOT = tmp_path / "restored"
    press(table.gm, "confirm")
    work()
    assert "no longer has the files" in table.gm.read(PAGE)
    press(table.gm, "stop")
    work()
    assert not Job.objects.exists() and "Imported so far" not in table.gm.read(PAGE)


def test_deleting_a_campaign_deletes_its_upload(table, committed, stored_files):
    upload(table.gm, forum(1))
    with committed():
        table.campaign.delete()
    assert stored_files() == []


def test_files_that_keep_killing_the_process_are_not_tried_for_ever(table):
    upload(table.gm, forum(1))
    Job.objects.update(attempts=working.MOST_ATTEMPTS)
    work()
    assert "Something failed on the server" in words(table.gm.read(PAGE))


def test_an_idle_sweep_costs_one_query(table, django_assert_num_queries):
    preview(table, forum(1))
    with django_assert_num_queries(1):
        work()
