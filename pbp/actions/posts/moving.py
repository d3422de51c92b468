"""Moving a post to another thread."""

from __future__ import annotations

from django.db.models import F

from games.refusal import Refusal
from pbp import audience, ledger
from pbp.actions.waits import asks
from pbp.campaigns.verbs import Verb
from pbp.ledger import Act
from pbp.naming import naming
from pbp.queries.asks import waits_on
from pbp.threads.models import Part, Post, Thread


def is_play(post: Post) -> bool:
    """A move belongs to its thread's tests, which a void or an undo looks for there."""
    return post.procedure is not None or post.parts.filter(kind=Part.Kind.LINE).exists()


def _seq_before(thread: Thread, post: Post) -> int:
    earlier = thread.posts.filter(id__lt=post.pk).order_by("-id")
    return earlier.values_list("seq", flat=True).first() or 0


def _renumber(thread: Thread, after: Post, step: int) -> None:
    thread.posts.filter(id__gt=after.pk).update(seq=F("seq") + step)
    thread.length += step
    thread.active_at = max(thread.active_at, after.created) if step > 0 else thread.active_at
    thread.save(update_fields=["length", "active_at"])


@ledger.records(Verb.MOVE_POST, gm=True, anytime=True)
def move_post(act: Act, post: Post, to: Thread) -> None:
    """It takes its place by the time it was written, and both threads' pages close up."""
    source = Thread.objects.get(pk=post.thread_id)
    if source == to:
        raise Refusal("The post is already in that thread.", "to")
    if is_play(post):
        raise Refusal("This post is a move in the game, so it stays where it was played.")
    if not audience.covers(source.audience, to.audience):
        raise Refusal("That would show the post to people who cannot read it now.", "to")
    numbered = post.seq > _seq_before(source, post)  # a wholly secret post has no number
    if numbered:
        _renumber(source, post, -1)
        _renumber(to, post, +1)
    act.set(post, thread=to, seq=_seq_before(to, post) + numbered)
    waits_on(post).update(thread=to)
    asks.tidy(act)
    act.noticed_by(audience.both(source.audience, post.audience))
    author = post.seat or ("the table" if post.imported is None else "someone on another site")
    summary = naming("Moved a post by {} from “{}” to “{}”", author, source.title, to.title)
    act.done(summary, post.key)
