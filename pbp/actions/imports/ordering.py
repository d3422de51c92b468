"""Putting imported posts in order, and closing the gaps that this or a removal leaves.

Posts are in the order of their ids, so one moves to the end of its thread by taking a new id. That
is safe only for an imported post, which is never unread and is never sent anywhere.
"""

from __future__ import annotations

from collections.abc import Sequence

from django.db import connection
from django.db.models import F, ForeignObjectRel

from pbp import audience, ledger
from pbp.actions.imports import jobs
from pbp.actions.imports.storing import Turn
from pbp.campaigns.verbs import Verb
from pbp.imports.models import Job
from pbp.ledger import Act
from pbp.threads.models import Post, Thread

NUMBERED_AT_ONCE = 2000


def note_gaps(job: Job, threads: set[int]) -> None:
    if more := threads - set(job.gapped):
        job.gapped = [*job.gapped, *sorted(more)]
        job.save(update_fields=["gapped"])


@ledger.records(Verb.REORDER_IMPORTED_POSTS)
def move_to_end(act: Act, turn: Turn, thread: Thread, ids: Sequence[int]) -> None:
    jobs.hold(turn.job)
    found = thread.posts.exclude(imported=None).in_bulk(ids)
    moved = {pk: found[pk] for pk in ids if pk in found}
    for post in moved.values():
        thread.length += post.audience == audience.EVERYONE
        post.pk, post.seq = None, thread.length
    Post.objects.bulk_create(moved.values())
    _repoint({old: post.pk for old, post in moved.items()})
    Post.objects.filter(pk__in=list(moved)).only("pk").delete()
    thread.save(update_fields=["length"])
    note_gaps(turn.job, {thread.pk})


def _repoint(new_ids: dict[int, int]) -> None:
    """Every row of any table that names these posts. In SQL, which is many times quicker here."""
    quote = connection.ops.quote_name
    for relation in Post._meta.get_fields(include_hidden=True):
        if isinstance(relation, ForeignObjectRel):
            model, column = relation.field.model, relation.field.attname
            rows = model._base_manager.filter(**{f"{column}__in": list(new_ids)})
            named = set(rows.values_list(column, flat=True))
            table, column = quote(model._meta.db_table), quote(column)
            with connection.cursor() as cursor:
                cursor.executemany(
                    f"UPDATE {table} SET {column} = %s WHERE {column} = %s",
                    [(new_ids[old], old) for old in named],
                )


@ledger.records(Verb.RENUMBER_POSTS)
def renumber(act: Act, turn: Turn, thread: Thread, after: int) -> None:
    """Some posts past the id `after`. The result is the last one's id, or nothing at the end.

    Numbers only fall, so they stay in order meanwhile, and starting again changes nothing more.
    """
    jobs.hold(turn.job)
    rows = thread.posts.order_by("id").values_list("id", "seq", "audience")
    _, seq, _ = rows.filter(id__lte=after).last() or (0, 0, "")
    batch = list(rows.filter(id__gt=after)[:NUMBERED_AT_ONCE])
    falls: dict[int, list[int]] = {}  # the posts whose numbers fall by each amount
    for pk, old, who in batch:
        seq += who == audience.EVERYONE and old > seq
        falls.setdefault(old - seq, []).append(pk)
    for fall, ids in falls.items():
        if fall:
            Post.objects.filter(pk__in=ids).update(seq=F("seq") - fall)
    if len(batch) == NUMBERED_AT_ONCE:
        act.done("", batch[-1][0])
        return
    public = thread.posts.filter(audience=audience.EVERYONE).order_by("id")
    thread.active_at = public.values_list("created", flat=True).last() or thread.active_at
    thread.length = seq
    thread.save(update_fields=["length", "active_at"])
    act.noticed_by(thread.audience)
