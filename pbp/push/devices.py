"""Adding, renewing and ending devices. Each lasts only as long as the session that added it."""

from __future__ import annotations

import re
from typing import Any

from django.contrib.auth import HASH_SESSION_KEY, SESSION_KEY
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from games.refusal import Refusal
from pbp.accounts.backends import SessionStore
from pbp.accounts.models import User
from pbp.push.models import Device
from pbp.push.subscriptions import Subscription

MOST_DEVICES = 20
# By what is in a User-Agent. The first that fits is taken, since each also claims the later ones.
_BROWSERS = {
    "Edge": "Edg",
    "Opera": "OPR/",
    "Samsung Internet": "SamsungBrowser",
    "Firefox": "Firefox|FxiOS",
    "Chrome": "Chrome|CriOS",
    "Safari": "AppleWebKit",
}
_SYSTEMS = {
    "iPhone": "iPhone",
    "iPad": "iPad",
    "Android": "Android",
    "Windows": "Windows",
    "a Chromebook": "CrOS",
    "a Mac or iPad": "Macintosh",
    "Linux": "Linux",
}


def name_for(user_agent: str) -> str:
    browser, system = (
        next((name for name, sign in signs.items() if re.search(sign, user_agent)), "")
        for signs in (_BROWSERS, _SYSTEMS)
    )
    return f"{browser or 'A browser'} on {system}" if system else browser or "A browser"


def of_session(session_key: str | None) -> QuerySet[Device]:
    return Device.objects.filter(session_key=session_key or "")


def subscription_of(device: Device) -> Subscription:
    return Subscription(device.endpoint, device.p256dh, device.auth)


def is_signed_in(device: Device) -> bool:
    """As its next request would be judged. A new password or a suspension deletes no session."""
    session, user = SessionStore(device.session_key), device.user
    return (
        user.is_active
        and session.get(SESSION_KEY) == str(user.pk)
        and constant_time_compare(session.get(HASH_SESSION_KEY, ""), user.get_session_auth_hash())
    )


def still_signed_in(user_id: int) -> list[Device]:
    """A person's devices, oldest first. The rest are deleted."""
    devices = Device.objects.filter(user=user_id).select_related("user").order_by("pk")
    ended = [device.pk for device in devices if not is_signed_in(device)]
    if ended:
        Device.objects.filter(pk__in=ended).delete()
    return [device for device in devices if device.pk not in ended]


def _afresh(subscription: Subscription) -> dict[str, Any]:
    return vars(subscription) | {"trouble": "", "failures": 0, "not_before": timezone.now()}


def add(user_id: int, session_key: str, subscription: Subscription, user_agent: str) -> None:
    subscription.check()
    with transaction.atomic():
        User.objects.select_for_update(no_key=True).get(pk=user_id)
        # An endpoint is one browser's, so whoever had it before has left that browser.
        same = Device.objects.filter(endpoint=subscription.endpoint)
        same.exclude(session_key=session_key).delete()
        others = [each for each in still_signed_in(user_id) if each.session_key != session_key]
        if len(others) >= MOST_DEVICES:
            raise Refusal(f"You can have {MOST_DEVICES} devices. Remove one first.")
        values = _afresh(subscription) | {"name": name_for(user_agent)}
        Device.objects.update_or_create(user_id=user_id, session_key=session_key, defaults=values)


def renew(session_key: str | None, subscription: Subscription) -> None:
    """Nobody asked for this, so it does not bring back a device that was removed."""
    subscription.check()
    of_session(session_key).update(**_afresh(subscription))


def end_on_signing_out(request: HttpRequest, **_: object) -> None:
    of_session(request.session.session_key).delete()


def follow_session(old: str | None, new: str, **_: object) -> None:
    of_session(old).update(session_key=new)
