"""`pbp check`, against stand-ins on loopback."""

import re
import threading
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from aiosmtpd.smtp import AuthResult
from django.core.files.storage import default_storage

from games.refusal import Refusal
from pbp import environment
from pbp.commands import trials
from tests.channels.servers import mail_server, slow_server, smtp
from tests.channels.test_mail_server import tls  # noqa: F401
from tests.hosting.relays import free_port
from tests.hosting.sites import PATIENCE, POSTGRES
from tests.hosting.test_scaling_out import bucket  # noqa: F401

SUBJECTS = ["data folder", "database", "bucket", "mail server", "address", "proxy"]
AWS = {
    "AWS_ACCESS_KEY_ID": "testing",
    "AWS_SECRET_ACCESS_KEY": "hunter2",
    "AWS_DEFAULT_REGION": "us-east-1",
    "AWS_EC2_METADATA_DISABLED": "true",
    "no_proxy": "127.0.0.1",
}


def check(site, **env):
    """Each line's mark and sentence, by its subject."""
    process = site.start("check", **env)
    out, errors = process.communicate(timeout=PATIENCE)
    assert "Traceback" not in errors and "hunter2" not in out + errors, out + errors
    lines = [re.fullmatch(r"(\w+) +([^:]+): (.+)", line).groups() for line in out.splitlines()]
    assert [name for _, name, _ in lines[:6]] == SUBJECTS
    assert bool(process.returncode) == any(mark == "FAILED" for mark, _, _ in lines)
    return {name: f"{mark} {said}" for mark, name, said in lines}


def marks(lines):
    return {said.split()[0] for said in lines.values()}


def test_before_the_first_start_it_passes_and_makes_nothing(new_site):
    site = new_site()
    assert marks(check(site)) == {"ok"} and site.is_empty()


def test_it_leaves_a_stopped_site_byte_for_byte_and_notes_a_misspelt_name(site):
    def files():
        return {path: path.read_bytes() for path in site.folder.iterdir() if path.is_file()}

    site.sql("SELECT 1 FROM accounts_user")  # the last to close takes SQLite's journal away
    odd = {"PBP_PROXIE": "10.0.0.1", "EMAIL_ULR": "smtp://me:hunter2@127.0.0.1", "EMAIL": "me"}
    before, lines = files(), check(site, **odd)
    assert "is up to date" in lines["database"] and files() == before
    assert lines["PBP_PROXIE"] == "note There is no such setting. Is it PBP_PROXY?"
    assert lines["EMAIL_ULR"].endswith("Is it EMAIL_URL?") and "EMAIL" not in lines


@pytest.mark.one_database
def test_it_names_every_wrong_setting_at_once(new_site):
    wrong = {
        "PBP_DATA_DIR": f"{__file__}/data",
        "DATABASE_URL": "mysql://pbp:hunter2@127.0.0.1/pbp",
        "PBP_S3_BUCKET": "two words",
        "EMAIL_URL": "pigeon://me:hunter2@127.0.0.1",
        "PBP_URL": "ftp://me:hunter2@127.0.0.1",
        "PBP_PROXY": "caddy",
        "PBP_POLL_SECONDS": "often",
    }
    lines = check(new_site(postgres=False), **wrong)
    assert marks(lines) == {"FAILED"}
    for name, said in zip(wrong, lines.values(), strict=True):
        assert name in said


@pytest.mark.one_database
def test_it_gives_up_on_services_that_never_finish_answering(new_site):
    with slow_server(drip=b"2") as dripping, slow_server() as silent:
        lines = check(
            new_site(postgres=False),
            DATABASE_URL=f"postgres://pbp:hunter2@127.0.0.1:{silent.port}/pbp",
            EMAIL_URL=f"smtp://me:hunter2@127.0.0.1:{dripping.port}",
            PBP_URL=f"http://127.0.0.1:{silent.port}",
            PBP_S3_BUCKET="pbp",
            PBP_S3_URL=f"http://127.0.0.1:{silent.port}",
            **AWS,
        )
    assert [lines[name].split()[0] for name in SUBJECTS[:4]] == ["ok", *["FAILED"] * 3]
    assert not lines["address"].startswith("ok")


class _Proxy(BaseHTTPRequestHandler):
    def do_GET(self):
        headers = {"Host": self.headers["Host"], **self.server.adds}
        with closing(HTTPConnection(self.server.site)) as http:
            http.request("GET", self.path, headers=headers)
            answer = http.getresponse()
            self.send_response(answer.status)
            self.send_header("Location", answer.getheader("Location", ""))
            self.end_headers()
            self.wfile.write(answer.read())

    def log_message(self, *args):
        pass


@contextmanager
def https_proxy(context):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Proxy) as proxy:
        proxy.socket = context.wrap_socket(proxy.socket, server_side=True)
        proxy.adds = {"X-Forwarded-Proto": "https", "X-Forwarded-For": "192.0.2.1"}
        threading.Thread(target=proxy.serve_forever, args=[0.01]).start()
        try:
            yield proxy
        finally:
            proxy.shutdown()


@pytest.mark.one_database
def test_beside_a_running_site_it_tries_everything_and_sends_nothing(tls, site, bucket):  # noqa: F811
    def sign_in(server, session, envelope, mechanism, given):
        return AuthResult(success=given.password == b"hunter2-right", handled=False)

    with https_proxy(tls) as proxy, mail_server(tls_context=tls, authenticator=sign_in) as postbox:
        site.env["PBP_URL"] = f"https://127.0.0.1:{proxy.server_port}"
        proxy.site = site.serve().url.removeprefix("http://")
        mail = f"smtp+tls://me:hunter2-right@127.0.0.1:{postbox.port}"
        (site.folder / "uploads").rename(site.folder / "old")  # or the bucket would lack them
        lines = check(site, EMAIL_URL=mail, **bucket)
        assert marks(lines) == {"ok"}, lines
        assert "accepted the password (encrypted)" in lines["mail server"]

        proxy.adds = {}
        lines = check(
            site, EMAIL_URL=mail.replace("right", "wrong"), **bucket | {"PBP_S3_BUCKET": "gone"}
        )
    assert lines["address"].startswith("ok")
    assert lines["proxy"].startswith("FAILED Pages redirect for ever")
    assert re.match(r"FAILED .* refused the user and password in EMAIL_URL", lines["mail server"])
    assert re.match(r"FAILED .*NoSuchBucket", lines["bucket"])
    assert len(postbox.senders) == 1 and not postbox.recipients and not postbox.mail


def test_a_mail_server_that_would_refuse_the_first_mail_fails(tls, settings):  # noqa: F811
    with smtp(settings, tls_context=tls, require_starttls=True, auth_required=True):
        with pytest.raises(Refusal, match=r"530 .* Begin EMAIL_URL with smtp\+tls"):
            trials.mail_server()
        settings.EMAIL_USE_TLS = True
        with pytest.raises(Refusal, match=r"530 .* Put a user and password"):
            trials.mail_server()
    settings.EMAIL_USE_TLS, settings.DEFAULT_FROM_EMAIL = False, '"Dragons, Inc." <pbp@example.org>'
    with smtp(settings) as postbox:
        assert "answered" in trials.mail_server()
        for answer, kind, advice in [
            ("553 5.7.1 Not yours", Refusal, "Check PBP_MAIL_FROM"),
            ("451 Busy", trials.Doubt, "try again"),
        ]:
            postbox.refusals["pbp@example.org"] = answer
            with pytest.raises(kind, match=f"{answer}.* {advice}"):
                trials.mail_server()
    assert not postbox.recipients


def test_uploads_that_a_new_bucket_lacks_fail(bucket, settings, tmp_path, monkeypatch):  # noqa: F811
    for name, value in bucket.items():
        monkeypatch.setenv(name, value)
    settings.MEDIA_ROOT = tmp_path / "uploads"
    settings.STORAGES = {**settings.STORAGES, "default": environment.uploads()}
    assert "can be listed" in trials.bucket()
    picture = settings.MEDIA_ROOT / "images/1/map.webp"
    picture.parent.mkdir(parents=True)
    picture.write_bytes(b"map")
    with pytest.raises(Refusal, match=r"lacks uploads .*\(1 there\).* Copy that folder"):
        trials.bucket()
    with picture.open("rb") as file:
        default_storage.save("images/1/map.webp", file)
    assert "can be listed" in trials.bucket()


def test_an_address_fails_only_when_something_wrong_answers(tls, settings, monkeypatch):  # noqa: F811
    settings.SITE_URL = f"http://127.0.0.1:{free_port()}"
    with pytest.raises(trials.Doubt, match="Nothing answers"):
        trials.address()
    for answer, kind, cause in [
        ("502 Bad Gateway", trials.Doubt, "Is the site running"),
        ("400 Bad Request", Refusal, "Restart the site"),
        ("404 Not Found", Refusal, "Something else answers"),
        ("308 Moved\r\nLocation: https://127.0.0.1/", Refusal, "redirects to https://127"),
    ]:
        with slow_server(f"HTTP/1.1 {answer}\r\nContent-Length: 0\r\n\r\n".encode()) as server:
            settings.SITE_URL = f"http://127.0.0.1:{server.port}"
            with pytest.raises(kind, match=cause):
                trials.address()
    monkeypatch.delenv("SSL_CERT_FILE")
    with https_proxy(tls) as proxy, pytest.raises(Refusal, match="certificate is not trusted"):
        settings.SITE_URL = f"https://127.0.0.1:{proxy.server_port}"
        trials.address()


@pytest.mark.skipif(not POSTGRES, reason="needs a PostgreSQL DATABASE_URL")
def test_a_database_that_cannot_be_written_fails(new_site):
    site = new_site()
    site.sql(f"ALTER DATABASE {site.database} SET default_transaction_read_only = on")
    assert re.match(r"FAILED .* is read-only", check(site)["database"])
