"""What `pbp check` tries. Each gives a sentence, or raises a `Refusal` or a `Doubt` with one."""

import os
import shutil
import smtplib
import socket
import ssl
from contextlib import closing, suppress
from email.utils import parseaddr
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from pathlib import Path
from urllib.parse import urlsplit

from django.conf import settings
from django.core.files.storage import default_storage
from django.core.mail import get_connection
from django.core.mail.backends.smtp import EmailBackend
from django.db import Error, connection, transaction

from games.refusal import Refusal
from pbp import environment, files, folder
from pbp.channels.mail_server import reply
from pbp.commands.site import ONE_CONNECTION, schema

SECONDS = 4  # for one answer
_LITTLE_MB = 100
_SAMPLE = 5  # of the data folder's uploads, looked for in the bucket


class Doubt(Exception):
    """It may be wrong, or only not ready yet, so the check does not fail."""


def _check_writable(path: Path, setting: str) -> Path:
    """Gives the folder, or the nearest above it that exists."""
    there = next(each for each in (path, *path.parents) if os.path.lexists(each))
    if not there.is_dir():
        raise Refusal(f"{there} is not a folder. Correct {setting}.")
    if not os.access(there, os.W_OK | os.X_OK):
        raise Refusal(f"This user cannot write in {there}. Run pbp as its owner, or set {setting}.")
    return there


def data_folder(*, own_key: bool) -> str:
    home = settings.DATA_DIR
    free = shutil.disk_usage(_check_writable(home, "PBP_DATA_DIR")).free // 1024**2
    folder.check_whole(home)
    for name in ("uploads", "static", "backups"):
        _check_writable(home / name, "PBP_DATA_DIR")
    if not own_key and (home / folder.KEY).exists():
        folder.secret_key(home)
    if not free:
        raise Refusal(f"The disk that holds {home} is full.")
    if free < _LITTLE_MB:
        raise Doubt(f"The disk that holds {home} has only {free} MB free.")
    return (
        f"{home} {'can be written in' if home.exists() else 'will be made'}; {free:,} MB is free."
    )


def database() -> str:
    try:
        return _postgresql() if connection.vendor == "postgresql" else _sqlite()
    except Error as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        setting = " Check DATABASE_URL." if environment.text("DATABASE_URL") else ""
        raise Refusal(f"It could not be used: {cause}.{setting}") from error
    finally:
        connection.close()


def _state() -> str:
    started, behind = schema()
    if not started:
        return "is empty, and `pbp serve` will set it up"
    return (
        "is from an older release, and `pbp serve` will upgrade it" if behind else "is up to date"
    )


def _sqlite() -> str:
    file = Path(connection.settings_dict["NAME"]).resolve()
    ours = file.parent == settings.DATA_DIR
    _check_writable(file.parent, "PBP_DATA_DIR" if ours else "DATABASE_URL")
    if not (ours or file.parent.exists()):
        raise Refusal(f"There is no folder {file.parent}. Make it, or correct DATABASE_URL.")
    if not file.exists():
        return f"SQLite. `pbp serve` will make {file}."
    if not os.access(file, os.R_OK | os.W_OK):
        raise Refusal(f"This user cannot write {file}. Run pbp as its owner.")
    # With no journal there, even a reader would make one, and leave it.
    how = "mode=ro" if Path(f"{file}-wal").exists() else "immutable=1"
    connection.settings_dict |= {"NAME": f"{file.as_uri()}?{how}", "OPTIONS": {"timeout": SECONDS}}
    return f"SQLite. {file} {_state()}."


def _postgresql() -> str:
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(
            "SELECT current_database(), current_setting('server_encoding'), "
            "current_setting('transaction_read_only'), "
            "has_schema_privilege(current_schema(), 'CREATE')"
        )
        name, encoding, read_only, may_create = cursor.fetchone()
        try:
            with closing(connection.copy()) as second:
                second.ensure_connection()
        except Error as error:
            raise Refusal(ONE_CONNECTION) from error
    if read_only == "on":
        raise Refusal(f"{name} is read-only. DATABASE_URL must name the primary server.")
    if encoding not in ("UTF8", "SQL_ASCII"):
        raise Refusal(f"{name} is in {encoding}, and cannot hold every letter. Make it in UTF8.")
    if not may_create:
        raise Refusal(f"The user in DATABASE_URL may not make tables. Make it the owner of {name}.")
    return f"PostgreSQL. {name} {_state()}."


def bucket() -> str:
    if not files.in_bucket():
        if environment.text("PBP_S3_URL"):
            raise Doubt("PBP_S3_URL does nothing without PBP_S3_BUCKET.")
        return "None is set, so uploads stay in the data folder."
    try:
        default_storage.listdir("no-such-folder")
        _check_none_stranded()
    except files.Unavailable as fault:
        advice = "Check PBP_S3_BUCKET, PBP_S3_URL and the AWS_ settings."
        raise Refusal(f"{fault.cause} {advice}") from fault
    name = settings.STORAGES["default"]["OPTIONS"]["bucket_name"]
    return f"{name} can be listed. Writing was not tried."


def _check_none_stranded() -> None:
    home = Path(settings.MEDIA_ROOT)
    found = [*home.glob("images/*/*.webp"), *home.glob("pdfs/*/*.pdf")]
    names = sorted(path.relative_to(home).as_posix() for path in found)
    sample = names[:: len(names) // _SAMPLE + 1]
    if not all(map(default_storage.exists, sample)):
        raise Refusal(
            f"It lacks uploads that are in {home} ({len(names):,} there), so pages and backups "
            "lack them too. Copy that folder into the bucket as uploads/ and then remove it, "
            "or unset PBP_S3_BUCKET."
        )


def _offer_sender(smtp: smtplib.SMTP) -> None:
    """Only now does a server say that it wants TLS or a password. No recipient follows."""
    smtp.ehlo_or_helo_if_needed()
    sender = parseaddr(settings.DEFAULT_FROM_EMAIL)[1]
    code, words = smtp.mail(sender)
    with suppress(OSError):  # it may have hung up
        smtp.rset()
    if code != 250:
        raise smtplib.SMTPSenderRefused(code, words, sender)


def _sender_refused(backend: EmailBackend, server: str, error: Exception) -> Exception:
    code, words = reply(error)
    said = f"{server} would not take mail from this site ({code} {words[:300]})."
    if code < 500:
        return Doubt(f"{said} That may pass, so try again.")
    if "tls" in words.lower() and not (backend.use_tls or backend.use_ssl):
        return Refusal(f"{said} Begin EMAIL_URL with smtp+tls://.")
    if code == 530 and not (backend.username and backend.password):
        return Refusal(f"{said} Put a user and password in EMAIL_URL.")
    return Refusal(f"{said} Check PBP_MAIL_FROM and EMAIL_URL.")


def mail_server() -> str:
    if not settings.MAIL:
        return "None is set, so notices stay on the site."
    backend = get_connection(timeout=SECONDS)
    if not isinstance(backend, EmailBackend):
        raise Doubt("EMAIL_URL names no SMTP server, so no mail leaves this machine.")
    server = f"{backend.host}:{backend.port}" if backend.port else backend.host
    try:
        backend.open()
        if backend.connection:
            _offer_sender(backend.connection)
    except smtplib.SMTPSenderRefused as error:
        raise _sender_refused(backend, server, error) from error
    except smtplib.SMTPAuthenticationError as error:
        # Its words are left out, since a server may repeat what it was sent.
        cause = f"refused the user and password in EMAIL_URL (code {error.smtp_code})"
        raise Refusal(f"{server} {cause}.") from error
    except UnicodeError as error:
        raise Refusal("EMAIL_URL's user, password and host must be in ASCII.") from error
    except (ssl.SSLCertVerificationError, ConnectionRefusedError, socket.gaierror) as error:
        raise Refusal(f"{server} could not be used: {_cause(error)}. Check EMAIL_URL.") from error
    except OSError as error:
        raise Refusal(
            f"{server} could not be used: {_cause(error)}. Check EMAIL_URL: "
            "port 587 usually takes smtp+tls://, and port 465 smtp+ssl://."
        ) from error
    finally:
        backend.fail_silently = True
        backend.close()
    how = "encrypted" if backend.use_tls or backend.use_ssl else "not encrypted"
    did = "accepted the password" if backend.username and backend.password else "answered"
    return f"{server} {did} ({how}). Mail will come from {settings.DEFAULT_FROM_EMAIL}."


def _cause(error: Exception) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"its certificate is not trusted ({error.verify_message.rstrip('.')})"
    return str(getattr(error, "strerror", None) or error).rstrip(".")


def _fetch(path: str) -> tuple[int, str, bytes]:
    """The status, Location and first bytes of one of the site's own pages. It follows nothing."""
    site = urlsplit(settings.SITE_URL)
    kind = HTTPSConnection if site.scheme == "https" else HTTPConnection
    with closing(kind(site.netloc.rpartition("@")[2], timeout=SECONDS)) as http:
        http.request("GET", path, headers={"User-Agent": "pbp check"})
        answer = http.getresponse()
        return answer.status, answer.getheader("Location", ""), answer.read(200)


def address() -> str:
    url = settings.SITE_URL
    if not url:
        if settings.MAIL:
            raise Doubt("PBP_URL is not set, so links in mail will work only on this machine.")
        return "PBP_URL is not set, which suits one machine or a home network."
    try:
        status, location, body = _fetch("/healthz")
    except ssl.SSLError as error:
        raise Refusal(f"{url} cannot be opened: {_cause(error)}. Check PBP_URL.") from error
    except socket.gaierror as error:
        raise Doubt(f"The name in PBP_URL, {url}, is not found from this machine.") from error
    except (OSError, HTTPException) as error:
        raise Doubt(f"Nothing answers at {url} ({_cause(error)}). Is the site running?") from error
    if body == b"ok\n":
        return f"The site answers at {url}."
    if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        raise Doubt(f"{url} answers {status}. Is the site running, where the proxy looks for it?")
    if status == HTTPStatus.UNAUTHORIZED:
        raise Doubt(f"{url} asks for a password, so the site behind it was not tried.")
    if status == HTTPStatus.BAD_REQUEST:
        raise Refusal(f"{url} answers 400. Restart the site with this PBP_URL, and pass on Host.")
    if location:
        raise Refusal(f"{url}/healthz redirects to {location}. Set PBP_URL to the final address.")
    raise Refusal(f"Something else answers at {url} ({status}). Check PBP_URL and the proxy.")


def proxy() -> str:
    if not (settings.SITE_URL or settings.PROXIES):
        return "None is believed, since PBP_URL is not set."
    said = f"Believed from {environment.text('PBP_PROXY', 'this machine')}."
    if settings.SECURE_SSL_REDIRECT:
        path = "/pbp-check"  # no page, but unlike /healthz it is sent to HTTPS
        try:
            status, location, _ = _fetch(path)
        except (OSError, HTTPException) as error:
            raise Doubt(f"{said} It was not tried, since PBP_URL does not answer.") from error
        if location.startswith("https://") and location.endswith(path):
            raise Refusal(
                "Pages redirect for ever. The proxy must send X-Forwarded-Proto, and connect from "
                "an address in PBP_PROXY. The site's log says which is wrong."
            )
        if status != HTTPStatus.NOT_FOUND:
            raise Doubt(f"{said} It was not tried, since PBP_URL answers {status}.")
        said += " The site sees that requests came by HTTPS."
    if any(network.prefixlen == 0 for network in environment.proxies()):
        raise Doubt(f"{said} That is anyone, so let nothing but the proxy reach the port.")
    return said
