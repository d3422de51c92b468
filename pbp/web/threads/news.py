"""What a poll changes in the story that a page shows."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from django.db.models import Q

from pbp import access
from pbp.access import Viewer
from pbp.queries import folds, portions, post_sizes
from pbp.queries.folds import Block
from pbp.queries.portions import Portion
from pbp.queries.posts import ids_after, on_small_pages
from pbp.queries.scene import Scene
from pbp.queries.sizes import PAGE_BYTES, fitting
from pbp.threads.models import page_of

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


def _near(every: list[Portion], keys: set[str], page: int, *, at_end: bool) -> list[Portion]:
    """The last two portions that the page shows anything of, and `at_end` the one after them."""
    if sum(post.size for portion in every for post in portion) <= PAGE_BYTES:
        return every
    showing = [at for at, portion in enumerate(every) if any(p.key in keys for p in portion)]
    if showing:
        return every[max(showing[0], showing[-1] - 1) : showing[-1] + 1 + at_end]
    ahead = [portion for portion in every if page_of(portion[0].seq) >= page]
    return (ahead[-1:] if keys else ahead[:1]) if at_end else []


def of_blocks(
    viewer: Viewer, scene: Scene, named: str, page: int, *, at_end: bool, rest: int = 0
) -> News:
    """For a page that names its last blocks, which end on `page`. Only `at_end` does it go on.

    If it is cut, `rest` is the id of the post from which it will fetch more by itself.
    """
    thread = scene.thread
    editions = dict(_BLOCK.findall(named)[-MOST_POLLED:])
    first = max(1, page - 1) if editions else page
    last = min(thread.last_page, page + PAGES_AHEAD) if at_end else page
    keys = {name[2:] for name in editions}
    news = News(more=at_end and last < thread.last_page)
    loaded, sizes = [on_small_pages(viewer, thread, scene.cast, first, last)], {}
    if not loaded[0]:
        every = portions.of_pages(viewer, thread, first, last)
        near = _near(every, keys, page, at_end=at_end)
        loaded = [portions.load(viewer, thread, scene.cast, portion) for portion in near]
        sizes = {post.id: post.size for portion in near for post in portion}
        news.more |= at_end and near[-1:] not in ([], every[-1:])
    now = [
        block
        for posts in loaded
        for block in folds.blocks(viewer, scene, [p for p in posts if not rest or p.id < rest])
    ]
    start = next((at for at, each in enumerate(now) if any(p.key in keys for p in each.posts)), 0)
    stale = [block for block in now[start:] if block.edition != editions.get(block.id)]
    sent = fitting(stale, lambda block: sum(sizes.get(post.id, 0) for post in block.posts))
    news.more |= len(sent) < len(stale)
    place = f"beforebegin:#posts>#{next(iter(editions))}" if editions else "beforeend:#posts"
    for block in now[start:]:
        if len(news.added) + len(news.changed) == len(sent):
            break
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
    asked = access.posts(viewer, thread).filter(Q(pk__in=ids) | Q(key__in=editions))
    sizes = post_sizes.of(viewer, asked)
    new, old = (
        fitting(some, lambda post: post.size, PAGE_BYTES // 2)
        for some in ([p for p in sizes if p.id in ids], [p for p in sizes[::-1] if p.id not in ids])
    )
    posts = portions.load(viewer, thread, scene.cast, old + new)
    news = News(more=len(ids) == MOST_POLLED or len(new) < len(ids))
    for post, block in zip(posts, folds.unfolded(viewer, scene, posts), strict=True):
        if post.id in ids:
            news.added.append(("beforeend:#posts", block))
        elif post.edition != editions[post.key]:
            news.changed.append(block)
    keys = {post.key for post in sizes}
    news.gone = [f"p-{key}" for key in editions if key not in keys]
    return news
