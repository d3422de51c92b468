"""Clearing an ask's Wait rows when they are answered, or can no longer be."""

from __future__ import annotations

from collections import defaultdict

from django.db.models import QuerySet

from pbp import audience
from pbp.access import Viewer
from pbp.actions.waits import votes
from pbp.ledger import Act
from pbp.play.models import Wait
from pbp.queries.asks import is_aside, may_answer, name_of, readers_of
from pbp.queries.cast import Cast
from pbp.threads.models import Post, Thread


def open_to(post: Post) -> QuerySet[Wait]:
    """The asks that this post could answer."""
    seat_id = post.character.seat_id if post.proxy and post.character else post.seat_id
    return Wait.objects.filter(thread=post.thread_id, seat=seat_id, post__lt=post.pk, vote=False)


def answer(post: Post, *, heard_by: str, in_character_to: str) -> None:
    """Clear its author's asks in its thread, but only in the eyes of those who can read it.

    In a scene, an aside answers only an ask that was an aside too.
    """
    for wait in open_to(post).select_related("post"):
        any_words = heard_by != in_character_to and (
            post.thread.kind == Thread.Kind.TALK or (wait.post and is_aside(wait.post))
        )
        knowing = audience.any_of([wait.answered, heard_by if any_words else in_character_to])
        if knowing == wait.answered:
            continue
        if audience.both(knowing, wait.audience) == wait.audience:
            wait.delete()
        else:
            wait.answered, wait.reminded = knowing, True
            wait.save(update_fields=["answered", "reminded"])


def tidy(act: Act) -> None:
    """Drop the asks that can no longer be answered, and keep the rest true to post and player."""
    votes.tidy(act)
    standing = Wait.objects.filter(campaign=act.campaign, post__isnull=False, vote=False)
    texts = ("post__source", "thread__notes", "thread__notes_html")
    waits = list(standing.select_related("thread", "post").defer(*texts))
    if not waits:
        return
    cast, over, reworded = Cast(act.campaign, act.now), [], []
    readers = readers_of(wait.post for wait in waits if wait.post)
    played = defaultdict(list)
    for character in act.campaign.characters.filter(seat__isnull=False).defer("sheet"):
        played[character.seat_id].append(character)
    for wait in waits:
        post, seat = wait.post, cast.seats.get(wait.seat_id or 0)
        if not (
            post
            and seat
            and post.state == Post.State.LIVE
            and may_answer(Viewer(act.campaign, seat), cast, wait.thread, readers[post.pk])
        ):
            act.noticed_by(audience.both(wait.thread.audience, wait.audience))
            over.append(wait.pk)
            continue
        who = name_of(seat, played[seat.pk], wait.thread)
        if (wait.audience, wait.who) != (post.audience, who):
            either = audience.any_of([wait.audience, post.audience])
            act.noticed_by(audience.both(wait.thread.audience, either))
            wait.audience, wait.who = post.audience, who
            reworded.append(wait)
    if over:
        Wait.objects.filter(pk__in=over).delete()
    Wait.objects.bulk_update(reworded, ["audience", "who"])
