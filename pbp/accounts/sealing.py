"""Encrypting an authenticator's secrets under the site's key, which a backup carries."""

from base64 import urlsafe_b64encode

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac


class KeyChanged(Exception):
    """It was sealed under another PBP_SECRET_KEY."""


def _cipher() -> Fernet:
    key = salted_hmac("authenticator secrets", "", algorithm="sha256").digest()
    return Fernet(urlsafe_b64encode(key))


def seal(secret: str) -> str:
    return _cipher().encrypt(secret.encode()).decode()


def unseal(sealed: str) -> str:
    try:
        return _cipher().decrypt(sealed).decode()
    except InvalidToken:
        raise KeyChanged from None


def opens(sealed: str) -> bool:
    try:
        unseal(sealed)
    except KeyChanged:
        return False
    return True
