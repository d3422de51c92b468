"""Clearing a seat's notices of the posts that it has read, so that they are not mailed."""

from __future__ import annotations

from collections.abc import Collection

from django.utils import timezone

from pbp.access import Viewer
from pbp.notices.models import Notice
from pbp.queries.notices import still_to_be_seen


def mark(viewer: Viewer, post_ids: Collection[int]) -> None:
    """For reading that no bookmark records: past unread posts, or again after an edit."""
    seat = viewer.seat
    if seat is None or viewer.borrowed or not post_ids:
        return
    found = dict(still_to_be_seen(seat, sorted(set(post_ids))))
    if not found:
        return
    Notice.objects.filter(seat=seat, post__in=found).update(seen=True, to_mail=False)
    # The sweep gives no second notice of a post, so one that is already seen stands in for it.
    Notice.objects.bulk_create(
        Notice(seat=seat, kind=Notice.Kind.POST, post_id=pk, created=timezone.now(), seen=True)
        for pk, noticed in found.items()
        if not noticed
    )
