"""Private notes: their owner's alone, and never lost."""

import json
import zipfile
from io import BytesIO

import pytest

from pbp.accounts.models import User
from pbp.actions.accounts import erasing, private_notes
from pbp.actions.seats import membership
from pbp.campaigns.models import Event, Seat
from pbp.limits import quota
from pbp.private_notes.models import PrivateNote
from pbp.transfer import archive, backup, exporting
from pbp.transfer.progress import silence
from tests.table import Person
from tests.web.test_escaping import admin_addresses

NOTES, SECRET = "notebook/private/", "The abbot is lying"


def editor(person):
    return person.form("private-notes-form", f"{NOTES}?edit")


def packed(kind, write):
    file = BytesIO()
    with archive.writing(file, kind) as out:
        write(out)
    found = zipfile.ZipFile(file)
    return b"".join(map(found.read, found.namelist())).decode(errors="replace")


def test_nobody_else_reads_them_or_notices_a_save(table):
    before = Event.objects.count(), table.gm.viewer.revision, table.reader.viewer.revision
    assert editor(table.reader).send(body=f"**{SECRET}**").status_code == 302
    assert f"<strong>{SECRET}</strong>" in table.reader.read(NOTES)
    assert (Event.objects.count(), table.gm.viewer.revision, table.reader.viewer.revision) == before
    for path in (NOTES, "gm/log/", "search/?q=abbot", "/accounts/data.json"):
        assert "is lying" not in table.gm.read(path)
    assert SECRET not in packed(archive.EXPORT, lambda out: exporting.write(table.campaign, out))

    editor(table.gm).send(body="The GM's own thoughts")
    table.gm.send(f"gm/members/{table.reader.seat.number}/view/")
    assert table.gm.get(NOTES).status_code == 404
    assert table.gm.get("draft/?place=p/notebook/private/1").status_code == 404
    assert NOTES not in table.gm.read("t/1/notebook/")


@pytest.mark.one_database
def test_the_admin_site_cannot_read_them(table):
    private_notes.save(table.player1.seat, SECRET)
    host = Person(table, "host")
    User.objects.filter(pk=host.user.pk).update(is_staff=True, is_superuser=True)
    pages = [host.get(address).getvalue().decode() for address in admin_addresses()]
    assert any("player1" in page for page in pages)
    assert not any(SECRET in page for page in pages)


@pytest.mark.one_database
@pytest.mark.django_db(transaction=True)
def test_a_backup_holds_them(table, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    private_notes.save(table.player1.seat, SECRET)
    assert SECRET in packed(archive.BACKUP, lambda out: backup.fill(out, silence))


def test_they_stay_with_the_account_until_it_is_erased(table):
    owner, seat = table.player1, table.player1.seat
    private_notes.save(seat, SECRET)
    private_notes.save(table.player2.seat, "Brisa owes me")
    membership.leave(table.player2.by)
    [kept] = json.loads(table.player2.read("/accounts/data.json"))["private_notes"]
    assert kept["source"] == "Brisa owes me"
    table.player2.form("private-notes", "/accounts/storage/").send(private_notes=table.slug)

    Seat.objects.filter(pk=seat.pk).update(user=table.outsider.user)
    assert SECRET not in table.outsider.read(NOTES)
    assert PrivateNote.objects.get().source == SECRET
    erasing.erase(owner.user)
    assert not PrivateNote.objects.exists()


@pytest.mark.one_database
@pytest.mark.parametrize(
    ("phone", "laptop", "both"),
    [
        ("One!\r\nTwo\r\nThree", "One\nTwo\nThree!", "One!\nTwo\nThree!"),
        ("One\nTwo\nThree\n\nFour", "One\nTwo\nThree\n\nFive", "One\nTwo\nThree\n\nFour\n\nFive"),
        ("One\nDeux\nThree", "One\nZwei\nThree", "One\nDeux\n\nZwei\nThree"),
    ],
)
def test_a_stale_tab_overwrites_nothing_however_often_it_is_sent(table, phone, laptop, both):
    editor(table.player1).send(body="One\nTwo\nThree")
    first, stale = editor(table.player1), editor(table.player1)
    first.send(body=phone)
    for _ in range(2):
        assert "on another device" in stale.send(body=laptop, htmx=True).text
        assert PrivateNote.objects.get().source == both


@pytest.mark.one_database
def test_a_refusal_says_why_and_keeps_the_text(table):
    form = editor(table.player1)
    for text, why in [
        ("[gm]Hm[/gm]", "secrets and languages do nothing"),
        ("[private=Brisa]Hm[/private]", "secrets and languages do nothing"),
        ("[roll]1d6[/roll]", "Dice are rolled only in posts"),
        ("a" * 100_001, "Your notes can be 100,000 characters"),
    ]:
        refused = form.send(body=text)
        assert refused.status_code == 422 and why in refused.text
        assert form.again(refused)["body"] == text
    assert not PrivateNote.objects.exists()


def test_a_full_account_can_shorten_them_but_not_add(table, monkeypatch):
    user = table.player1.user.pk
    before = quota.use_of(user).stored
    editor(table.player1).send(body="word " * 1000)
    assert quota.use_of(user).stored - before > 5000
    monkeypatch.setattr(quota, "MB", 0.001)
    assert "no room" in editor(table.player1).send(body="word " * 1001).text
    assert editor(table.player1).send(body="word").status_code == 302
    assert PrivateNote.objects.get().source == "word"


@pytest.mark.one_database
def test_a_reader_keeps_a_draft_of_them_and_a_later_save_does_not_lose_it(table):
    draft = {
        "place": "p/notebook/private/0",
        "body": SECRET,
        "base": 0,
        "writer": "phone",
        "count": 1,
    }
    assert table.reader.send("draft/", draft).status_code == 200
    assert table.reader.send("draft/", draft | {"place": "t/1/reply/"}).status_code == 404
    editor(table.reader).send(body="From the laptop")
    assert "You have unsaved text" in table.reader.read(NOTES)
    assert SECRET in table.reader.read("drafts/?place=p/notebook/private/0")
