"""Cutting a thread's page that is too large for its reader into portions, shown one at a time."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby

from django.db.models import Q

from pbp.access import Viewer
from pbp.queries import post_sizes
from pbp.queries.cast import Cast
from pbp.queries.post_sizes import Sized
from pbp.queries.posts import Shown, numbers_on, on_small_pages, shown
from pbp.queries.sizes import batches
from pbp.threads.models import Thread, page_of

Portion = list[Sized]


@dataclass(frozen=True)
class Shows:
    """What a page holds. If it is cut, the keys are of the portions before and after this one."""

    posts: list[Shown]
    earlier: str = ""
    rest: str = ""


def of_pages(viewer: Viewer, thread: Thread, first: int, last: int) -> list[Portion]:
    posts = post_sizes.between(viewer, thread, *numbers_on(first, last))
    pages = groupby(posts, lambda post: page_of(post.seq))
    return [portion for _, page in pages for portion in batches(page, lambda post: post.size)]


def load(viewer: Viewer, thread: Thread, cast: Cast, portion: Portion) -> list[Shown]:
    return shown(viewer, thread, cast, Q(post__in=[post.id for post in portion]))


def on_page(
    viewer: Viewer,
    thread: Thread,
    cast: Cast,
    number: int,
    wanted: Callable[[Sized], bool],
    *,
    or_last: bool = False,
) -> Shows:
    """The portion with the first post that is `wanted`. With none, the first or the last."""
    if whole := on_small_pages(viewer, thread, cast, number, number):
        return Shows(whole)
    if not (portions := of_pages(viewer, thread, number, number)):
        return Shows([])
    holding = (at for at, portion in enumerate(portions) if any(map(wanted, portion)))
    at = next(holding, len(portions) - 1 if or_last else 0)
    keys = ["", *(portion[0].key for portion in portions), ""]
    return Shows(load(viewer, thread, cast, portions[at]), keys[at], keys[at + 2])


def is_past_a_cut(viewer: Viewer, thread: Thread, number: int, key: str) -> bool:
    later = of_pages(viewer, thread, number, number)[1:]
    return any(post.key == key for portion in later for post in portion)
