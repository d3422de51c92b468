"""What is said to the mail server, and what is made of its refusals."""

import json
import ssl
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import pytest
from aiosmtpd.smtp import AuthResult
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from django.core.exceptions import ImproperlyConfigured
from django.core.mail import EmailMessage
from django.utils import timezone

from pbp import environment, sweep
from pbp.channels import errands
from pbp.channels.mail_server import Outcome, hand_over
from pbp.notices.models import Bounce, Mailbox
from tests.channels import servers

ONE, TWO = "player1@example.org", "player2@example.org"


@pytest.fixture
def postbox(settings):
    with servers.smtp(settings) as postbox:
        yield postbox


@pytest.fixture
def players(postbox, table):
    servers.give_address(table.player1)
    servers.give_address(table.player2)
    return table


def swept(**later):
    assert sweep.once(timezone.now() + timedelta(**later)) == []


def send():
    return hand_over(EmailMessage("Fog", "Rain", to=[ONE])).outcome


def test_each_refusal_is_laid_at_the_right_door(postbox, settings):
    at_recipient = {
        Outcome.ADDRESS_REFUSED: [
            "550 Requested action not taken",
            "550 5.1.1 <a@b.example>: Recipient address rejected: User unknown in relay table",
            "550 <sender.relay@example.org> is not here",
            "552 5.2.2 Mailbox full",
            "550 5.7.1 Mailbox disabled",
        ],
        Outcome.HOST_REFUSED: [
            "554 5.7.1 <a@b.example>: Relay access denied",
            "550 relay not permitted",
            "553 sorry, that domain isn't in my list of allowed rcpthosts",
            "550 5.1.0 <pbp@b.example>: Sender address rejected: User unknown",
            "554 5.7.1 <a@b.example>: Recipient address rejected: Access denied",
            "504 5.5.2 <games>: Helo command rejected: need fully-qualified hostname",
            "530 5.7.0 Sign in first",
            "421 Shutting down",
        ],
        Outcome.LATER: ["450 4.2.0 Greylisted"],
        Outcome.UNCLEAR: ["550 5.7.1 Not allowed"],
    }
    at_data = {
        Outcome.MAIL_REFUSED: ["554 5.7.1 Looks like spam", "552 5.3.4 Too large", "550 No"],
        Outcome.ADDRESS_REFUSED: ["550 5.1.1 No such user"],
        Outcome.HOST_REFUSED: [
            "554 Message rejected: Email address is not verified",
            "550 5.7.1 Your account is suspended",
            "550 5.4.5 Daily user sending quota exceeded",
        ],
    }
    for outcome, answers in at_recipient.items():
        for postbox.refusals[ONE] in answers:
            assert send() is outcome, postbox.refusals
    postbox.refusals.clear()
    for outcome, answers in at_data.items():
        for postbox.answer in answers:
            assert send() is outcome, postbox.answer
    for postbox.refusals[settings.DEFAULT_FROM_EMAIL], outcome in [
        ("550 5.1.1 No such user", Outcome.NO_SERVER),
        ("552 You have sent too much", Outcome.NO_SERVER),
        ("552 Message size exceeds the limit", Outcome.MAIL_REFUSED),
    ]:
        assert send() is outcome, postbox.refusals


def test_a_refused_address_is_not_tried_again_and_its_owner_sees_why(players, postbox):
    postbox.refusals[ONE] = "550 5.1.1 No such user"
    for hours, text in enumerate(["Fog.", "Rain."]):
        players.gm.write(text)
        swept(minutes=hours * 30)
    swept(days=9)
    assert postbox.recipients.count(ONE) == 1 and len(postbox.to("player2")) == 2
    for page in ("/notices/", "/notices/mail/", "/accounts/email/"):
        assert f"{ONE}</b> was refused" in players.player1.read(page)
        assert "was refused" not in players.player2.read(page)
    own = json.loads(b"".join(players.player1.get("/accounts/data.json").streaming_content))
    assert own["addresses"][0]["refused"]


@pytest.mark.parametrize("after", ["they say that it works", "a day"])
def test_a_refused_address_gets_mail_again(players, postbox, after):
    postbox.refusals[ONE] = "552 5.2.2 Mailbox full"
    players.gm.write("Fog.")
    swept()
    postbox.refusals.clear()
    if after != "a day":
        assert 'name="do" value="again"' in players.player1.read("/accounts/email/")
        players.player1.send("/notices/mail/", {"do": "again"})
    players.gm.write("Rain.")
    swept(hours=25 if after == "a day" else 0)
    assert "Rain." in postbox.text("player1") and "Fog." not in postbox.text("player1")
    assert "was refused" not in players.player1.read("/notices/mail/")


def test_a_refused_mail_is_dropped_and_the_next_is_sent(players, postbox):
    postbox.answer = "554 5.7.1 Looks like spam"
    players.gm.write("Fog.")
    swept()
    assert "The last mail to" in players.player1.read("/notices/mail/")
    postbox.answer = "250 OK"
    players.gm.write("Rain.")
    swept()
    assert "Rain." in postbox.text("player1") and "Fog." not in postbox.text("player1")


def test_a_refusal_with_no_clear_cause_is_tried_for_three_days(players, postbox):
    postbox.refusals[ONE] = "550 5.7.1 Not allowed"
    players.gm.write("Fog.")
    for hours in (0, 1, 71):
        swept(hours=hours)
    assert not Bounce.objects.exists()
    for hours in (73, 99):
        swept(hours=hours)
    assert postbox.recipients.count(ONE) == 4 and Bounce.objects.count() == 1


@pytest.mark.parametrize(
    ("fault", "logged"),
    [("password", "535"), ("sender", "553"), ("relay", "Relay access"), ("down", "Refused")],
)
def test_the_hosts_own_fault_is_logged_and_loses_and_blames_nothing(
    table, settings, caplog, fault, logged
):
    def signs_in(server, session, envelope, mechanism, given):
        return AuthResult(success=given.password == b"right", handled=False)

    with servers.smtp(settings, authenticator=signs_in, auth_require_tls=False) as postbox:
        servers.give_address(table.player1)
        servers.give_address(table.player2)
        settings.EMAIL_HOST_USER, settings.EMAIL_HOST_PASSWORD = "pbp", "right"
        if fault == "password":
            settings.EMAIL_HOST_PASSWORD = "hunter2"
        elif fault == "sender":
            postbox.refusals[settings.DEFAULT_FROM_EMAIL] = "553 5.7.1 Not yours"
        elif fault == "relay":
            postbox.refusals = dict.fromkeys([ONE, TWO], f"554 5.7.1 <{ONE}>: Relay access denied")
        else:
            with servers.mail_server() as stopped:
                settings.EMAIL_PORT = stopped.port
        table.gm.write("Fog.")
        for days in (0, 1, 5, 9):
            swept(days=days)
        errors = [each.message for each in caplog.records if each.levelname == "ERROR"]
        assert len(errors) == 4 and logged in errors[0] and "EMAIL_URL" in errors[0]
        assert ONE not in errors[0] and "hunter2" not in errors[0]
        assert not postbox.mail and not Bounce.objects.exists()
        settings.EMAIL_HOST_PASSWORD, settings.EMAIL_PORT = "right", postbox.port
        postbox.refusals.clear()
        swept(days=10)
    assert "Fog." in postbox.text("player1") and "Fog." in postbox.text("player2")


def test_a_stalled_mail_holds_up_no_other(players, postbox, monkeypatch):
    monkeypatch.setattr(errands, "SLOW_SECONDS", 0.05)
    postbox.stalled.add(ONE)
    postbox.on_receipt = postbox.stalled.clear
    players.player2.write("So that player1 is first.")
    players.gm.write("Fog.")
    swept()
    assert postbox.recipients == [ONE, TWO]
    assert [mail["To"] for mail in postbox.mail] == [TWO, ONE]


@pytest.mark.parametrize("drip", [b"", b"2", b"220-wait\r\n"])
def test_a_silent_or_dripping_server_is_hung_up_on(postbox, settings, drip):
    with servers.slow_server(drip=drip) as slow:
        settings.EMAIL_PORT, settings.EMAIL_TIMEOUT = slow.port, 0.2
        assert send() is Outcome.NO_SERVER


def test_a_back_off_from_a_clock_that_was_a_year_ahead_stops_no_mail(players, postbox):
    now = timezone.now()
    Mailbox.objects.create(user=players.player1.user, not_before=now + timedelta(days=365))
    Mailbox.objects.create(user=players.player2.user, not_before=now + timedelta(hours=1))
    players.gm.write("Fog.")
    swept()
    assert postbox.recipients == [ONE]


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("Dragons, Inc. <pbp@example.org>", "Dragons, Inc."),
        (r'"Dragons, \"Inc.\" <3" <pbp@example.org>', 'Dragons, "Inc." <3'),
        ("Drachen, Müller & 霧 <pbp@example.org>", "Drachen, Müller & 霧"),
        (f"{'Ä long, ' * 12}name <pbp@example.org>", f"{'Ä long, ' * 12}name"),
        (" pbp@example.org ", ""),
    ],
)
def test_the_senders_name_arrives_as_typed(postbox, settings, monkeypatch, typed, name):
    monkeypatch.setenv("PBP_MAIL_FROM", typed)
    settings.DEFAULT_FROM_EMAIL = environment.mail_sender(None)
    assert send() is Outcome.SENT and postbox.senders == ["pbp@example.org"]
    (sender,) = postbox.mail[0]["From"].addresses
    assert (sender.display_name, sender.addr_spec) == (name, "pbp@example.org")


@pytest.mark.parametrize(
    "typed", ["pbp", "a@", "A <a@b", "a@b, c@d", "A <a@b>, C <c@d>", "é@b.org", "A\nBcc: c <a@b>"]
)
def test_an_unusable_sender_is_refused_by_name(monkeypatch, typed):
    monkeypatch.setenv("PBP_MAIL_FROM", typed)
    with pytest.raises(ImproperlyConfigured, match="PBP_MAIL_FROM must be one address"):
        environment.mail_sender(None)


def test_mail_is_signed_with_the_sites_name(players, postbox, settings, monkeypatch):
    monkeypatch.delenv("PBP_MAIL_FROM", raising=False)
    for host, in_url, name in [
        ("games.example.org", "games.example.org", "games.example.org"),
        ("bücher.example", "xn--bcher-kva.example", "xn--bcher-kva.example"),
        ("192.0.2.7", "192.0.2.7", "[192.0.2.7]"),
        ("[2001:db8::7]", "[2001:db8::7]", "[IPv6:2001:db8::7]"),
    ]:
        settings.SITE_URL = f"https://{host}:8443"
        settings.DEFAULT_FROM_EMAIL = environment.mail_sender(host.strip("[]"))
        players.gm.write(f"Fog at {host}.")
        swept()
        headers = dict(postbox.mail.pop().raw_items())
        assert postbox.greetings.pop() == name and postbox.senders.pop() == f"pbp@{name}"
        assert headers["Message-ID"].endswith(f"@{name}>")
        assert headers["List-Unsubscribe"].strip().startswith(f"<https://{in_url}:8443/")


@pytest.fixture
def tls(tmp_path, monkeypatch):
    """A server's context, with a certificate for loopback that this process trusts."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=loopback")
    valid = now - timedelta(days=1), now + timedelta(days=1)
    loopback = x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, *valid)
    certificate = builder.add_extension(loopback, critical=False).sign(key, hashes.SHA256())
    pem, path = serialization.Encoding.PEM, tmp_path / "loopback.pem"
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(secret + certificate.public_bytes(pem))
    monkeypatch.setenv("SSL_CERT_FILE", str(path))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path)
    return context


@pytest.mark.parametrize(
    ("url", "starttls"),
    [
        ("smtps://127.0.0.1:465", False),
        ("smtp+ssl://127.0.0.1:2465", False),
        ("smtps://127.0.0.1:587", True),
        ("smtp+tls://127.0.0.1:587", True),
    ],
)
def test_smtps_is_encrypted_as_its_port_expects(settings, monkeypatch, tls, url, starttls):
    monkeypatch.setenv("EMAIL_URL", url)
    speaks = {"tls_context": tls, "require_starttls": True} if starttls else {"ssl_context": tls}
    with servers.smtp(settings, **speaks) as postbox:
        for name, value in {**environment.mail(), "EMAIL_PORT": postbox.port}.items():
            setattr(settings, name, value)
        assert send() is Outcome.SENT
    assert postbox.greetings == ["testserver"] and len(postbox.mail) == 1


def test_the_admin_sees_why_mail_waits_until_it_goes(players, postbox, settings, admin_client):
    def refuse(server, session, envelope, mechanism, given):
        return AuthResult(success=False, handled=False, message="535 hunter2 is wrong")

    players.gm.write("Fog")
    players.gm.write("Rain")
    with servers.smtp(settings, authenticator=refuse, auth_require_tls=False):
        settings.EMAIL_HOST_USER, settings.EMAIL_HOST_PASSWORD = "me", "hunter2"
        swept()
    page = admin_client.get("/admin/").text
    assert "a wrong user or password). 2 mails wait" in page and "hunter2" not in page
    swept(minutes=6)
    assert "Connection refused). 2 mails wait" in admin_client.get("/admin/").text
    settings.EMAIL_PORT, settings.EMAIL_HOST_USER = postbox.port, ""
    swept(minutes=12)
    players.gm.write("Hail")
    assert sweep.once(timezone.now(), sweep.JOBS) == []
    assert len(postbox.mail) == 2 and "cannot be sent" not in admin_client.get("/admin/").text
