"""Settings that need more than a look-up. A wrong one is refused by name."""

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
    try:
        return dict(env.email_url_config(text("EMAIL_URL", "dummymail://")))
    except (ValueError, ImproperlyConfigured):
        raise ImproperlyConfigured(
            "EMAIL_URL must look like smtp+tls://user:password@host:587, with any "
            "punctuation in the password percent-encoded."
        ) from None


def uploads() -> dict[str, Any]:
    """The bucket stays private: the site reads each file, and serves it to who may see it."""
    if not text("PBP_S3_BUCKET"):
        return {"BACKEND": "django.core.files.storage.FileSystemStorage"}
    return {
        "BACKEND": "storages.backends.s3.S3Storage",
        "OPTIONS": {
            "bucket_name": text("PBP_S3_BUCKET"),
            "endpoint_url": text("PBP_S3_URL") or None,
            "location": "uploads",
        },
    }
