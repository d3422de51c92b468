"""Putting an import in order, and removing one. Either can be cut short and run again."""

from __future__ import annotations

from pbp.actions.imports import jobs, ordering, removing
from pbp.imports.models import ImportedPost
from pbp.queries import imports
from pbp.queries.sizes import Bytes, fitting
from pbp.threads.models import Thread
from pbp.transfer.old_games.leases import Lease

MOVED_AT_ONCE, DELETED_AT_ONCE = 100, 100
DELETED_BYTES = 125_000


def put_in_order(lease: Lease) -> None:
    turn = lease.turn
    for origin in turn.target.threads.select_related("thread__campaign").order_by("pk"):
        lease.report("Putting the posts in order", 0, 1)
        moving = imports.out_of_order(origin)
        for start in range(0, len(moving), MOVED_AT_ONCE):
            lease.report("Putting the posts in order", start, len(moving))
            ordering.move_to_end(
                lease.by, turn, origin.thread, moving[start : start + MOVED_AT_ONCE]
            )
            lease.rest()
    _close_gaps(lease)
    jobs.finish(lease.by, lease.job, lease.job.worker)


def _close_gaps(lease: Lease) -> None:
    threads = list(Thread.objects.filter(pk__in=lease.job.gapped).order_by("pk"))
    for done, thread in enumerate(threads):
        after = "0"
        while after:
            lease.report("Numbering the pages", done, len(threads))
            after = ordering.renumber(lease.by, lease.turn, thread, int(after)).result
            lease.rest()


def remove(lease: Lease) -> None:
    turn, done = lease.turn, 0
    for origin in turn.target.threads.order_by("pk"):
        left = ImportedPost.objects.filter(origin=origin).values_list("post", Bytes("post__source"))
        # In the order of the index, since any other would sort them all for each batch.
        while batch := list(left.order_by("old_id")[:DELETED_AT_ONCE]):
            ids = [pk for pk, _ in fitting(batch, lambda row: row[1], DELETED_BYTES)]
            lease.report("Removing the posts", done, turn.target.length)
            removing.delete_posts(lease.by, turn, ids)
            done += len(ids)
            lease.rest()
    pictures = turn.target.pictures.order_by("pk").values_list("image", flat=True)
    while ids := list(pictures[:DELETED_AT_ONCE]):
        lease.report("Removing the pictures", 1, 1)
        removing.delete_pictures(lease.by, turn, ids)
        lease.rest()
    for thread in Thread.objects.filter(pk__in=turn.target.threads.values("thread")).order_by("pk"):
        lease.report("Removing the threads", 1, 1)
        removing.delete_thread_if_unused(lease.by, turn, thread)
        lease.rest()
    _close_gaps(lease)
    removing.finish(lease.by, turn)
