from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from pbp.actions.seats import membership
from pbp.campaigns.models import Campaign, Event, Seat
from pbp.ledger import Submission
from pbp.web.admin.read_only import ReadOnly, Task, links_to


@admin.register(Campaign)
class CampaignAdmin(ReadOnly):
    list_display = ["name", "slug", "its_game", "status", "public", "created"]
    list_filter = ["status", "public", "recruiting"]
    search_fields = ["name", "slug"]
    details = ["recruiting", "pace", "session", "pitch", "members"]

    @admin.display(description="game", ordering="game")
    def its_game(self, campaign: Campaign) -> str:
        advice = f": missing. Install {campaign.to_install}" if campaign.game_missing else ""
        return campaign.game + advice

    def members(self, campaign: Campaign) -> str:
        seated = campaign.seats.filter(status=Seat.Status.ACTIVE).order_by("number")[:50]
        rows = ((seat, seat.name, seat.get_role_display()) for seat in seated)
        return links_to(rows, in_lines=True) if seated else ""


def _appoint(request: HttpRequest, seat: Seat) -> str:
    return membership.appoint_gm(Submission(seat.campaign), seat).summary


@admin.register(Seat)
class SeatAdmin(ReadOnly):
    list_display = ["name", "campaign", "role", "status", "muted"]
    list_filter = ["role", "status"]
    list_select_related = ["campaign"]
    search_fields = ["name", "campaign__slug"]
    search_help_text = "A member’s name, or a campaign’s slug."
    details = ["user", "roller"]
    tasks = [
        Task(
            "appoint",
            "Make them the GM",
            "This campaign’s GM is suspended, and becomes a reader. The new GM sees every secret "
            "that a GM does, and the table is told.",
            _appoint,
            lambda seat: membership.can_be_gm(seat) and membership.suspended_gm(seat.campaign),
        )
    ]


@admin.register(Event)
class EventAdmin(ReadOnly):
    """Without summaries, which may tell what only a GM should know."""

    list_display = ["verb", "campaign", "seat", "at"]
    list_filter = ["by_gm"]
    list_select_related = ["campaign", "seat"]
    search_fields = ["campaign__slug__exact"]
    search_help_text = "A campaign’s whole slug."

    def get_object(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Event | None:
        event: Event | None = super().get_object(request, *args, **kwargs)
        if event:
            event.summary = ""  # or it would be the page's title
        return event
