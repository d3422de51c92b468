"""Resets and confirmations, which wait in a queue."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier
from zipfile import ZipFile

import pytest
from allauth.account.models import EmailAddress
from django.contrib import admin
from django.db import connection
from django.test import Client
from django.utils import timezone

from pbp import sweep
from pbp.accounts.models import User
from pbp.channels import account_mail, errands, protocol, waking
from pbp.notices.models import AccountMail
from pbp.transfer import backup
from tests.channels import servers
from tests.hosting.sites import until
from tests.table import PASSWORD

SENDER = [protocol.sender(account_mail.AccountMails)]


@pytest.fixture
def postbox(settings, table):
    settings.ACCOUNT_EMAIL_VERIFICATION, settings.ACCOUNT_RATE_LIMITS = "optional", False
    servers.give_address(table.player1)
    servers.give_address(table.player2)
    with servers.smtp(settings) as postbox:
        yield postbox


def swept(**later):
    assert sweep.once(timezone.now() + timedelta(**later), SENDER) == []


def swept_in_a_thread(before=lambda: None):
    try:
        before()
        swept()
    finally:
        connection.close()


def ask_reset(name="player1"):
    asked = Client().post("/accounts/password/reset/", {"email": f"{name}@example.org"})
    assert asked.status_code == 302


def test_no_request_calls_the_mail_server_and_what_is_sent_is_deleted(table, postbox):
    ask_reset()
    ask_reset()
    newcomer = {"username": "wren", "password1": PASSWORD, "email": "wren@example.org"}
    Client().post("/accounts/signup/", newcomer)
    table.gm.send("/accounts/email/", {"email": "gm@example.org", "action_add": ""})
    assert postbox.greetings == []
    swept()
    swept(hours=1)
    assert postbox.recipients == [f"{name}@example.org" for name in ("player1", "wren", "gm")]
    assert not AccountMail.objects.exists()


@pytest.mark.parametrize(("hours", "sent"), [(23.9, 1), (24.1, 0)])
def test_a_link_waits_a_day_for_the_mail_server_and_no_longer(postbox, settings, hours, sent):
    ask_reset()
    postbox.refusals[settings.DEFAULT_FROM_EMAIL] = "553 5.7.1 Not yours"
    swept()
    postbox.refusals.clear()
    swept(hours=hours)
    assert len(postbox.mail) == sent and not AccountMail.objects.exists()


def test_a_link_is_deleted_in_time_though_mail_has_been_turned_off(postbox, settings):
    ask_reset()
    settings.MAIL = False
    swept(days=2)
    assert not AccountMail.objects.exists()


@pytest.mark.parametrize("since", ["new password", "address removed", "suspended", "erased"])
def test_a_reset_that_is_no_longer_of_use_is_not_sent(table, postbox, since):
    ask_reset()
    user = User.objects.filter(username="player1")
    if since == "new password":
        user.update(password="another")
    elif since == "suspended":
        user.update(is_active=False)
    elif since == "erased":
        table.player1.send("/accounts/erase/", {"password": PASSWORD})
    else:
        gone = {"email": "player1@example.org", "action_remove": ""}
        table.player1.send("/accounts/email/", gone)
    swept()
    assert not postbox.recipients and not AccountMail.objects.exists()


def test_a_mistyped_address_is_shown_as_refused_and_can_be_mended(table, postbox):
    postbox.refusals["typo@example.org"] = "550 5.1.1 No such user"
    table.gm.send("/accounts/email/", {"email": "typo@example.org", "action_add": ""})
    swept()
    swept(hours=1)
    assert "typo@example.org</b> was refused" in table.gm.read("/accounts/email/")
    for address in ("unsent@example.org", "gm@example.org"):
        table.gm.send("/accounts/email/", {"email": address, "action_add": ""})
    swept()
    assert postbox.recipients == ["typo@example.org", "gm@example.org"]
    assert "refused" not in table.gm.read("/accounts/email/")


@pytest.mark.django_db(transaction=True)
def test_a_waiting_link_is_in_no_log_backup_download_or_admin_page(
    table, postbox, caplog, tmp_path
):
    ask_reset()
    queued = AccountMail.objects.get()
    assert queued.key in queued.body
    link = next(word for word in queued.body.split() if queued.key in word)
    postbox.answer = f"451 Scanning {link} for <player1@example.org>"
    swept()
    assert "451 Scanning" in caplog.text and "player1@" not in caplog.text
    backup.write(tmp_path / "site.zip", lambda *_: None)
    with ZipFile(tmp_path / "site.zip") as saved:
        rows = b"".join(map(saved.read, saved.namelist()))
    own = b"".join(table.player1.get("/accounts/data.json").streaming_content)
    assert queued.key.encode() not in caplog.text.encode() + rows + own
    assert AccountMail.objects.exists() and not admin.site.is_registered(AccountMail)


def test_a_mail_queued_while_the_clock_was_a_year_ahead_is_sent_or_expires(postbox):
    ask_reset()
    ask_reset("player2")
    postbox.refusals["player2@example.org"] = "450 Later"
    ahead = timezone.now() + timedelta(days=365)
    AccountMail.objects.update(created=ahead, not_before=ahead)
    swept()
    assert len(postbox.to("player1")) == 1 and AccountMail.objects.count() == 1
    swept(days=2)
    assert not AccountMail.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_senders_at_once_send_each_mail_once(postbox):
    ask_reset()
    ask_reset("player2")
    together = Barrier(3, timeout=20)
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(swept_in_a_thread, [together.wait] * 3))
    assert sorted(postbox.recipients) == sorted(
        EmailAddress.objects.values_list("email", flat=True)
    )


@pytest.mark.django_db(transaction=True)
def test_a_stalled_mail_holds_up_none_that_is_asked_for_after_it(postbox, monkeypatch, settings):
    monkeypatch.setattr(errands, "SLOW_SECONDS", 0.05)
    settings.EMAIL_TIMEOUT = None
    postbox.stalled.add("player1@example.org")
    ask_reset()
    waking.MAIL.clear()
    with ThreadPoolExecutor(1) as pool:
        sending = pool.submit(swept_in_a_thread)
        try:
            until(lambda: postbox.recipients)
            ask_reset("player2")
            until(lambda: postbox.to("player2"))
            assert not postbox.to("player1")
        finally:
            postbox.stalled.clear()
        sending.result()
    assert len(postbox.to("player1")) == 1


def test_a_link_that_is_asked_for_too_soon_is_said_to_be(table, postbox, settings):
    settings.ACCOUNT_RATE_LIMITS = {}

    def press(action, address="gm@example.org"):
        table.gm.send("/accounts/email/", {"email": address, f"action_{action}": ""})
        page = table.gm.read("/accounts/email/")
        return "on its way" in page, "wait, then send it again" in page

    assert press("add") == (True, False)
    assert press("send") == (False, True)
    assert press("add", "other@example.org") == (True, False)
    assert press("send") == (False, False)  # from a stale tab
    assert press("add", "GM@example.org") == (False, True)
