"""A push service (RFC 8030): one request, and what its answer means."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, timedelta
from email.utils import parsedate_to_datetime
from enum import Enum, auto
from http import HTTPStatus
from http.client import HTTPException
from urllib.parse import urlsplit

from django.utils import timezone
from django.views.decorators.debug import sensitive_variables

from pbp import links
from pbp.channels import http_post
from pbp.channels.leases import LONGEST_PAUSE
from pbp.push import signing, subscriptions
from pbp.push.subscriptions import Subscription

TIMEOUT_SECONDS = 10.0
DECLARATIVE = 8030  # tells Safari that it can show the message without our worker


@dataclass(frozen=True)
class Message:
    title: str
    body: str
    path: str  # that a tap opens
    tag: str  # it takes the place of one that is showing with the same tag
    badge: int
    silent: bool = False
    urgent: bool = True  # worth waking a phone that is saving power
    life: timedelta = timedelta(days=2)  # how long the service keeps it for a device that is off

    def as_json(self) -> bytes:
        notification = {
            "title": self.title,
            "body": self.body,
            "navigate": links.ascii_site() + self.path,
            "tag": self.tag,
            "silent": self.silent,
            "app_badge": self.badge,
        }
        # Safari has looked for the badge in each of these two places.
        whole = {"web_push": DECLARATIVE, "notification": notification, "app_badge": self.badge}
        return json.dumps(whole, ensure_ascii=False).encode()


class Outcome(Enum):
    SENT = auto()
    GONE = auto()  # the subscription
    REFUSED = auto()  # this message, for good
    TOO_FAST = auto()
    FAILED = auto()
    NO_ANSWER = auto()


@dataclass(frozen=True)
class Answer:
    outcome: Outcome
    why: str = ""  # for the device's owner, and never in the service's own words
    wait: timedelta = timedelta(0)


@sensitive_variables()
def call_for(subscription: Subscription, message: Message) -> Callable[[], Answer]:
    """The call uses no database, so any thread may make it."""
    if not subscriptions.allowed(subscription.endpoint):
        return lambda: Answer(Outcome.REFUSED, "Its push service is not one that the host allows.")
    headers = {
        "Authorization": signing.authorization(subscriptions.service_of(subscription.endpoint)),
        "Content-Encoding": "aes128gcm",
        "Content-Type": "application/octet-stream",
        "TTL": str(max(1, int(message.life.total_seconds()))),
        "Urgency": "high" if message.urgent else "normal",
    }
    url, body = urlsplit(subscription.endpoint), subscription.encrypt(message.as_json())

    def call() -> Answer:
        try:
            return _meaning(http_post.post(url, body, headers, TIMEOUT_SECONDS))
        except TimeoutError:
            return Answer(Outcome.NO_ANSWER, "Its push service did not answer in time.")
        except (OSError, HTTPException, UnicodeError):  # the last, for a host name that cannot be
            return Answer(Outcome.FAILED, "Its push service could not be reached.")

    return call


def _meaning(response: http_post.Response) -> Answer:
    status = response.status
    if HTTPStatus.OK <= status < HTTPStatus.MULTIPLE_CHOICES:
        return Answer(Outcome.SENT)
    if status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
        return Answer(Outcome.GONE, "Its subscription has ended. Open the site on it to renew it.")
    if status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
        return Answer(Outcome.REFUSED, "Its push service refused a message as too large.")
    wait = _wait(response.headers.get("Retry-After", "").strip())
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        return Answer(Outcome.TOO_FAST, "Its push service asked this site to slow down.", wait)
    if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        why = f"Its push service turned this site away (error {status})."
        return Answer(Outcome.FAILED, f"{why} The host should check the server’s clock.")
    return Answer(Outcome.FAILED, f"Its push service answered with error {status}.", wait)


def _wait(asked: str) -> timedelta:
    """From seconds or a date, within reason."""
    seconds = 0.0
    with suppress(ValueError, OverflowError):
        if asked.isdigit():
            seconds = float(asked)
        else:
            seconds = (
                parsedate_to_datetime(asked).astimezone(UTC) - timezone.now()
            ).total_seconds()
    return timedelta(seconds=min(max(seconds, 0), LONGEST_PAUSE.total_seconds()))
