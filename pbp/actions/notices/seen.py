"""Clearing a seat's notices of the posts that it has read, so that they are not mailed."""

from __future__ import annotations

from collections.abc import Collection

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from pbp.access import Viewer
from pbp.notices.models import Fresh, Notice
from pbp.threads.models import Post


def mark(viewer: Viewer, post_ids: Collection[int]) -> None:
    """For reading that no bookmark records: past unread posts, or again after an edit."""
    seat = viewer.seat
    if seat is None or viewer.borrowed or not post_ids:
        return
    given = Notice.objects.filter(seat=seat, post=OuterRef("pk"))
    to_come = Exists(Fresh.objects.filter(post=OuterRef("pk"))) & ~Exists(given) & ~Q(seat=seat)
    posts = Post.objects.filter(Exists(given.filter(seen=False)) | to_come, pk__in=post_ids)
    found = dict(posts.annotate(given=Exists(given)).values_list("pk", "given"))
    if not found:
        return
    Notice.objects.filter(seat=seat, post__in=found).update(seen=True, to_mail=False)
    # The sweep gives no second notice of a post, so one that is already seen stands in for it.
    Notice.objects.bulk_create(
        Notice(seat=seat, kind=Notice.Kind.POST, post_id=pk, created=timezone.now(), seen=True)
        for pk, noticed in found.items()
        if not noticed
    )
