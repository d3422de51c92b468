"""Settings as people type them: a clear one works, and a wrong one is refused by name."""

import os
import runpy
import tomllib
from ipaddress import ip_address
from pathlib import Path
from unittest.mock import patch

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import connection
from packaging.requirements import Requirement

from games.refusal import Refusal
from tests.hosting.sites import ROOT


@pytest.fixture
def read(tmp_path):
    def settings_from(**env):
        base = {"PBP_DATA_DIR": str(tmp_path), "PBP_SECRET_KEY": "key", "PBP_S3_BUCKET": "games"}
        with patch.dict(os.environ, base | env, clear=True):
            return runpy.run_path(ROOT / "pbp" / "settings.py")

    return settings_from


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("PBP_URL", "games.example.org"),
        ("PBP_URL", "https://games example.org"),
        ("PBP_URL", "https://games..example.org"),
        ("PBP_URL", "https://a.example.org,https://b.example.org"),
        ("PBP_URL", "https://me:hunter2@games.example.org/pbp"),
        ("PBP_PROXY", "caddy"),
        ("PBP_PROXY", "127.0.0.1, 10.0.0.0/33"),
        ("PBP_CLIENT_IP_HEADER", "X-Real-IP, X-Forwarded-For"),
        ("PBP_CLIENT_IP_HEADER", "forwarded"),
        ("PBP_DEBUG", "ture"),
        ("PBP_RATE_LIMITS", "of"),
        ("PBP_QUOTA_MB", "1,5"),
        ("PBP_WEBHOOK_PREFIXES", "discord.com/api/webhooks/"),
        ("PBP_S3_BUCKET", "https://s3.example.org/games"),
        ("PBP_S3_URL", "s3.example.org"),
        ("PBP_DATA_DIR", "~no-such-user/pbp"),
        ("DATABASE_URL", "postgres://pbp:12/hunter2@db/pbp"),
        ("DATABASE_URL", "postgres://pbp:hunter2@db/pbp?connect_timeout=5s"),
        ("EMAIL_URL", "smtp://"),
        ("EMAIL_URL", "smtp://me:12/hunter2@mail:25"),
    ],
)
def test_a_wrong_setting_is_refused_by_name_without_its_password(read, name, value):
    with pytest.raises((ImproperlyConfigured, Refusal)) as refusal:
        read(**{name: value})
    assert str(refusal.value).startswith(f"{name} ") and "hunter2" not in str(refusal.value)


def test_messy_settings_work_like_clean_ones(read, tmp_path):
    pairs = {
        "PBP_DATA_DIR": (str(tmp_path), f'"{tmp_path}/" '),
        "PBP_URL": ("https://games.example.org", ' "HTTPS://Games.Example.org:443/" '),
        "PBP_PROXY": ("127.0.0.1,10.0.0.0/8", "'127.0.0.1:80 , 10.1.2.3/8,'"),
        "PBP_CLIENT_IP_HEADER": ("X-Real-IP", "HTTP_X_REAL_IP"),
        "PBP_RATE_LIMITS": ("off", '"OFF"'),
        "PBP_DEBUG": ("on", "Y "),
        "PBP_QUOTA_MB": ("2000", '"2,000"'),
        "PBP_WEBHOOK_PREFIXES": ("https://a/,https://b/", '"HTTPS://a/", "https://b/"'),
        "PBP_S3_BUCKET": ("games", "s3://games/"),
        "PBP_S3_URL": ("http://127.0.0.1:9", '"HTTP://127.0.0.1:9/"'),
        "DATABASE_URL": ("postgres://u:p@db/pbp", '"Postgres://u:p@db/pbp/?pgbouncer=true"'),
        "EMAIL_URL": ("smtp+tls://u:p@mail:587", "'SMTP+TLS://u:p@mail:587' "),
        "PBP_MAIL_FROM": ("Games <a@example.org>", '"Games <a@example.org>"'),
    }
    clean, messy = (read(**{name: pair[n] for name, pair in pairs.items()}) for n in (0, 1))
    for name in filter(str.isupper, clean):
        assert messy[name] == clean[name], name
    assert clean["DEBUG"] and not clean["RATE_LIMITS"] and clean["QUOTA_MB"] == 2000


def test_an_address_in_any_alphabet_is_allowed_as_browsers_send_it(read):
    found = read(PBP_URL="https://Würfel.straße.example:8443")
    assert "xn--wrfel-kva.xn--strae-oqa.example" in found["ALLOWED_HOSTS"]
    assert found["CSRF_TRUSTED_ORIGINS"] == ["https://xn--wrfel-kva.xn--strae-oqa.example:8443"]
    assert "[2001:db8::1]" in read(PBP_URL="http://[2001:DB8::1]:8000/")["ALLOWED_HOSTS"]


def test_what_earlier_releases_took_keeps_its_meaning(read, tmp_path, monkeypatch):
    assert read(PBP_SECRET_KEY='"quoted"')["SECRET_KEY"] == '"quoted"'
    assert read(PBP_WEBHOOK_PREFIXES="")["WEBHOOK_PREFIXES"] == []
    assert read(PBP_URL="http://my_box:8000")["SITE_URL"] == "http://my_box:8000"
    anyone = read(PBP_PROXY="*")["PROXIES"]
    assert all(any(ip_address(peer) in net for net in anyone) for peer in ("192.0.2.1", "::2"))
    own = read(DATABASE_URL="postgres://db/pbp?connect_timeout=20")["DATABASES"]["default"]
    assert own["OPTIONS"]["connect_timeout"] == 20
    monkeypatch.chdir(tmp_path)
    Path('"data"').mkdir()
    assert read(PBP_DATA_DIR='"data"')["DATA_DIR"] == tmp_path / '"data"'


def test_an_empty_key_file_is_named(read, tmp_path):
    (tmp_path / "secret_key").touch()
    with pytest.raises(Refusal, match="secret_key is empty"):
        read(PBP_SECRET_KEY="")


@pytest.mark.skipif(connection.vendor != "sqlite", reason="is about SQLite")
def test_sqlite_asks_macos_to_flush_the_drive(db):
    with connection.cursor() as cursor:
        for pragma in ("fullfsync", "checkpoint_fullfsync"):
            assert cursor.execute(f"PRAGMA {pragma}").fetchone() == (1,)


@pytest.mark.parametrize(
    ("system", "machine"),
    [("darwin", "x86_64"), ("darwin", "arm64"), ("win32", "AMD64"), ("linux", "x86_64")],
)
def test_only_intel_macs_are_held_to_the_last_cryptography_with_wheels_for_them(system, machine):
    def applying(lines):
        here = {"sys_platform": system, "platform_machine": machine}
        named = (Requirement(line) for line in lines if line.startswith("cryptography"))
        return [each.specifier for each in named if not each.marker or each.marker.evaluate(here)]

    [[pin]] = applying((ROOT / "constraints.txt").read_text().splitlines())
    wanted = applying(
        tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    )
    assert all(pin.version in each for each in wanted)
    assert all("49" in each for each in wanted) == ((system, machine) != ("darwin", "x86_64"))
