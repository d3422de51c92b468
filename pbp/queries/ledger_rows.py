"""The rows that the ledger reads as each action starts."""

from __future__ import annotations

from django.db.models import QuerySet

from pbp.campaigns.models import Campaign, Event, Seat
from pbp.prepared import prepared


@prepared
def locked_campaign(campaign: Campaign) -> QuerySet[Campaign]:
    return Campaign.objects.select_for_update(no_key=True).filter(pk=campaign.pk)


@prepared
def seat_now(campaign: Campaign, seat: Seat) -> QuerySet[Seat]:
    return Seat.objects.filter(pk=seat.pk, campaign=campaign)


@prepared
def earlier_events(campaign: Campaign, once: str) -> QuerySet[Event]:
    return Event.objects.filter(campaign=campaign, once=once)


@prepared
def _events_between(campaign: Campaign, low: str, high: str) -> QuerySet[Event]:
    return Event.objects.filter(campaign=campaign, once__gte=low, once__lte=high).order_by("id")


def events_of_draft(campaign: Campaign, draft: str) -> list[Event]:
    """Those whose `once` starts with these 32 hex digits. A range uses the index; LIKE may not."""
    return _events_between(campaign, draft + "0" * 32, draft + "f" * 32)
