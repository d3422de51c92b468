"""Recording how far a seat has read. It is private to the seat, so it makes no event."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress

from django.db import OperationalError

from pbp import access
from pbp.access import Viewer
from pbp.queries.posts import Shown
from pbp.threads.models import Bookmark, Thread


def mark_read(
    viewer: Viewer, thread: Thread, first_unread: int | None, posts: Sequence[Shown]
) -> None:
    """Move the bookmark only if nothing before these is unread, so a link loses nobody's place."""
    if first_unread and posts and posts[0].id <= first_unread <= posts[-1].id:
        with suppress(OperationalError):  # a full disk must not stop people reading
            _move_bookmark(viewer, thread, posts[-1].id)


def catch_up(viewer: Viewer, threads: Iterable[Thread]) -> None:
    for thread in threads:
        if last := access.posts(viewer, thread).order_by("id").values_list("id", flat=True).last():
            _move_bookmark(viewer, thread, last)


def _move_bookmark(viewer: Viewer, thread: Thread, post_id: int) -> None:
    if viewer.seat and not viewer.borrowed:
        Bookmark.objects.bulk_create(
            [Bookmark(seat=viewer.seat, thread=thread, read=post_id)],
            update_conflicts=True,
            unique_fields=["seat", "thread"],
            update_fields=["read"],
        )
