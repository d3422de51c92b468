"""Taking the visitor's address and scheme from a reverse proxy that the host believes."""

import logging
import time
from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase

from pbp import addresses

Handler = Callable[[HttpRequest], HttpResponseBase]

_NOBODY = "0.0.0.0"  # a Unix socket has no address, and allauth refuses a visitor without one
_CLUE_SECONDS = 3600  # anyone can cause a clue, so each kind is logged at most this often

logger = logging.getLogger(__name__)


class Forwarded:
    def __init__(self, get_response: Handler) -> None:
        self._get_response = get_response
        self._quiet_until: dict[str, float] = {}

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        meta, header = request.META, settings.CLIENT_IP_HEADER or "X-Forwarded-For"
        peer = addresses.parse(meta.get("REMOTE_ADDR") or "")
        listed = meta.get(f"HTTP_{header.upper().replace('-', '_')}", "")
        # The proxy adds the last address. Those before it are whatever the visitor sent.
        named = addresses.parse(listed.rpartition(",")[2]) if listed else None
        scheme = meta.get("HTTP_X_FORWARDED_PROTO", "").partition(",")[0].strip(' "').lower()
        believed = any(peer is None or peer in network for network in settings.PROXIES)

        meta["REMOTE_ADDR"] = str((named if believed else None) or peer or _NOBODY)
        if believed and scheme in ("http", "https"):
            meta["wsgi.url_scheme"] = scheme

        if not settings.SITE_URL or request.path == "/healthz":
            return self._get_response(request)
        # Another WSGI server may have read the headers already, and made the visitor the peer.
        read = named is not None and named == peer and (scheme != "https" or request.is_secure())
        if not believed and (listed or scheme) and not read:
            self._clue(
                "A request from %s had a proxy's headers, which were not believed. "
                "If that is your proxy, add its address or network to PBP_PROXY.",
                peer or "a Unix socket",
            )
        elif settings.SECURE_SSL_REDIRECT and not request.is_secure():
            self._clue(
                "A request from %s had no “X-Forwarded-Proto: https”, and was sent to HTTPS. "
                "If pages redirect for ever, make your proxy send that header.",
                peer or "a Unix socket",
            )
        elif believed and named is None and (listed or scheme):
            self._clue(
                "The proxy's %s did not end with the visitor's address. "
                "Until it does, all visitors share one limit on failed sign-ins.",
                header,
            )
        return self._get_response(request)

    def _clue(self, message: str, detail: object) -> None:
        if time.monotonic() >= self._quiet_until.get(message, 0):
            self._quiet_until[message] = time.monotonic() + _CLUE_SECONDS
            logger.warning(message, detail)
