"""The cache that holds allauth's limits on signing in, and the mail server's last fault."""

from __future__ import annotations

import time
from collections.abc import Iterable
from typing import Any

from django.core.cache.backends.db import DatabaseCache

_SKEW = 2  # seconds by which two servers' clocks may differ


class Dated(DatabaseCache):
    """Forgets what was stored in the future, by a clock that has since been put back.

    Otherwise a few wrong passwords typed then would shut someone out until that time came again.
    """

    def set(self, key: Any, value: Any, *args: Any, **options: Any) -> None:
        super().set(key, (time.time(), value), *args, **options)

    def add(self, key: Any, value: Any, *args: Any, **options: Any) -> bool:
        return super().add(key, (time.time(), value), *args, **options)

    def get_many(self, keys: Iterable[Any], version: int | None = None) -> dict[Any, Any]:
        found, now = super().get_many(keys, version), time.time()
        return {key: value for key, (at, value) in found.items() if at <= now + _SKEW}
