"""Away dates: when they begin or end, the games that a person is in take account of it."""

from __future__ import annotations

from datetime import datetime

from django.db.models import Q, QuerySet

from pbp.accounts.models import User
from pbp.campaigns.models import Campaign, Seat
from pbp.ledger import Submission
from pbp.turns import actions
from pbp.turns.deadlines import for_each


def _absent(user: User, now: datetime) -> bool:
    return not user.is_active or user.is_away(now)


def note(seats: QuerySet[Seat], now: datetime) -> None:
    playing = (
        seats.select_related("user")
        .filter(
            Q(away=True) | Q(user__away_until__isnull=False) | Q(user__is_active=False),
            status=Seat.Status.ACTIVE,
            campaign__status=Campaign.Status.ACTIVE,
        )
        .exclude(role=Seat.Role.READER)
    )
    for_each(
        [seat for seat in playing if seat.user and seat.away != _absent(seat.user, now)],
        lambda seat: actions.note_absence(Submission(seat.campaign, at=now), seat),
    )


def note_absences(now: datetime) -> None:
    note(Seat.objects.all(), now)
