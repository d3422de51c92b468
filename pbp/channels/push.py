"""Pushing each person's moves, secrets and mentions to their devices."""

import time
from collections import defaultdict
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet

from pbp.channels import errands, leases, protocol, push_api, push_messages
from pbp.channels.errands import Errand
from pbp.channels.protocol import Channel
from pbp.channels.push_api import Answer, Outcome
from pbp.notices.models import Delivery, Notice
from pbp.push import devices, subscriptions
from pbp.push.models import CampaignChoice, Device, QuietHours
from pbp.queries import lock_screen
from pbp.queries.lock_screen import Alert, Reason
from pbp.queries.notices import given_to, read_by_bookmark

GAP = timedelta(seconds=25)  # between a device's pushes, so that a burst arrives as one or two
LONGEST_BACK_OFF = timedelta(minutes=15)
LONGEST_HELD = 15  # minutes between looks at quiet hours, since their owner's zone may change
MOST_A_PUSH = 200
MOST_GATHERED = 500
MOST_STUCK = 8  # calls to one slow service, so that there is room for the others'


class Push(Channel[Device]):
    name, outlets, most_at_once = "push", Device, 5 * MOST_STUCK

    def __init__(self, now: datetime) -> None:
        self.now = now
        self.calls: dict[str, list[float]] = defaultdict(list)  # when each began, by service

    def gather(self) -> bool:
        new = Notice.objects.filter(to_push=True)
        # The first look takes no lock, and is all that an idle sweep does.
        while new.exists() and self._fan_out(new):
            pass
        return bool(settings.PUSH_SERVICES)

    @transaction.atomic
    def _fan_out(self, new: QuerySet[Notice]) -> bool:
        """Whether there may be more."""
        locked = new.select_for_update(skip_locked=True).order_by("id")
        ids = list(locked.values_list("pk", flat=True)[:MOST_GATHERED])
        taken = Notice.objects.filter(pk__in=ids)
        taken.update(to_push=False)
        wanted = taken.filter(~Q(post=None, wait=None), seen=False).order_by("id")
        if settings.PUSH_SERVICES:
            theirs = defaultdict(list)
            live = Device.objects.filter(user__in=wanted.values("seat__user")).exclude(endpoint="")
            for user_id, pk in live.values_list("user", "pk"):
                theirs[user_id].append(pk)
            protocol.queue(
                Delivery(channel=self.name, outlet=device, notice_id=pk)
                for pk, user_id in wanted.values_list("pk", "seat__user")
                for device in theirs[user_id]
            )
        return len(ids) == MOST_GATHERED

    def due(self, waiting: QuerySet[Delivery]) -> list[int]:
        unrenewed = Device.objects.filter(endpoint="").values("pk")
        return protocol.least_failed(self, waiting.exclude(outlet__in=unrenewed))

    def prepare(self, outlet: Device, waiting: QuerySet[Delivery]) -> Errand[Answer] | None:
        now = leases.latest(self.now)
        if not devices.is_signed_in(outlet):
            devices.of_session(outlet.session_key).delete()
            waiting.delete()
            return None
        calls = self.calls[subscriptions.service_of(outlet.endpoint)]
        if (until := _held_until(outlet, now)) or _are_stuck(calls) or not outlet.endpoint:
            leases.pause(outlet, until or self.now)
            return None
        taken = dict(waiting.order_by("id").values_list("pk", "notice")[:MOST_A_PUSH])
        sent = waiting.filter(pk__in=taken)
        alerts = _wanted(outlet.user_id, list(taken.values()), now)
        if not alerts:
            sent.delete()
            leases.pause(outlet, self.now)
            return None
        message = push_messages.of_alerts(outlet, alerts, now)
        call = push_api.call_for(devices.subscription_of(outlet), message)
        calls.append(began := time.monotonic())

        def record(answer: Answer) -> None:
            calls.remove(began)
            if answer.outcome in (Outcome.SENT, Outcome.REFUSED):
                sent.delete()
                buzzed = outlet.buzzed if message.silent else now
                leases.release(outlet, now + GAP, buzzed=buzzed)
            elif answer.wait:
                leases.pause(outlet, leases.latest(now) + answer.wait)
            else:
                leases.back_off(outlet, now, LONGEST_BACK_OFF)
            _note(outlet, answer)

        return Errand(call, record)


def _are_stuck(calls: list[float]) -> bool:
    return len(calls) >= MOST_STUCK and time.monotonic() - calls[0] >= errands.SLOW_SECONDS


def _held_until(device: Device, now: datetime) -> datetime | None:
    """Minute by minute, so that no change of the clocks needs working out."""
    quiet = QuietHours.objects.filter(user=device.user_id).select_related("user").first()
    if quiet is None or not quiet.cover(now):
        return None
    start = now.replace(second=0, microsecond=0)
    minutes = [start + timedelta(minutes=n + 1) for n in range(LONGEST_HELD)]
    return next((minute for minute in minutes if not quiet.cover(minute)), minutes[-1])


def _wanted(user_id: int, notice_ids: list[int], now: datetime) -> list[Alert]:
    choices = CampaignChoice.objects.filter(seat__user=user_id)
    off, every_post = (
        set(choices.filter(level=level).values_list("seat__campaign", flat=True))
        for level in (CampaignChoice.Level.NONE, CampaignChoice.Level.ALL)
    )
    # The job that marks these as seen runs apart from this one, and may be behind it.
    unread = given_to(user_id).filter(pk__in=notice_ids, seen=False).exclude(read_by_bookmark())
    notices = list(unread.exclude(seat__campaign__in=off).order_by("id"))
    return [
        alert
        for alert in lock_screen.alerts(user_id, notices, now)
        if alert.reason is not Reason.POST or alert.viewer.campaign.pk in every_post
    ]


def _note(device: Device, answer: Answer) -> None:
    """Unless the browser has renewed its subscription meanwhile."""
    ended = {"endpoint": "", "p256dh": "", "auth": ""} if answer.outcome is Outcome.GONE else {}
    leases.row(device).filter(endpoint=device.endpoint).update(trouble=answer.why, **ended)


def send_test(device: Device) -> Answer:
    """At once, whatever the hour."""
    message = push_messages.for_a_test(device)
    answer = push_api.call_for(devices.subscription_of(device), message)()
    _note(device, answer)
    return answer
