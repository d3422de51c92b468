"""Settings that need more than a look-up. A wrong one is refused by name."""

import re
import unicodedata
from contextlib import suppress
from email.errors import HeaderParseError
from email.headerregistry import Address
from email.utils import formataddr
from ipaddress import ip_address, ip_network
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit
from warnings import catch_warnings

import environ
from django.core.exceptions import ImproperlyConfigured

from pbp import addresses, folder

env = environ.Env()
asked_for: set[str] = set()  # so that `pbp check` can tell a misspelt name

_PROXY_WORDS = {"*": ["0.0.0.0/0", "::/0"], "localhost": ["127.0.0.1", "::1"]}
_POSTGRES_OPTIONS = {
    "connect_timeout": 3,
    # These end a connection to a machine that has vanished, even outside a request.
    "keepalives_idle": 30,
    "keepalives_interval": 10,
    "tcp_user_timeout": 60_000,
}


def text(name: str, default: str = "") -> str:
    asked_for.add(name)
    # Not `env.str`, to which a value that starts with $ is the name of another variable.
    return folder.unquoted(env.ENVIRON.get(name, "")) or default


def _items(value: str) -> list[str]:
    return re.findall(r"""[^\s,;"']+""", value)


def _shown(url: str) -> str:
    return repr(re.sub(r"[^/]*@", "", url) if "@" in url else url)


def number(name: str, default: int) -> int:
    value = text(name, str(default))
    if re.fullmatch(r"\d{1,3}(,\d{3})+", value):
        value = value.replace(",", "")
    if not (value.isascii() and value.isdigit() and len(value) < 10 and int(value)):
        raise ImproperlyConfigured(f"{name} must be a whole number above 0; it is {value!r}.")
    return int(value)


def switch(name: str, default: bool) -> bool:
    value = text(name, "on" if default else "off")
    if value.lower() in ("on", "true", "yes", "y", "ok") or re.fullmatch("0*[1-9][0-9]*", value):
        return True
    if value.lower() in ("off", "0", "false", "no", "n"):
        return False
    raise ImproperlyConfigured(f"{name} must be on or off; it is {value!r}.")


def _ascii_host(host: str) -> str:
    """As a browser sends it. Python's own codec is older, and would turn ß into ss."""
    labels = unicodedata.normalize("NFKC", host).lower().split(".")
    return ".".join(
        it if it.isascii() else f"xn--{it.encode('punycode').decode()}" for it in labels
    )


def address() -> SplitResult:
    """PBP_URL as a browser writes it: in lower case and ASCII, and without the usual port."""
    url = text("PBP_URL")
    if not url:
        return urlsplit("")
    with suppress(ValueError):
        found = urlsplit(url.rstrip("/"))
        host, usual = (
            _ascii_host(found.hostname or ""),
            {"http": 80, "https": 443}.get(found.scheme),
        )
        named = re.fullmatch(r"([\w-]{1,63}\.)*[\w-]{1,63}\.?", host) or addresses.parse(host)
        if (
            usual
            and named
            and found.port != 0
            and not (found.path or found.query or found.fragment)
        ):
            user = "".join(found.netloc.rpartition("@")[:2])
            port = "" if found.port in (None, usual) else f":{found.port}"
            return found._replace(netloc=user + (f"[{host}]" if ":" in host else host) + port)
    raise ImproperlyConfigured(
        f"PBP_URL must look like https://games.example.org, with no path; it is {_shown(url)}."
    )


def proxies(default: str = "") -> list[addresses.Network]:
    networks = []
    for item in _items(text("PBP_PROXY", default)):
        try:
            for each in _PROXY_WORDS.get(item.lower(), [item.rstrip("/")]):
                networks.append(ip_network(addresses.parse(each) or each, strict=False))
        except ValueError:
            raise ImproperlyConfigured(
                "PBP_PROXY must be IP addresses or networks with commas between, like "
                f"127.0.0.1, 172.16.0.0/12, or * for any; it has {_shown(item)}."
            ) from None
    return networks


def client_ip_header() -> str:
    value = text("PBP_CLIENT_IP_HEADER")
    name = value.removesuffix(":").replace("_", "-").title().removeprefix("Http-")
    if not re.fullmatch(r"[A-Za-z0-9-]*", name) or name == "Forwarded":
        raise ImproperlyConfigured(
            "PBP_CLIENT_IP_HEADER must name one header that holds addresses alone, like "
            f"X-Forwarded-For or X-Real-IP; it is {value!r}."
        )
    return name


def _web_address(name: str, url: str, example: str) -> str:
    scheme, _, rest = url.partition("://")
    with suppress(ValueError):
        if scheme.lower() in ("http", "https") and " " not in url and urlsplit(url).port != 0:
            return f"{scheme.lower()}://{rest}"
    raise ImproperlyConfigured(f"{name} must look like {example}; it has {_shown(url)}.")


def webhook_prefixes(default: list[str]) -> list[str]:
    name = "PBP_WEBHOOK_PREFIXES"
    value = text(name)
    if name not in env.ENVIRON:
        return default
    urls = [] if value.lower() in ("off", "none") else _items(value)
    return [_web_address(name, url, "https://discord.com/api/webhooks/") for url in urls]


def discord_application() -> tuple[str, str]:
    """Its client ID and secret: both or neither. No value is repeated: they may be swapped."""
    names = "PBP_DISCORD_CLIENT_ID", "PBP_DISCORD_CLIENT_SECRET"
    client, secret = map(text, names)
    if client and not re.fullmatch(r"[0-9]{1,20}", client):
        raise ImproperlyConfigured(
            f"{names[0]} must be the Client ID on the application’s OAuth2 page, all digits."
        )
    if secret and not re.fullmatch(r"[!-~]+", secret):
        raise ImproperlyConfigured(
            f"{names[1]} must be the Client Secret on the application’s OAuth2 page, one word."
        )
    if bool(client) != bool(secret):
        given, missing = names if client else names[::-1]
        raise ImproperlyConfigured(f"{given} needs {missing} as well.")
    return client, secret


def push_services(default: list[str]) -> list[str]:
    """Origins, in lower case and without the usual port."""
    name = "PBP_PUSH_SERVICES"
    value = text(name).lower()
    if name not in env.ENVIRON:
        return default
    found = []
    for item in [] if value in ("off", "none") else _items(value):
        origin = (item if "://" in item else f"https://{item}").rstrip("/")
        if item == "default":
            found += default
        elif re.fullmatch(r"https?://(\*\.)?([a-z0-9-]+\.)*[a-z0-9-]+(:[0-9]{1,5})?", origin):
            found.append(origin.removesuffix(":443" if origin.startswith("https:") else ":80"))
        else:
            raise ImproperlyConfigured(
                f"{name} must be hosts with no path and commas between, like default, "
                f"push.example.org, *.push.example.net; it has {_shown(item)}."
            )
    return found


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
    options = found.get("OPTIONS", {})
    engine = found.get("ENGINE", "").rpartition(".")[2]
    # A password with a bare / or @ in it would be taken, in part, for the database's name.
    stray = (
        engine == "postgresql" and "@" in url.partition("://")[2].partition("/")[2].split("?")[0]
    )
    if engine not in ("sqlite3", "postgresql") or found.get("NAME") in ("", ":memory:") or stray:
        # The value is not repeated, since it may hold a password.
        raise ImproperlyConfigured(
            "DATABASE_URL must look like postgres://user:password@host:5432/name, with any "
            "punctuation in the password percent-encoded. Unset it to use SQLite."
        )
    if engine == "sqlite3":
        found["OPTIONS"] = {
            # FULL: a roll that was shown must survive a power cut, or its seed comes back to life.
            # On macOS, only fullfsync reaches past the drive's cache. Other systems ignore it.
            "init_command": "PRAGMA fullfsync=ON; PRAGMA checkpoint_fullfsync=ON; "
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
        }
        return found
    options.pop("pgbouncer", None)  # some providers add it, and libpq would refuse it
    if not isinstance(options.get("connect_timeout", 0), int):
        raise ImproperlyConfigured("DATABASE_URL must give connect_timeout in whole seconds.")
    return found | {
        "ENGINE": "pbp.postgres",
        "NAME": found["NAME"].rstrip("/"),
        "OPTIONS": _POSTGRES_OPTIONS | options,
    }


def mail() -> dict[str, Any]:
    url = text("EMAIL_URL", "dummymail://")
    try:
        found = dict(env.email_url_config(url))
        if urlsplit(url).scheme.startswith("smtp") and (
            not found["EMAIL_HOST"] or "@" in found["EMAIL_FILE_PATH"]
        ):
            raise ValueError("no host, or a piece of the password in its place")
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
    value, url = text("PBP_S3_BUCKET"), text("PBP_S3_URL").rstrip("/")
    if not value:
        return {"BACKEND": "django.core.files.storage.FileSystemStorage"}
    name = re.sub(r"(?i)^s3://", "", value).rstrip("/")
    if not re.fullmatch(r"[\w.-]{1,255}|arn:\S+", name, re.ASCII):
        raise ImproperlyConfigured(
            "PBP_S3_BUCKET must be a bucket's name alone, like my-games, with the service's "
            f"address in PBP_S3_URL; it is {_shown(value)}."
        )
    for key in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_DEFAULT_REGION"):
        if key in env.ENVIRON:
            env.ENVIRON[key] = text(key)  # boto3 reads these for itself
    return {
        "BACKEND": "pbp.bucket.Bucket",
        "OPTIONS": {
            "bucket_name": name,
            "endpoint_url": _web_address("PBP_S3_URL", url, "https://s3.example.org")
            if url
            else None,
            "location": "uploads",
        },
    }
