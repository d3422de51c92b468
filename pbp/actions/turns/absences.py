"""Letting open tests go on, or wait again, when a player's away dates begin or end."""

from __future__ import annotations

from datetime import datetime

from django.db.models import Q, QuerySet

from games.refusal import Refusal
from pbp import ledger
from pbp.accounts.models import User
from pbp.actions.play import record
from pbp.campaigns.models import Campaign, Seat
from pbp.campaigns.verbs import Verb
from pbp.jobs import for_each
from pbp.ledger import Act, Submission
from pbp.naming import naming
from pbp.queries.cast import Cast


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
        lambda seat: note_absence(Submission(seat.campaign, at=now), seat),
    )


def note_absences(now: datetime) -> None:
    note(Seat.objects.all(), now)


@ledger.records(Verb.NOTE_ABSENCE)
def note_absence(act: Act, seat: Seat) -> None:
    away = Cast(act.campaign, act.now).is_away(seat)
    if away == seat.away or act.campaign.status != Campaign.Status.ACTIVE:
        raise Refusal("Nothing has changed.")
    Seat.objects.filter(pk=seat.pk).update(away=away)
    record.refresh(act)
    act.noticed_by()
    act.done(naming("{} is {}", seat, "away" if away else "back"))
