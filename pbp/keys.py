"""Random keys, used in place of ids, which would show how many things there are."""

import secrets


def short_key() -> str:
    return secrets.token_hex(8)


def long_key() -> str:
    return secrets.token_hex(16)
