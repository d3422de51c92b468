"""Discord's webhooks: their addresses, one request, and what its answer means."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from email.message import Message
from enum import Enum, auto
from http import HTTPStatus
from http.client import HTTPException
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from django.conf import settings
from django.views.decorators.debug import sensitive_variables

from pbp import links
from pbp.channels import http_post
from pbp.channels.leases import LONGEST_PAUSE

SUPPRESS_EMBEDS = 1 << 2
TIMEOUT_SECONDS = 10.0

_PARAMETER = r"(thread_id=\d+|wait=(true|false))"
_ID_AND_TOKEN = re.compile(rf"\d+/[\w-]+/?(\?{_PARAMETER}(&{_PARAMETER})?)?", re.ASCII)
_ANY_VERSION = re.compile(r"/api(/v\d+)?/webhooks/", re.ASCII)

# Discord's JSON error codes.
_GONE = (10015, 50027)  # unknown webhook, invalid webhook token
_INVALID_FORM = 50035
_NO_THREAD = "Discord cannot find that thread. Give the address again with the right thread_id."
_NOT_ALLOWED = "The webhook may not post in its channel. Check the channel’s permissions."
_CHANNEL_TROUBLES = {
    220001: "This webhook is for a forum channel. Start a post there and copy its link. Give the "
    "webhook’s address again, ending in ?thread_id= and the last number of that link.",
    10003: _NO_THREAD,
    50083: "The thread is archived. Open it again in Discord, or give another thread_id.",
    160005: "The thread is locked. Unlock it in Discord, or give another thread_id.",
    50001: _NOT_ALLOWED,
    50013: _NOT_ALLOWED,
}
_MESSAGE_REFUSALS = {
    200000: "the server’s AutoMod blocked it",
    240000: "its filter of harmful links blocked it",
    20009: "it was taken for explicit content",
    40005: "it was too large",
    50006: "it seemed empty",
    _INVALID_FORM: "its text was not valid",
}


class Outcome(Enum):
    SENT = auto()
    TOO_FAST = auto()
    GONE = auto()
    CHANNEL_TROUBLE = auto()  # which the GM can mend
    REFUSED = auto()  # this message, and surely no other
    MAYBE_REFUSED = auto()  # this message, or perhaps any
    FAILED = auto()


@dataclass(frozen=True)
class Answer:
    outcome: Outcome
    why: str = ""  # for the GM, and never in the server's own words
    wait: timedelta = timedelta(0)
    for_every_webhook: bool = False  # the wait is


def _versioned(address: str) -> str:
    """With no version, Discord uses an old one, whose Retry-After is in milliseconds."""
    return _ANY_VERSION.sub("/api/v10/webhooks/", address, count=1)


def allowed(address: str) -> bool:
    given = (prefix.strip().rstrip("/") + "/" for prefix in settings.WEBHOOK_PREFIXES)
    address = _versioned(address)
    return any(
        address.startswith(prefix) and _ID_AND_TOKEN.fullmatch(address.removeprefix(prefix))
        for prefix in map(_versioned, given)
    )


def post(address: str, text: str, pinged: Sequence[str] = ()) -> Answer:
    """Only those user ids can be pinged. It uses no database, so any thread may call it."""
    try:
        return _meaning(*_request(address, text, pinged))
    except (OSError, HTTPException):
        return Answer(Outcome.FAILED, "Discord could not be reached.")


@sensitive_variables()
def _request(address: str, text: str, pinged: Sequence[str]) -> http_post.Response:
    url = urlsplit(_versioned(address))
    thread = [pair for pair in parse_qsl(url.query) if pair[0] == "thread_id"][-1:]
    query = urlencode([("wait", "true"), *thread])  # or a lost message gives no error
    mentions = {"parse": [], **({"users": list(pinged)} if pinged else {})}
    payload = {"content": text, "allowed_mentions": mentions, "flags": SUPPRESS_EMBEDS}
    headers = {
        "Content-Type": "application/json",
        "User-Agent": f"DiscordBot ({links.ascii_site()}, 1)",
    }
    url = url._replace(path=url.path.rstrip("/"), query=query)
    return http_post.post(url, json.dumps(payload).encode(), headers, TIMEOUT_SECONDS)


def _meaning(status: int, headers: Message, body: bytes) -> Answer:
    said = _json_object(body)
    code = said["code"] if type(said.get("code")) is int and 0 < said["code"] < 10**9 else 0
    if status in (HTTPStatus.OK, HTTPStatus.NO_CONTENT):
        spent = headers.get("X-RateLimit-Remaining") == "0"
        return Answer(Outcome.SENT, wait=_wait(spent and headers.get("X-RateLimit-Reset-After")))
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        asked = headers.get("Retry-After"), said.get("retry_after")
        if wait := _wait(*asked, headers.get("X-RateLimit-Reset-After")):
            every = headers.get("X-RateLimit-Global") == "true" or said.get("global") is True
            return Answer(Outcome.TOO_FAST, wait=wait, for_every_webhook=every)
        return Answer(Outcome.FAILED, "Discord asked the site to slow down.")
    if code and HTTPStatus.BAD_REQUEST <= status < HTTPStatus.INTERNAL_SERVER_ERROR:
        if code in _GONE:
            return Answer(Outcome.GONE, "Discord no longer knows this webhook.")
        if code in _CHANNEL_TROUBLES:
            return Answer(Outcome.CHANNEL_TROUBLE, _CHANNEL_TROUBLES[code])
        wrong = said["errors"] if isinstance(said.get("errors"), dict) else {}
        if code == _INVALID_FORM and "thread_id" in wrong:
            return Answer(Outcome.CHANNEL_TROUBLE, _NO_THREAD)
        if code == _INVALID_FORM and "webhook_id" in wrong:
            return Answer(Outcome.CHANNEL_TROUBLE, "The address is mistyped. Copy it again.")
        if code in _MESSAGE_REFUSALS:
            return Answer(Outcome.REFUSED, _MESSAGE_REFUSALS[code])
    if status in (HTTPStatus.BAD_REQUEST, HTTPStatus.REQUEST_ENTITY_TOO_LARGE):
        return Answer(Outcome.MAYBE_REFUSED, f"error {code or status}")
    if status == HTTPStatus.FORBIDDEN and not code:
        why = "Discord’s firewall, or a proxy, is turning this site away (error 403)."
        return Answer(Outcome.FAILED, why)
    return Answer(Outcome.FAILED, f"Discord answered with error {code or status}.")


def _json_object(body: bytes) -> dict[str, Any]:
    """Empty for a proxy's page, or anything else that is not Discord's."""
    try:
        found = json.loads(body)
    except (ValueError, RecursionError):
        return {}
    return found if isinstance(found, dict) else {}


def _wait(*asked: object) -> timedelta:
    """The first of these that is a number of seconds, within reason."""
    for each in asked:
        if re.fullmatch(r"\d+(\.\d+)?", text := str(each).strip(), re.ASCII) and float(text):
            return timedelta(seconds=min(float(text), LONGEST_PAUSE.total_seconds()))
    return timedelta(0)
