"""Which of a story's posts are read together. Short threads share a batch, and so its queries."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from pbp import access
from pbp.access import Viewer
from pbp.queries import post_sizes
from pbp.queries.sizes import batches
from pbp.threads.models import Thread

MOST_POSTS = 100
MOST_BYTES = 3_000_000


class Run(NamedTuple):
    """The posts of one passage."""

    thread: Thread
    first: bool
    ids: Sequence[int]
    size: int


def in_batches(
    threads: Sequence[Thread], reader_of: Callable[[Thread], Viewer]
) -> Iterator[list[Run]]:
    runs = _runs(list(dict.fromkeys(threads)), reader_of)
    return batches(runs, lambda run: run.size, MOST_BYTES)


def _runs(threads: list[Thread], reader_of: Callable[[Thread], Viewer]) -> Iterator[Run]:
    # Arrays, since a story can have a hundred thousand posts.
    found = {thread.pk: (array("q"), array("q")) for thread in threads}
    for reader in {id(each): each for each in map(reader_of, threads)}.values():
        own = [thread for thread in threads if reader_of(thread) is reader]
        posts = access.posts(reader).filter(thread__in=own)
        for thread_id, pk, size in post_sizes.each_of(reader, posts):
            ids, sizes = found[thread_id]
            ids.append(pk)
            sizes.append(max(size, MOST_BYTES // MOST_POSTS))
    for thread in threads:
        ids, sizes = found[thread.pk]
        if not ids:
            yield Run(thread, True, [], 0)
        for places in batches(range(len(ids)), sizes.__getitem__, MOST_BYTES):
            wanted = [ids[at] for at in places]
            yield Run(thread, places[0] == 0, wanted, sum(sizes[at] for at in places))
