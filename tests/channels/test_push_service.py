"""What goes to a push service, and what becomes of each of its answers."""

from datetime import timedelta
from email.utils import format_datetime

import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from django.core.exceptions import ImproperlyConfigured
from django.test import Client
from django.utils import timezone

from pbp import environment
from pbp import settings as site_settings
from pbp.campaigns.models import Campaign
from pbp.channels import errands, push, push_api
from pbp.notices.models import Delivery
from pbp.push import signing, subscriptions
from pbp.push.models import Device, SigningKey
from pbp.push.subscriptions import Subscription
from pbp.threads.models import Thread
from tests.actions.turns import ask
from tests.channels import push_service, servers
from tests.channels.push_service import Phone, decode, encode, send, verified


@pytest.fixture
def service(settings):
    with push_service.running(settings) as running:
        yield running


def test_rfc_8291s_example_is_encrypted_byte_for_byte():
    browser = Subscription(
        "",
        "BCVxsr7N_eNgVRqvHtD0zTZsEc6-VV-JvLexhqUzORcxaOzi6-AYWXvTBHm4bjyPjs7Vd8pZGH6SRpkNtoIAiw4",
        "BTBZMqHH6r4Tts7J_aSIgg",
    )
    secret = int.from_bytes(decode("yfWPiYE-n46HLnH0KqZOF1fJJU3MYrct3AELtAQ-oRw"))
    sender, salt = ec.derive_private_key(secret, ec.SECP256R1()), decode("DGv6ra1nlYgDCS1FRnbzlw")
    message = b"When I grow up, I want to be a watermelon"
    assert encode(browser.encrypt(message, sender, salt)) == (
        "DGv6ra1nlYgDCS1FRnbzlwAAEABBBP4z9KsN6nGRTbVYI_c7VJSPQTBtkgcy27ml"
        "mlMoZIIgDll6e3vCYLocInmYWAmS6TlzAC8wEqKK6PBru3jl7A_yl95bQpu6cVPT"
        "pK4Mqgkf1CXztLVBSt2Ks3oZwbuwXPXLWyouBWLVWGNWQexSgSxsj_Qulcy4a-fN"
    )
    one, other = browser.encrypt(message), browser.encrypt(message)
    assert one[:16] != other[:16] and one[21:86] != other[21:86]  # the salt, and the sender's key
    assert len(browser.encrypt(b"x" * 3993)) == 4096
    with pytest.raises(ValueError, match="3993 bytes"):
        browser.encrypt(b"x" * 3994)


def test_a_push_is_signed_with_the_key_that_the_browser_was_given(table, service, settings):
    assert not SigningKey.objects.exists()
    given = table.player1.get("/push/state/").json()["key"]
    phone = service.phone_of(table.player1)
    settings.SITE_URL = "https://games.example.org:8443"
    ask(table, table.player1)
    send()
    [headers] = phone.tries
    claims, key = verified(headers["Authorization"])
    assert (key, claims["sub"]) == (given, "https://games.example.org")
    assert (headers["Content-Encoding"], headers["Urgency"]) == ("aes128gcm", "high")
    assert 23 * 3600 < int(headers["TTL"]) <= 24 * 3600  # until its deadline
    assert "Topic" not in headers
    assert phone.shown[0]["navigate"] == "https://games.example.org:8443/c/barrow/t/1/my-move/"


def test_a_token_is_for_one_service_lasts_an_hour_and_never_names_localhost(
    db, settings, monkeypatch
):
    settings.SITE_URL, now = "https://localhost:8443", timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: now)
    first = signing.authorization("https://one.example")
    assert first == signing.authorization("https://one.example")
    claims, _ = verified(signing.authorization("https://two.example"))
    assert claims["aud"] == "https://two.example" and "localhost" not in claims["sub"]
    now += timedelta(hours=1)
    assert first != signing.authorization("https://one.example")


def test_only_the_known_services_are_allowed_by_their_parsed_hosts(settings):
    """Nothing is sent: this only asks."""
    settings.PUSH_SERVICES = site_settings.PUSH_SERVICES
    known = """https://fcm.googleapis.com/fcm/send/a:b https://FCM.googleapis.com:443/wp/a
        https://updates.push.services.mozilla.com/wpush/v2/a https://web.push.apple.com/a
        https://wns2-par02p.notify.windows.com/w/?token=a%2b"""
    others = r"""http://fcm.googleapis.com/a https://fcm.googleapis.com:8443/a https://example.org/
        https://fcm.googleapis.com.example.org/a https://fcm.googleapis.com@example.org/a
        https://example.org\@fcm.googleapis.com/a https://example.org/.push.apple.com/a
        https://example.org#.push.apple.com/a https://notpush.apple.com/a https://.push.apple.com/a
        https://fcmxgoogleapis.com/a https://web.push.apple.com/é //fcm.googleapis.com/a"""
    assert [each for each in known.split() if not subscriptions.allowed(each)] == []
    odd = ["", "https://fcm.googleapis.com/a\r\nb", "https://fcm.googleapis.com/" + "a" * 2000]
    assert [each for each in others.split() + odd if subscriptions.allowed(each)] == []


def test_the_host_can_add_a_service_or_turn_push_off(monkeypatch):
    def read(value):
        monkeypatch.setenv("PBP_PUSH_SERVICES", value)
        return environment.push_services(["https://usual.example"])

    assert read("default, *.Push.example:443/, http://127.0.0.1:81") == [
        *("https://usual.example", "https://*.push.example", "http://127.0.0.1:81")
    ]
    assert read("off") == read("") == []
    for wrong in ("https://push.example/path", "*", "ftp://push.example"):
        with pytest.raises(ImproperlyConfigured, match="PBP_PUSH_SERVICES"):
            read(wrong)


def test_the_service_is_checked_again_at_every_send(table, service, settings):
    phone = service.phone_of(table.player1)
    settings.PUSH_SERVICES = ["http://127.0.0.1"]
    ask(table, table.player1)
    send()
    assert "not one that the host allows" in table.player1.read("/push/")
    table.player1.form("device-1", "/push/").pressing("test").send()
    assert phone.tries == []


@pytest.mark.parametrize("status", [404, 410])
def test_an_ended_subscription_gets_no_more_and_its_renewal_gets_what_was_missed(
    table, service, status
):
    old = service.phone_of(table.player1)
    old.answers.append((status, {}))
    ask(table, table.player1)
    send()
    send(minutes=30)
    assert len(old.tries) == 1 and Device.objects.get().endpoint == ""
    assert "Its subscription has ended" in table.player1.read("/push/")
    new = service.new_phone()
    new.subscribe(table.player1.client, "renew")
    send()
    assert "It is your move" in new.bodies[0]
    assert "has ended" not in table.player1.read("/push/")


def test_a_message_that_is_too_large_is_dropped_and_the_next_goes(table, service):
    phone = service.phone_of(table.player1)
    phone.answers.append((413, {}))
    table.gm.write("First, @player1")
    send()
    table.gm.write("Second, @player1")
    send(minutes=1)
    assert phone.bodies == ["You are mentioned in “The story”\ngm: Second, @player1"]


def test_the_longest_names_and_words_fit_in_a_push(table, service):
    phone = service.phone_of(table.player1)
    Campaign.objects.update(name="🐉" * Campaign._meta.get_field("name").max_length)
    Thread.objects.update(title="🐉" * 120)
    table.gm.write("[private=Brisa]Psst[/private]")
    table.gm.write("@player1 " + "🐉" * 2000)
    ask(table, table.player1, text="🐉" * 2000)
    send()
    assert phone.bodies[0].count("🐉") > 300


@pytest.mark.parametrize("as_date", [False, True])
def test_a_service_that_asks_for_a_wait_gets_it(table, service, as_date):
    phone, then = service.phone_of(table.player1), timezone.now() + timedelta(minutes=10)
    phone.answers.append((429, {"Retry-After": format_datetime(then) if as_date else "600"}))
    ask(table, table.player1)
    send()
    send(minutes=9)
    assert len(phone.tries) == 1
    send(minutes=11)
    assert len(phone.shown) == 1


@pytest.mark.parametrize("status", [307, 400, 403, 429, 500, 503])
def test_any_other_refusal_loses_nothing_and_no_redirect_is_followed(table, service, status):
    phone, elsewhere = service.phone_of(table.player1), service.new_phone()
    phone.answers.append((status, {"Location": elsewhere.fields["endpoint"], "Retry-After": "²"}))
    ask(table, table.player1)
    send()
    send(seconds=30)
    assert (len(phone.tries), phone.shown, elsewhere.tries) == (1, [], [])
    assert "Its push service" in table.player1.read("/push/")
    send(minutes=2)
    send(minutes=20)
    assert len(phone.shown) == 1 and not Delivery.objects.exists()
    assert "Its push service" not in table.player1.read("/push/")


def test_a_service_that_hangs_for_many_devices_keeps_no_other_waiting(
    table, service, settings, monkeypatch
):
    monkeypatch.setattr(errands, "SLOW_SECONDS", 0.05)
    monkeypatch.setattr(push_api, "TIMEOUT_SECONDS", 1.5)
    monkeypatch.setattr(push, "MOST_STUCK", 2)
    monkeypatch.setattr(push.Push, "most_at_once", 3)
    with servers.slow_server(b"HTTP/1.1 201 Created\r\n", b"X: y\r\n") as slow:
        settings.PUSH_SERVICES = [service.origin, f"http://127.0.0.1:{slow.port}"]
        for n in range(5):
            client = Client()
            client.force_login(table.player1.user)
            Phone(f"http://127.0.0.1:{slow.port}/{n}").subscribe(client)
        phone, ended = service.phone_of(table.player2), []
        monkeypatch.setattr(push, "_note", lambda _, answer: ended.append(answer.outcome.name))
        table.gm.write("@player1")
        table.gm.write("@player2")
        send()
    assert ended == ["SENT", "NO_ANSWER", "NO_ANSWER"] and len(phone.shown) == 1
    assert Delivery.objects.count() == 10  # both posts, for each of the five
