"""The one push that tells a device of all that is new for it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from django.utils import dateformat, timezone

from pbp import links
from pbp.channels.push_api import Message
from pbp.push.models import Device
from pbp.queries import agenda, passages
from pbp.queries.lock_screen import Alert, Reason

HUSH = timedelta(minutes=5)  # after a buzz, in which plain posts arrive silently
MOST_OTHERS = 2  # that are named under the first
LONGEST_LINE = 160  # so that the whole fits in a push, at four bytes a character


def badge(user_id: int) -> int:
    """The number under Waiting on you, in My games."""
    return len(agenda.games_of(user_id, counted=False)[1])


def of_alerts(device: Device, alerts: Sequence[Alert], now: datetime) -> Message:
    first, campaign = alerts[0], alerts[0].viewer.campaign
    lines = [first.headline, first.detail()]
    if first.deadline:
        with timezone.override(device.user.time_zone):
            lines.append(f"Due {dateformat.format(timezone.localtime(first.deadline), 'D H:i')}")
    plain = first.reason is Reason.POST
    message = Message(
        title=passages.cut(campaign.name, 80),
        body="\n".join(passages.cut(it, LONGEST_LINE) for it in lines + _others(alerts) if it),
        path=first.url,
        # A post must not take the place of a move, nor a move that of a secret.
        tag=f"{campaign.slug}/{'move' if first.wait else first.reason.name.lower()}",
        badge=badge(device.user_id),
        silent=plain and device.buzzed is not None and abs(now - device.buzzed) < HUSH,
        urgent=not plain,
    )
    if first.deadline and len(alerts) == 1:
        return replace(message, life=min(message.life, first.deadline - now))
    return message


def _others(alerts: Sequence[Alert]) -> list[str]:
    first, *rest = alerts
    rest = [alert for alert in rest if alert.wait is None or alert.wait != first.wait]

    def line(alert: Alert) -> str:
        campaign = alert.viewer.campaign
        elsewhere = campaign != first.viewer.campaign
        return f"{campaign.name}: {alert.headline}" if elsewhere else alert.headline

    personal = (line(alert) for alert in rest if alert.reason is not Reason.POST)
    named = [each for each in dict.fromkeys(personal) if each != first.headline][:MOST_OTHERS]
    more = len(rest) - len(named)
    return [*named, f"And {more} more"] if more else named


def for_a_test(device: Device) -> Message:
    words = "pbp", "This is a test. Notifications reach this device."
    life = timedelta(minutes=10)
    return Message(*words, links.to("push"), "test", badge(device.user_id), life=life)
