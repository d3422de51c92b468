"""What a channel is, and how the sweep works through its deliveries."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable
from datetime import datetime
from typing import Any, ClassVar, Protocol, TypeVar

from django.db.models import Min, OuterRef, QuerySet, Subquery

from pbp.channels import errands, leases
from pbp.channels.errands import Errand
from pbp.notices.models import Delivery, Outlet

OutletT = TypeVar("OutletT", bound=Outlet)


class Channel(Protocol[OutletT]):
    """One way to reach people. Each sweep makes a new one, which may remember its answers."""

    name: ClassVar[str]  # stored with each delivery
    most_at_once: ClassVar[int]  # calls, once they are slow
    wake: ClassVar[threading.Event | None] = None  # set it to send before the next turn
    outlets: type[OutletT]
    now: datetime

    def __init__(self, now: datetime) -> None:
        self.now = now

    def gather(self) -> bool:
        """Queue whatever is new. False if the host has not set this channel up."""

    def due(self, waiting: QuerySet[Delivery]) -> Iterable[int]:
        """The outlets whose turn it is, of those that are neither leased nor backing off."""
        return least_failed(self, waiting)

    def prepare(self, outlet: OutletT, waiting: QuerySet[Delivery]) -> Errand[Any] | None:
        """Word a message from what its reader may see now.

        The outlet is leased, until this or its errand releases it. A delivery is deleted only
        when it has been sent or is no longer wanted, as when its notice or post has gone.
        """


def least_failed(channel: Channel[Any], waiting: QuerySet[Delivery]) -> list[int]:
    """So that outlets which always fail cannot crowd out those that work."""
    failures = channel.outlets._default_manager.filter(pk=OuterRef("outlet")).values("failures")
    outlets = waiting.values("outlet").annotate(first=Min("id"), failed=Subquery(failures))
    return [row["outlet"] for row in outlets.order_by("failed", "first")]


def deliveries(channel: Channel[Any] | type[Channel[Any]]) -> QuerySet[Delivery]:
    return Delivery.objects.filter(channel=channel.name)


def queue(new: Iterable[Delivery]) -> None:
    """Two sweeps may gather the same thing, which is then queued once."""
    Delivery.objects.bulk_create(new, ignore_conflicts=True, batch_size=500)


def work_through(channel: Channel[Any]) -> None:
    outlets, began = channel.outlets._default_manager, channel.now

    def find() -> Iterable[int]:
        if not channel.gather():
            return []
        resting = outlets.exclude(leases.due(channel.now)).values("pk")
        return channel.due(deliveries(channel).exclude(outlet__in=resting))

    def find_afresh() -> Iterable[int]:
        channel.now = leases.latest(began)
        return find()

    def prepare(pk: int) -> Errand[Any] | None:
        outlet, waiting = channel.outlets(pk=pk), deliveries(channel).filter(outlet=pk)
        if leases.claim(outlet, channel.now):
            return channel.prepare(outlet, waiting)
        if not outlets.filter(pk=pk).exists():
            waiting.delete()
        return None

    errands.run(
        find_afresh if channel.wake else find,
        prepare,
        most_at_once=channel.most_at_once,
        more=channel.wake,
    )


def sender(channel: type[Channel[Any]]) -> Callable[[datetime], None]:
    """The channel as a job of the sweep."""

    def send(now: datetime) -> None:
        work_through(channel(now))

    send.__name__ = f"send_{channel.name}"
    return send
