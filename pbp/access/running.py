"""What a GM sees in running a campaign: its log and its queue."""

from __future__ import annotations

from django.db.models import QuerySet

from pbp.access.game import characters
from pbp.access.seats import Viewer
from pbp.campaigns.models import Campaign, Event
from pbp.characters.models import Character
from pbp.moderation.models import JoinRequest, Report


def events(viewer: Viewer) -> QuerySet[Event]:
    everything = Event.objects.filter(campaign=viewer.campaign)
    return everything if viewer.gm else everything.none()


def logged_events(viewer: Viewer) -> QuerySet[Event]:
    return events(viewer).exclude(summary="")


def reports(viewer: Viewer, *, closed_too: bool = False) -> QuerySet[Report]:
    """Never one for the host, nor one about what this GM wrote before they were one."""
    found = Report.objects.filter(campaign=viewer.campaign, for_host=False)
    found = found.exclude(post__seat=viewer.seat).exclude(writer=viewer.seat)
    found = found if viewer.gm else found.none()
    return found if closed_too else found.filter(open=True)


def join_requests(viewer: Viewer) -> QuerySet[JoinRequest]:
    found = JoinRequest.objects.filter(campaign=viewer.campaign, declined=False)
    return found if viewer.gm else found.none()


def pending_characters(viewer: Viewer) -> QuerySet[Character]:
    return characters(viewer).filter(status=Character.Status.PENDING)


def recruiting() -> QuerySet[Campaign]:
    """Anyone may see the name, picture, game, pitch and pace of these, even of a private one."""
    return Campaign.objects.filter(recruiting=True, status=Campaign.Status.ACTIVE)
