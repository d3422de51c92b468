"""Finding a thread, or a post's place in one."""

from __future__ import annotations

from typing import Any

from django.db.models import F, OuterRef, QuerySet, Value

from pbp import access
from pbp.access import Viewer
from pbp.prepared import prepared
from pbp.queries import maps, posts
from pbp.queries.sizes import total
from pbp.threads.models import Post, Thread


@prepared
def with_open_tests(viewer: Viewer) -> QuerySet[Thread]:
    busy = access.threads(viewer).filter(pk__in=access.procedures(viewer).values("thread"))
    return busy.select_related("party").order_by("number")


def _counting_unread(viewer: Viewer, threads: QuerySet[Any]) -> QuerySet[Any]:
    rest = Post.objects.filter(viewer.admitted(), viewer.unspared(), thread=OuterRef("pk"))
    rest = rest.filter(id__gte=OuterRef("first_unread"), imported=None).exclude(seat=viewer.seat)
    counted: QuerySet[Any] = threads.annotate(
        unread=access.counted(rest) if viewer.seat else Value(0)
    )
    return counted


@prepared
def numbered_with_unread(viewer: Viewer, number: int, placed: bool) -> QuerySet[Thread]:
    threads = _counting_unread(viewer, posts.with_first_unread(viewer, placed=placed))
    mapped: QuerySet[Thread] = threads.annotate(has_map=maps.has_map(viewer))
    return mapped.select_related("party").filter(number=number)


def _listed(viewer: Viewer) -> QuerySet[Any]:
    threads = _counting_unread(viewer, posts.with_first_unread(viewer))
    return threads.defer("notes", "notes_html").order_by("-pinned", "-active_at", "number")


@prepared
def listed(viewer: Viewer) -> QuerySet[Any]:
    """All of the viewer's threads, each with a count of what they have left `unread`."""
    return _listed(viewer)


@prepared
def listed_with_lengths(viewer: Viewer) -> QuerySet[Any]:
    """As `listed`, with how many posts are `readable`: `length` leaves out every secret one."""
    seen = Post.objects.filter(viewer.admitted(), viewer.unspared(), thread=OuterRef("pk"))
    secret = total(seen.exclude(audience=""), Value(1))  # these have an index of their own
    counted: QuerySet[Any] = _listed(viewer).annotate(readable=F("length") + secret)
    return counted


@prepared
def place_of_post(viewer: Viewer, key: str) -> QuerySet[Post, tuple[int, int, int]]:
    return access.posts(viewer).filter(key=key).values_list("thread", "thread__number", "seq")


@prepared
def numbered(viewer: Viewer, number: int) -> QuerySet[Thread]:
    return access.threads(viewer).select_related("party").filter(number=number)
