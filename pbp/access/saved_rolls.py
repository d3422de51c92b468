"""Who may see a seat's saved rolls: that seat, and no GM, even by viewing as it."""

from __future__ import annotations

from django.db.models import QuerySet
from django.db.models.functions import Lower

from pbp.access.memory import own_seat
from pbp.access.seats import Viewer, seats_of
from pbp.rolls.models import SavedRoll


def saved_rolls(viewer: Viewer) -> QuerySet[SavedRoll]:
    if (seat := own_seat(viewer)) is None:
        return SavedRoll.objects.none()
    return SavedRoll.objects.filter(seat=seat).order_by(Lower("name"), "pk")


def saved_elsewhere(viewer: Viewer) -> QuerySet[SavedRoll]:
    """Those of the same account, at the other tables where it has a seat."""
    seat = own_seat(viewer)
    if seat is None or seat.user_id is None:
        return SavedRoll.objects.none()
    others = SavedRoll.objects.filter(seat__in=seats_of(seat.user_id).exclude(pk=seat.pk))
    return others.select_related("seat__campaign").order_by("seat", Lower("name"), "pk")
