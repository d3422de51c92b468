"""The story's blocks as HTML. Most are the same at every visit, so recent ones are kept."""

from __future__ import annotations

import sys
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import fields

from django.utils import timezone

from pbp.queries.folds import Block
from pbp.queries.posts import Shown
from pbp.rolls.models import Entry

KEPT = 4_000_000  # bytes of HTML, whose keys hold about as much again
LARGEST = 40_000  # bytes of a block that is kept
_PLAIN = [
    f.name for f in fields(Shown) if f.name not in ("author", "editors", "marks", "said", "entries")
]


def _of_entry(entry: Entry) -> Hashable:
    return entry.n, entry.body, str(entry.captions), entry.audience, entry.voided, entry.revealed


def _of_post(post: Shown) -> Hashable:
    author = post.author and (post.author.name, post.author.gm)
    plain = [getattr(post, name) for name in _PLAIN]
    return *plain, author, tuple(post.editors), *post.said, *map(_of_entry, post.entries)


def _inputs(block: Block) -> Hashable:
    """All that it is drawn from, in full, so that two readers share only what both may see."""
    own = block.post and _of_post(block.post)
    if block.fold is None:
        return own
    held = [
        (
            each.post is block.post or _of_post(each.post),
            each.topic,
            each.by_steps,
            *(
                (
                    line.result,
                    line.name,
                    line.again,
                    *((_of_entry(r.entry), r.index) for r in line.rolls),
                )
                for line in each.results
            ),
        )
        for each in block.fold.tellings
    ]
    return own, block.fold.lead is None, *held


class DrawnBlocks:
    """Gives each block with its HTML. `draw` may read only the block, the slug and the date."""

    def __init__(self, *, keep: bool) -> None:
        self._keep = keep
        self._kept: dict[Hashable, str] = {}
        self._held = 0

    def __call__(
        self, blocks: Sequence[Block], slug: str, draw: Callable[[Block, str], str]
    ) -> Iterator[tuple[Block, str]]:
        page = slug, timezone.get_current_timezone_name(), timezone.localdate()
        for block in blocks:
            key = page, _inputs(block)
            if (html := self._kept.get(key)) is None:
                html = draw(block, slug)
                if self._keep and (size := sys.getsizeof(html)) <= LARGEST:
                    if self._held + size > KEPT:
                        self._kept, self._held = {}, 0
                    self._kept[key] = html
                    self._held += size
            yield block, html
