"""What a poll changes in the story that a page shows."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from django.db.models import Q

from pbp import access
from pbp.access import Viewer
from pbp.queries import folds
from pbp.queries.folds import Block
from pbp.queries.posts import ids_after, on_pages, shown
from pbp.queries.scene import Scene

MOST_POLLED = 50
PAGES_AHEAD = 2
_POST = re.compile(r"\b([0-9A-Za-z]{1,16})\.([0-9a-f]{1,8})\b")
_BLOCK = re.compile(r"\b([ps]-[0-9A-Za-z]{1,16})\.([0-9a-f]{1,8})\b")


@dataclass
class News:
    """In the order in which the page applies them."""

    changed: list[Block] = field(default_factory=list)
    added: list[tuple[str, Block]] = field(default_factory=list)  # each after its `hx-swap-oob`
    gone: list[str] = field(default_factory=list)  # ids of elements
    more: bool = False  # is still to come, so the page must not think itself up to date


def of_blocks(viewer: Viewer, scene: Scene, named: str, page: int, *, at_end: bool) -> News:
    """For a page that names its last blocks, which end on `page`. Only `at_end` does it go on."""
    thread = scene.thread
    editions = dict(_BLOCK.findall(named)[-MOST_POLLED:])
    first = max(1, page - 1) if editions else page
    last = min(thread.last_page, page + PAGES_AHEAD) if at_end else page
    now = folds.blocks(viewer, scene, on_pages(viewer, thread, scene.cast, first, last))
    keys = {name[2:] for name in editions}
    start = next((at for at, each in enumerate(now) if any(p.key in keys for p in each.posts)), 0)
    news = News(more=at_end and last < thread.last_page)
    place = f"beforebegin:#posts>#{next(iter(editions))}" if editions else "beforeend:#posts"
    for block in now[start:]:
        if block.id not in editions:
            news.added.append((place, block))
        elif block.edition != editions[block.id]:
            news.changed.append(block)
        place = f"afterend:#posts>#{block.id}"
    missing = editions.keys() - {block.id for block in now}
    # A post that has only slid to another page, as one before it was moved away, stays.
    unmet = {name[2:] for name in missing} - {post.key for each in now for post in each.posts}
    slid = set(access.posts(viewer, thread).filter(key__in=unmet).values_list("key", flat=True))
    news.gone = sorted(name for name in missing if name[2:] not in slid)
    return news


def of_posts(viewer: Viewer, scene: Scene, named: str, after: int | None) -> News:
    """For a page that names single posts, as release 0.1 did. `after` is its last one's id."""
    thread, editions = scene.thread, dict(_POST.findall(named)[-MOST_POLLED:])
    ids = [] if after is None else ids_after(viewer, thread, after, MOST_POLLED)
    posts = shown(viewer, thread, scene.cast, Q(post__in=ids) | Q(post__key__in=editions))
    news = News(more=len(ids) == MOST_POLLED)
    for post, block in zip(posts, folds.unfolded(viewer, scene, posts), strict=True):
        if post.id in ids:
            news.added.append(("beforeend:#posts", block))
        elif post.edition != editions[post.key]:
            news.changed.append(block)
    keys = {post.key for post in posts}
    news.gone = [f"p-{key}" for key in editions if key not in keys]
    return news
