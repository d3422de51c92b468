"""Widening the audience of a sealed roll. Nothing here narrows one."""

from __future__ import annotations

from collections.abc import Iterable

from pbp import audience
from pbp.actions.dice import log
from pbp.ledger import Act
from pbp.rolls.models import Entry
from pbp.threads.models import Part, Post, Thread


def holds_rolls(parts: Iterable[Part]) -> bool:
    return any('<span class="roll-tag">' in part.html for part in parts)


def share(act: Act, entry: Entry, readers: str) -> None:
    who = audience.any_of([entry.audience, readers])
    if entry.withheld or who == entry.audience:
        return
    if who == audience.EVERYONE:
        log.unseal(act, [entry.n])
    else:
        Entry.objects.filter(pk=entry.pk).update(audience=who)
    entry.audience = who


def open_in_play(act: Act, numbers: Iterable[int]) -> None:
    """What the game opens stays in its thread, but for draws from the whole table's deck."""
    entries = Entry.objects.filter(campaign=act.campaign, n__in=list(numbers), withheld=False)
    for entry in entries.exclude(audience=audience.EVERYONE).select_related("post__thread"):
        post = None if entry.audience == audience.NOBODY else entry.post
        share(act, entry, post.thread.audience if post else audience.EVERYONE)
        Entry.objects.filter(pk=entry.pk).update(revealed=True)
        act.event.rolled = True


def _meant_for(post: Post) -> str:
    """Who would see a post's dice in a thread that was open to all."""
    return audience.any_of(
        part.audience
        for part in post.parts.all()
        if (part.kind == Part.Kind.LINE and not part.text)
        or (part.revision == len(post.edits) and holds_rolls([part]))
    )


def follow_readers(act: Act, thread: Thread) -> None:
    """Whoever joins a private thread gets the dice that were secret only for being in it."""
    sealed = Entry.objects.filter(campaign=act.campaign, post__thread=thread)
    sealed = sealed.exclude(audience=audience.EVERYONE).select_related("post")
    audiences: dict[int | None, str] = {}
    for entry in sealed.prefetch_related("post__parts").order_by("n"):
        own = _meant_for(entry.post) if entry.post and not entry.revealed else audience.EVERYONE
        own = audience.both(own, audiences.get(entry.parent, audience.EVERYONE))
        share(act, entry, audience.both(thread.audience, own))
        audiences[entry.n] = entry.audience
