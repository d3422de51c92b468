"""Random names for things whose count must not show."""

import secrets


def short_key() -> str:
    return secrets.token_hex(8)


def long_key() -> str:
    return secrets.token_hex(16)
