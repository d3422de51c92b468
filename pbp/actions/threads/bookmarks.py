"""Recording how far a seat has read. It is private to the seat, so it makes no event."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from itertools import takewhile

from django.db import OperationalError

from pbp import access
from pbp.access import Viewer
from pbp.actions.notices import seen
from pbp.queries.posts import Shown, next_unread
from pbp.threads.models import Bookmark, Thread


def mark_read(
    viewer: Viewer,
    thread: Thread,
    first_unread: int | None,
    posts: Sequence[Shown],
    changed: Sequence[Shown] = (),
) -> list[Shown]:
    """For a reader who cannot say what was on their screen. Gives the posts that it passed.

    The bookmark moves only if nothing before these is unread, so a link loses nobody's place.
    """
    unread = [post for post in posts if first_unread and post.id >= first_unread]
    in_order = bool(unread and first_unread and posts[0].id <= first_unread)
    edited = [post for post in (*posts, *changed) if post.editors]
    with suppress(OperationalError):  # a full disk must not stop people reading
        if in_order:
            _move_bookmark(viewer, thread, posts[-1].id)
        seen.mark(viewer, [post.id for post in edited + ([] if in_order else unread)])
    return unread if in_order else []


def take_back(viewer: Viewer, thread: Thread, first: str, last: str) -> None:
    """Undo a `mark_read` that passed the posts from one key to another, if it still stands."""
    ids = dict(access.posts(viewer, thread).filter(key__in=[first, last]).values_list("key", "id"))
    if first in ids and last in ids and ids[first] <= ids[last]:
        standing = Bookmark.objects.filter(seat=viewer.seat, thread=thread, read=ids[last])
        standing.update(read=ids[first] - 1)


def mark_seen(viewer: Viewer, thread: Thread, keys: Collection[str], new: Collection[str]) -> None:
    """The posts with these keys have been on the screen, the `new` ones just now.

    The bookmark stops at the first post that has not.
    """
    passed = list(takewhile(lambda post: post[1] in keys, next_unread(viewer, thread, len(keys))))
    if passed and viewer.seat:
        read = passed[-1][0]
        mine = {"seat": viewer.seat, "thread": thread}
        Bookmark.objects.bulk_create([Bookmark(**mine, read=read)], ignore_conflicts=True)
        # Another tab may have got further meanwhile.
        Bookmark.objects.filter(**mine, read__lt=read).update(read=read)
    just_seen = access.posts(viewer, thread).filter(key__in=new)
    seen.mark(viewer, list(just_seen.values_list("id", flat=True)))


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
