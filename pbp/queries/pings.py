"""Who is to be pinged in a campaign's Discord channel, and under which id."""

import re

from allauth.socialaccount.models import SocialAccount
from django.db.models import Exists, OuterRef, QuerySet

from pbp.campaigns.models import Campaign, Seat
from pbp.notices.models import Ping, Webhook

USER_ID = re.compile(r"[1-9][0-9]{16,19}")


def _connected() -> QuerySet[SocialAccount]:
    every: QuerySet[SocialAccount] = SocialAccount.objects.all()
    return every.filter(provider="discord").order_by("pk")


def connected_id(user_id: int) -> str:
    return str(_connected().filter(user=user_id).values_list("uid", flat=True).first() or "")


def in_campaign(campaign: Campaign) -> dict[Seat, str]:
    """Each seat that asked, with its Discord user's id."""
    wishes = Ping.objects.filter(campaign=campaign, user__is_active=True, stopped=False)
    ids = dict(wishes.values_list("user", "typed_id"))
    ids |= dict(_connected().filter(user__in=ids).values_list("user", "uid"))
    seats = campaign.seats.filter(status=Seat.Status.ACTIVE, user__in=ids).order_by("number")
    found = ((seat, ids[seat.user_id or 0]) for seat in seats)
    return {seat: discord_id for seat, discord_id in found if USER_ID.fullmatch(discord_id)}


def stopped_in(campaign: Campaign) -> QuerySet[Seat]:
    stopped = Ping.objects.filter(campaign=campaign, stopped=True).values("user")
    return campaign.seats.filter(status=Seat.Status.ACTIVE, user__in=stopped).order_by("number")


def seats_with_a_channel(user_id: int) -> QuerySet[Seat]:
    """Those of a person's seats that can have a move."""
    connected = Webhook.objects.filter(campaign=OuterRef("campaign"))
    seats = Seat.objects.filter(Exists(connected), user=user_id, status=Seat.Status.ACTIVE)
    seats = seats.exclude(role=Seat.Role.READER).exclude(campaign__status=Campaign.Status.ENDED)
    return seats.select_related("campaign").order_by("campaign__name", "pk")
