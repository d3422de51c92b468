"""The link that makes a new site's first admin."""

from django.core import signing

from pbp import links
from pbp.accounts.models import User

_signer = signing.TimestampSigner(salt="first-admin", sep=".")
VALID_SECONDS = 7 * 24 * 3600


def _needed() -> bool:
    return not User.objects.filter(is_superuser=True).exists()


def link() -> str | None:
    return links.to("first-admin", _signer.sign("admin")) if _needed() else None


def opens(token: str) -> bool:
    try:
        _signer.unsign(token, max_age=VALID_SECONDS)
    except signing.BadSignature:
        return False
    return _needed()
