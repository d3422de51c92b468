"""Letting open tests go on, or wait again, when a player's away dates begin or end."""

from __future__ import annotations

from collections import defaultdict
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

from django.db.models import Q, QuerySet

from games.refusal import Refusal
from pbp import ledger
from pbp.actions.play import record
from pbp.campaigns.models import Campaign, Seat
from pbp.campaigns.verbs import Verb
from pbp.jobs import for_each
from pbp.ledger import Act, Submission
from pbp.naming import naming
from pbp.queries.cast import Cast


def _away_today(seats: QuerySet[Seat], now: datetime) -> Q:
    """As `User.is_away`, in SQL. A time zone matters only within a day of the dates' ends."""
    before, after = now.date() - timedelta(days=1), now.date() + timedelta(days=1)
    near = Q(user__away_from__range=(before, after)) | Q(user__away_until__range=(before, after))
    zones: dict[date, list[str]] = defaultdict(list)
    for zone in seats.filter(near).values_list("user__time_zone", flat=True).distinct():
        zones[now.astimezone(ZoneInfo(zone)).date()].append(zone)
    away = Q(user__away_from__lte=before, user__away_until__gte=after)
    for day, names in zones.items():
        away |= Q(user__time_zone__in=names, user__away_from__lte=day, user__away_until__gte=day)
    return away


def note(seats: QuerySet[Seat], now: datetime) -> None:
    playing = seats.filter(
        user__isnull=False, status=Seat.Status.ACTIVE, campaign__status=Campaign.Status.ACTIVE
    ).exclude(role=Seat.Role.READER)
    absent = Q(user__is_active=False) | _away_today(playing, now.astimezone(UTC))
    muted = Q(muted=True, role=Seat.Role.PLAYER)  # whom the game still takes to be away
    changed = playing.filter((Q(away=False) & absent) | (Q(away=True) & ~absent & ~muted))
    for_each(
        changed.select_related("campaign"),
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
