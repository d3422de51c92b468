"""Who may read private notes: their owner, and nobody else."""

from __future__ import annotations

from django.db.models import QuerySet

from pbp.access.seats import Viewer
from pbp.private_notes.models import PrivateNote


def has_private_notes(viewer: Viewer) -> bool:
    """A GM who is viewing as a player gets neither the player's nor their own."""
    return viewer.seat is not None and not viewer.borrowed


def private_notes(viewer: Viewer) -> QuerySet[PrivateNote]:
    if viewer.seat is None or not has_private_notes(viewer):
        return PrivateNote.objects.none()
    return PrivateNote.objects.filter(user=viewer.seat.user_id or 0, campaign=viewer.campaign)
