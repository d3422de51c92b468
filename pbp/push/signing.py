"""The site's key, and the tokens by which a push service knows the site (VAPID, RFC 8292)."""

from functools import lru_cache
from urllib.parse import urlsplit

from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.utils import timezone
from django.views.decorators.debug import sensitive_variables
from py_vapid import Vapid
from py_vapid.utils import b64urlencode

from pbp import links
from pbp.push.models import SigningKey

HOUR = 3600
HOURS_VALID = 12


def _new_pem() -> str:
    vapid = Vapid()
    vapid.generate_keys()
    return str(vapid.private_pem().decode())


def _private_pem() -> str:
    key = SigningKey.objects.filter(pk=1).first()
    if key is None:
        key, _ = SigningKey.objects.get_or_create(pk=1, defaults={"private_pem": _new_pem()})
    return key.private_pem


def public_key() -> str:
    """As a browser's `subscribe` takes it."""
    key = Vapid.from_pem(_private_pem().encode()).public_key
    return str(b64urlencode(key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)))


def _contact() -> str:
    """Apple refuses a port, and localhost."""
    site = urlsplit(links.ascii_site())
    host = (site.hostname or "").rstrip(".")
    public = site.scheme == "https" and "." in host and not host.endswith(".localhost")
    return f"https://{host}" if public else "mailto:pbp@example.org"


@lru_cache(maxsize=64)
@sensitive_variables()
def _signed(pem: str, service: str, contact: str, hour: int) -> str:
    claims = {"aud": service, "sub": contact, "exp": (hour + HOURS_VALID) * HOUR}
    return str(Vapid.from_pem(pem.encode()).sign(claims)["Authorization"])


def authorization(service: str) -> str:
    """The header for a service's origin. Apple asks that it change no more than hourly."""
    return _signed(_private_pem(), service, _contact(), int(timezone.now().timestamp()) // HOUR)
