"""The commands that start a site, and what they say when they cannot."""

import logging
import re
import socket
import sys
from contextlib import closing
from http.client import HTTPConnection

import pytest
from django.test import Client

from pbp import cli, logs
from pbp.commands import static
from pbp.web.accounts import first_admin
from tests.hosting.sites import POSTGRES, Visitor, finished

PUBLIC = "https://games.example.org"
sqlite_only = pytest.mark.skipif(POSTGRES, reason="takes no notice of DATABASE_URL")


@pytest.mark.one_database
def test_a_new_site_offers_its_first_admin_once_and_stops_cleanly(new_site):
    site = new_site()
    server = site.serve()
    link = re.search(r"/accounts/first-admin/\S+", server.log)[0]
    host = Visitor(server)
    form = host.form(link, None)
    passwords = {name: "a long pass phrase" for name in form.data if name.startswith("password")}
    assert form.send(passwords, username="host").status_code == 302
    assert "Looking after the site" in host.read("/admin/")
    assert Visitor(server).get(link).status_code == 404

    stylesheet = re.search(r'href="(/static/css/site\.\w+\.css)"', host.read("/"))[1]
    sent = host.get(stylesheet, headers={"Accept-Encoding": "gzip, br"}).headers
    assert "immutable" in sent["Cache-Control"] and sent["Content-Encoding"] == "br"
    for private in (site.folder, *site.folder.iterdir()):
        assert not private.stat().st_mode & 0o077, private
    port = server.url.rpartition(":")[2]
    assert "Address already in use" in site.refused("serve", "--port", port)
    assert server.stop() == 0
    assert "Traceback" not in server.log

    (site.folder / "secret_key").chmod(0o644)
    assert "first-admin" not in site.serve("serve", "--port", port).log
    assert not (site.folder / "secret_key").stat().st_mode & 0o077
    assert not (site.folder / "backups").exists()
    assert "holds a real site" in site.refused("demo", "--port", 0)
    assert site.column("SELECT username FROM accounts_user") == ["host"]


@pytest.mark.one_database
def test_admin_promotes_an_account_and_its_link_sets_a_new_password(site):
    site.sql("UPDATE accounts_user SET is_active = false WHERE username = 'outsider'")
    assert "No account has the username 'nobody'" in site.refused("admin", "nobody")
    said = site.run("admin", " Outsider ")
    assert "outsider is an admin, and is no longer suspended" in said
    link, host = re.search(r"http://[^/]+(/\S+)", said)[1], Visitor(site.serve())
    new = "a long pass phrase"
    assert host.form(link, None).send(password1=new, password2=new).status_code == 302
    host.form("/accounts/login/", None).send(login="outsider", password=new)
    assert "Looking after the site" in host.read("/admin/")


def test_static_files_are_collected_again_when_one_has_changed(tmp_path, settings):
    source, settings.STATIC_ROOT = tmp_path / "source", tmp_path / "static"
    source.mkdir()
    settings.STATICFILES_DIRS = [source]
    settings.STATICFILES_FINDERS = ["django.contrib.staticfiles.finders.FileSystemFinder"]
    for colour, versions in (("red", 1), ("tan", 2)):
        (source / "site.css").write_text(f"p {{ color: {colour} }}")
        static.collect()
        assert len(list(settings.STATIC_ROOT.glob("site.*.css"))) == versions
    (settings.STATIC_ROOT / "site.css").unlink()
    static.collect()
    assert not (settings.STATIC_ROOT / "site.css").exists()


def test_the_demo_seeds_once_and_pads_to_a_full_page_and_can_be_posted_in(site):
    count = "SELECT count(*) FROM campaigns_campaign"
    server = site.serve("demo", "--port", 0, "--posts", 280, PBP_RATE_LIMITS="on", PBP_BACKUPS="on")
    assert "They are turned off" in Visitor(server, site.sessions["admin"]).read("/admin/")
    assert "Making the demo" not in server.log and site.column(count) == [6]
    player = Visitor(server, site.sessions["player1"])
    page = player.read("/c/torchbearer/t/1/?page=12")
    assert page.count("<article") == 25 and "?page=13" not in page
    assert player.form("/c/torchbearer/t/1/").send(body="Onward.").status_code == 302

    with closing(HTTPConnection(server.url.removeprefix("http://"))) as upload:
        upload.request("POST", "/c/torg/i/new/", headers={"Content-Length": str(40 * 1024**2)})
        assert b"An image can be 10 MB" in upload.getresponse().read()


@sqlite_only
def test_the_demo_makes_its_own_folder(new_site, tmp_path):
    site = new_site(postgres=False)
    elsewhere = {"XDG_DATA_HOME": str(tmp_path), "DATABASE_URL": "sqlite:////not/this"}
    server = site.serve("demo", "--port", 0, PBP_DATA_DIR="", **elsewhere)
    assert (tmp_path / "pbp-demo" / "pbp.sqlite3").exists() and "demo-password" in server.log


@sqlite_only
@pytest.mark.parametrize(
    ("setting", "value", "cause"),
    [
        ("DATABASE_URL", "nonsense:hunter2", "DATABASE_URL must look like"),
        ("DATABASE_URL", "postgres://pbp:hunter2@127.0.0.1:port/pbp", "DATABASE_URL must look"),
        ("DATABASE_URL", "sqlite:////no/such/folder/db", "The database could not be used"),
        ("PBP_URL", "games.example.org", "PBP_URL must look like"),
        ("EMAIL_URL", "pigeon://me:hunter2@loft", "EMAIL_URL must look like"),
        ("PBP_POLL_SECONDS", "often", "PBP_POLL_SECONDS must be a whole number"),
        ("PBP_DATA_DIR", f"{__file__}/data", "Cannot write in the data folder"),
    ],
)
def test_a_wrong_setting_is_one_sentence(new_site, setting, value, cause):
    sentence = new_site(postgres=False).refused("prepare", **{setting: value})
    assert cause in sentence and "hunter2" not in sentence


def test_a_missing_or_unreachable_postgresql_is_one_sentence(new_site, monkeypatch, capsys):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"postgres://pbp:hunter2@127.0.0.1:{deaf.getsockname()[1]}/pbp"
        if POSTGRES:
            sentence = new_site(postgres=False).refused("prepare", DATABASE_URL=url)
            assert "Connection refused" in sentence and "hunter2" not in sentence
        monkeypatch.setenv("DATABASE_URL", url)
        monkeypatch.setitem(sys.modules, "psycopg", None)
        assert cli.main(["prepare"]) == 2
    assert "“postgres” extra" in capsys.readouterr().err


@pytest.mark.one_database
def test_a_slip_in_a_path_or_slug_is_one_sentence_and_harms_nothing(site, new_site, tmp_path):
    nowhere = new_site(postgres=False)
    assert "There is no site" in nowhere.refused("backup", tmp_path / "site.zip")
    assert "No such file" in nowhere.refused("import", tmp_path / "none.zip")
    assert nowhere.is_empty()
    assert "No campaign has the slug" in site.refused("export", "chess", tmp_path / "chess.zip")
    assert "Cannot write" in site.refused("backup", tmp_path / "none" / "site.zip")
    assert "left alone" in site.refused("backup", site.folder / "secret_key")


@pytest.mark.one_database
def test_it_passes_the_deployment_checks_and_works_behind_an_https_proxy(site):
    site.manage("check", "--deploy", "--fail-level", "WARNING", PBP_URL=PUBLIC)
    visitor = Visitor(site.serve(PBP_URL=PUBLIC, PBP_RATE_LIMITS="on"))
    assert visitor.read("/healthz") == "ok\n"
    named = {"Host": "games.example.org", "Origin": PUBLIC}
    plain = visitor.get("/", headers=named, allow_redirects=False)
    assert plain.headers["Location"] == f"{PUBLIC}/"
    assert visitor.get("/healthz", headers={"Host": "other.example.org"}).status_code == 400

    proxied = {**named, "X-Forwarded-Proto": "https"}
    page = visitor.get("/accounts/login/", headers=proxied, allow_redirects=False)
    assert "Strict-Transport-Security" in page.headers and "Secure" in page.headers["Set-Cookie"]
    assert "default-src 'self'" in page.headers["Content-Security-Policy"]
    token = re.search(r"csrftoken=(\w+)", page.headers["Set-Cookie"])[1]

    def sign_in(address, name, password):
        headers = {**proxied, "X-Forwarded-For": address, "Cookie": f"csrftoken={token}"}
        form = {"login": name, "password": password, "csrfmiddlewaretoken": token}
        return visitor.post("/accounts/login/", form, headers=headers).status_code

    # One visitor's failures are not held against everyone who comes through the proxy.
    for guess in range(10):
        sign_in("192.0.2.1", f"nobody{guess}", "wrong")
    assert sign_in("192.0.2.1", "gm", "demo-password") != 302
    assert sign_in("192.0.2.2", "gm", "demo-password") == 302


@pytest.mark.one_database
def test_a_failure_is_logged_without_the_token_in_its_path(site):
    server = site.serve()
    [token, *_] = site.column("SELECT token FROM campaigns_invite")
    site.sql("ALTER TABLE campaigns_invite RENAME TO mislaid")
    response = Visitor(server).get(f"/invite/{token}/")
    assert response.status_code == 500 and "campaigns_invite" not in response.text
    assert "/invite/[hidden]/" in server.log and token not in server.log


@pytest.mark.one_database
def test_no_kind_of_token_reaches_the_log(table):
    from allauth.account.forms import default_token_generator

    reset = default_token_generator.make_token(table.gm.user)
    admin = first_admin.link()
    assert Client().get(admin).status_code == 200
    for secret, message in [
        (reset, f"/accounts/password/reset/key/1-{reset}/"),
        (admin.split("/")[3], admin),
        ("Ab_9" * 17, f"https://discord.com/api/webhooks/1/{'Ab_9' * 17}"),
        ("hunter2", "smtp://me:hunter2@mail.example.org"),
        ("a whisper", "null value\nDETAIL:  Failing row contains (1,\n\na whisper)."),
    ]:
        assert secret not in logs.WithoutSecrets().format(logging.makeLogRecord({"msg": message}))


def test_sweeps_that_run_at_once_do_each_thing_once(site):
    late = "campaign_id = (SELECT id FROM campaigns_campaign WHERE slug = 'trait')"
    site.sql(f"UPDATE play_procedure SET deadline = '2020-01-01 00:00:00' WHERE {late}")
    for sweep in [site.start("tick") for _ in range(3)]:
        finished(sweep)
    site.run("tick")
    lapsed = f"SELECT count(*) FROM campaigns_event WHERE verb = 'lapse' AND {late}"
    assert site.column(lapsed) == [20]
    told = site.column(
        "SELECT count(*) FROM notices_notice WHERE kind <> 'told' "
        "GROUP BY seat_id, kind, post_id, wait_id"
    )
    assert set(told) == {1}
