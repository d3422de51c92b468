"""What a seat keeps for itself, which no GM sees, even by viewing as it."""

from __future__ import annotations

from django.db.models import Exists, OuterRef, QuerySet

from pbp.access.seats import Viewer
from pbp.access.story import posts
from pbp.campaigns.models import Seat
from pbp.memory.models import SavedPost
from pbp.threads.models import Post


def own_seat(viewer: Viewer) -> Seat | None:
    return None if viewer.borrowed else viewer.seat


def saved_posts(viewer: Viewer) -> QuerySet[SavedPost]:
    """Those whose posts are still in the viewer's sight."""
    if (seat := own_seat(viewer)) is None:
        return SavedPost.objects.none()
    standing = posts(viewer).filter(pk=OuterRef("post"), state=Post.State.LIVE)
    return SavedPost.objects.filter(Exists(standing), seat=seat)
