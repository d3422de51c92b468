import re
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, timedelta
from threading import Barrier, Event

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone

from pbp import sweep
from pbp.accounts.models import User
from pbp.campaigns.models import Campaign, Seat
from pbp.threads.models import Post
from tests.channels import servers


@pytest.fixture
def postbox(settings, table):
    servers.give_address(table.player1)
    servers.give_address(table.player2)
    with servers.smtp(settings) as postbox:
        yield postbox


def swept(hours=0.0, start=None):
    assert sweep.once((start or timezone.now()) + timedelta(hours=hours)) == []


def sweep_in_a_thread(before=lambda: None):
    try:
        before()
        return sweep.once()
    finally:
        connection.close()


def choose(person, **choices):
    assert person.send("/notices/mail/", choices).status_code == 302


def test_each_mail_holds_only_what_its_recipient_may_see_and_is_sent_once(table, postbox):
    post = table.gm.write("Fog <rises> & falls. [private=Brisa]MARKER[/private]")
    swept()
    swept(1)
    assert len(postbox.mail) == 2
    assert postbox.to("player1")[0]["Subject"] == "[Barrow] gm sent you a secret in “The story”"
    assert "MARKER" in postbox.text("player1")
    other = postbox.text("player2")
    assert "Fog <rises> & falls." in other and f"http://testserver/c/barrow/p/{post.key}/" in other
    assert "MARKER" not in other and "secret" not in other


def test_no_mail_goes_to_an_unconfirmed_address_or_a_suspended_account(table, postbox):
    servers.give_address(table.reader, verified=False)
    User.objects.filter(username="player2").update(is_active=False)
    table.gm.write("Fog.")
    swept()
    assert [mail["To"] for mail in postbox.mail] == ["player1@example.org"]


@pytest.mark.parametrize(
    "name", ["A\r\nBcc: x@example.org", "=?utf-8?q?Free?=", "霧🎲 " * 30 + "é"]
)
def test_users_text_stays_text_in_the_subject(table, postbox, name):
    Campaign.objects.update(name=name)
    table.gm.write("Fog.")
    swept()
    mail = postbox.to("player1")[0]
    assert mail["Subject"] == f"[{' '.join(name.split())}] gm posted in “The story”"
    assert "Bcc" not in mail


def test_plain_posts_can_be_left_out(table, postbox):
    choose(table.player1, mode="once")
    table.gm.write("Fog.")
    swept()
    assert not postbox.to("player1")
    table.gm.write("Well, @player1?")
    swept()
    assert "mentioned you" in postbox.text("player1") and "Fog." not in postbox.text("player1")


def test_a_digest_comes_once_a_day_in_the_readers_morning(table, postbox):
    User.objects.filter(username="player1").update(time_zone="Asia/Tokyo")
    choose(table.player1, mode="daily", every_post="on")
    noon = (timezone.now() + timedelta(days=1)).astimezone(UTC).replace(hour=12, minute=0)
    for hours, text in [(0, "Fog."), (10.9, "Rain.")]:
        table.gm.write(text)
        swept(hours, noon)
    assert not postbox.to("player1")
    swept(11, noon)  # 8:00 in Tokyo
    table.gm.write("Snow.")
    swept(12, noon)
    swept(34, noon)
    (digest,) = postbox.to("player1")
    assert digest["Subject"].startswith("Daily digest")
    assert re.findall(r"> (\w+)", digest.get_content()) == ["Fog", "Rain"]
    swept(35, noon)
    assert "Snow." in postbox.to("player1")[1].get_content()


@pytest.mark.parametrize("mode", ["once", "daily"])
def test_one_reminder_comes_before_a_deadline(table, postbox, mode):
    choose(table.player1, mode=mode)
    table.gm.move("call")
    swept()
    swept(17)
    assert "Time is running out" not in postbox.text("player1")
    for hours in (19, 20, 23):
        swept(hours)
    assert sum(mail.get_content().count("Time is running out") for mail in postbox.mail) == 1
    assert "Brisa to roll." in postbox.text("player1")
    assert "Time is running out" not in postbox.text("player2")


@pytest.mark.parametrize("why", ["away", "paused", "moved"])
def test_no_reminder_comes_while_away_or_paused_or_after_moving(table, postbox, why):
    table.gm.move("call")
    swept()
    today = timezone.now().date()
    if why == "away":
        User.objects.filter(username="player1").update(
            away_from=today, away_until=today + timedelta(days=5)
        )
    elif why == "paused":
        Campaign.objects.update(status="paused")
    else:
        table.player1.move("roll")
        table.player1.move("boast")
    swept(20)
    assert "Time is running out" not in postbox.text("player1")


def test_one_click_stops_the_mail_and_a_mere_visit_does_not(table, postbox):
    table.gm.write("Fog.")
    swept()
    mail = postbox.to("player1")[0]
    assert mail["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    link, provider = mail["List-Unsubscribe"].strip("<> "), Client(enforce_csrf_checks=True)
    assert link in mail.get_content()
    assert "Stop the mail?" in provider.get(link).text
    assert provider.post(link[:-2] + "x/").status_code == 404
    assert provider.post(link, {"List-Unsubscribe": "One-Click"}).status_code == 200
    table.gm.write("Rain.")
    swept()
    assert "Rain." in postbox.text("player2") and "Rain." not in postbox.text("player1")


def test_an_outage_backs_off_and_loses_nothing(table, postbox):
    tries = []
    postbox.answer, postbox.on_receipt = "451 Try later", lambda: tries.append(1)
    table.gm.write("Fog.")
    swept()
    swept(0.005)
    assert len(tries) == 2  # one for each recipient
    postbox.answer = "250 OK"
    table.gm.write("Rain.")
    swept(1)
    assert re.findall(r"> (\w+)", postbox.text("player1")) == ["Fog", "Rain"]


def test_what_was_lost_during_an_outage_is_not_sent_after_it(table, postbox):
    postbox.answer = "451 Try later"
    post = table.gm.write("MARKER")
    table.gm.write("Rain.")
    swept()
    Post.objects.filter(pk=post.pk).update(state="deleted")
    Seat.objects.filter(user=table.player2.user).update(status="gone")
    postbox.answer = "250 OK"
    assert sweep.once(timezone.now() + timedelta(hours=1), sweep.SENDERS) == []
    assert "Rain." in postbox.text("player1") and "MARKER" not in postbox.text("player1")
    assert not postbox.to("player2")


@pytest.mark.django_db(transaction=True)
def test_two_sweeps_at_once_send_each_notice_once(table, postbox):
    table.gm.write("Fog.")
    table.gm.move("call")
    together = Barrier(2, timeout=20)
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(sweep_in_a_thread, [together.wait] * 2)) == [[], []]
    swept()
    assert postbox.text("player1").count("> Fog.") == 1
    assert postbox.text("player1").count("> Brisa to roll.") == 1


@pytest.mark.django_db(transaction=True)
def test_a_hanging_mail_server_holds_up_no_post_and_no_deadline(table, postbox):
    table.gm.move("call")
    table.player1.move("roll")
    hanging, freed = Event(), Event()
    postbox.on_receipt = lambda: (hanging.set(), freed.wait(20))
    with ThreadPoolExecutor(1) as pool:
        pool.submit(sweep_in_a_thread)
        assert hanging.wait(20)
        table.gm.write("Meanwhile.")
        assert sweep.once(timezone.now() + timedelta(days=2), sweep.JOBS) == []
        assert not table.open_tests() and not postbox.mail
        freed.set()


def test_with_no_mail_server_the_page_says_so(table):
    assert "This site sends no mail" in table.player1.read("/notices/mail/")
