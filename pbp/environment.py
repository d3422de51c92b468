"""Settings that need more than a look-up. A wrong one is refused by name."""

import re
from contextlib import suppress
from email.errors import HeaderParseError
from email.headerregistry import Address
from email.utils import formataddr
from ipaddress import ip_address
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit
from warnings import catch_warnings

import environ
from django.core.exceptions import ImproperlyConfigured

from pbp import folder

env = environ.Env()


def text(name: str, default: str = "") -> str:
    # Not `env.str`, to which a value that starts with $ is the name of another variable.
    return str(env.ENVIRON.get(name, "")).strip() or default


def number(name: str, default: int) -> int:
    value = text(name, str(default))
    if not (value.isascii() and value.isdigit() and len(value) < 10 and int(value)):
        raise ImproperlyConfigured(f"{name} must be a whole number above 0; it is {value!r}.")
    return int(value)


def switch(name: str, default: bool) -> bool:
    value = text(name, "on" if default else "off")
    if value.lower() in ("on", "1", "true", "yes"):
        return True
    if value.lower() in ("off", "0", "false", "no"):
        return False
    raise ImproperlyConfigured(f"{name} must be on or off; it is {value!r}.")


def address(url: str) -> SplitResult:
    try:
        found = urlsplit(url)
        whole = found.scheme in {"http", "https"} and found.hostname and found.port != 0
        if not url or (whole and not (found.path or found.query or found.fragment)):
            return found
    except ValueError:
        pass
    raise ImproperlyConfigured(
        f"PBP_URL must look like https://games.example.org, with no path; it is {url!r}."
    )


def database(data_dir: Path) -> dict[str, Any]:
    found: dict[str, Any] = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": data_dir / folder.DATABASE,
    }
    if url := text("DATABASE_URL"):
        try:
            with catch_warnings(action="ignore"):
                found = env.db_url_config(url)
        except ValueError:
            found = {}
    engine = found.get("ENGINE", "").rpartition(".")[2]
    if engine not in ("sqlite3", "postgresql") or found.get("NAME") in ("", ":memory:"):
        # The value is not repeated, since it may hold a password.
        raise ImproperlyConfigured(
            "DATABASE_URL must look like postgres://user:password@host:5432/name, with any "
            "punctuation in the password percent-encoded. Unset it to use SQLite."
        )
    if engine == "sqlite3":
        found["OPTIONS"] = {
            # FULL: a roll that was shown must survive a power cut, or its seed comes back to life.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
        }
    else:
        found["OPTIONS"] = {"connect_timeout": 10, **found.get("OPTIONS", {})}
    return found


def mail() -> dict[str, Any]:
    url = text("EMAIL_URL", "dummymail://")
    try:
        found = dict(env.email_url_config(url))
    except (ValueError, ImproperlyConfigured):
        raise ImproperlyConfigured(
            "EMAIL_URL must look like smtp+tls://user:password@host:587, with any "
            "punctuation in the password percent-encoded."
        ) from None
    # To django-environ, smtps always means STARTTLS, but port 465 is encrypted from the first byte.
    if urlsplit(url).scheme == "smtps" and found["EMAIL_PORT"] == 465:
        found |= {"EMAIL_USE_TLS": False, "EMAIL_USE_SSL": True}
    if found["EMAIL_BACKEND"] == "django.core.mail.backends.smtp.EmailBackend":
        found["EMAIL_BACKEND"] = "pbp.channels.smtp.Backend"
    return found


def mail_domain(host: str | None) -> str:
    """The site's host as mail writes one: in ASCII, and an IP address in brackets."""
    name = (host or "localhost").rstrip(".")
    with suppress(ValueError):
        return f"[IPv6:{name}]" if ip_address(name).version == 6 else f"[{name}]"
    try:
        return name.encode("idna").decode()
    except UnicodeError:
        raise ImproperlyConfigured(f"PBP_URL has a host name that cannot be: {name!r}.") from None


def mail_sender(host: str | None) -> str:
    """As a From header. The name may be typed with or without quotes, whatever is in it."""
    value = text("PBP_MAIL_FROM", f"pbp@{mail_domain(host)}")
    named = re.fullmatch(r'(?:"((?:[^"\\]|\\.)*)"|([^<>]*?))\s*<([^<>]+)>', value)
    quoted, bare, address = named.groups("") if named else ("", "", value)
    # Python's parser fails in all these ways.
    with suppress(ValueError, HeaderParseError, IndexError, AttributeError):
        parsed = Address(addr_spec=address.strip())
        parsed = Address(username=parsed.username, domain=parsed.domain.encode("idna").decode())
        name = re.sub(r"\\(.)", r"\1", quoted) or bare
        if parsed.username and parsed.domain and not re.search(r"[\x00-\x1f]", value):
            return formataddr((name, parsed.addr_spec))
    raise ImproperlyConfigured(
        "PBP_MAIL_FROM must be one address, like pbp@example.org or Our games <pbp@example.org>; "
        f"it is {value!r}."
    )


def uploads() -> dict[str, Any]:
    """The bucket stays private: the site reads each file, and serves it to who may see it."""
    if not text("PBP_S3_BUCKET"):
        return {"BACKEND": "django.core.files.storage.FileSystemStorage"}
    return {
        "BACKEND": "pbp.bucket.Bucket",
        "OPTIONS": {
            "bucket_name": text("PBP_S3_BUCKET"),
            "endpoint_url": text("PBP_S3_URL") or None,
            "location": "uploads",
        },
    }
