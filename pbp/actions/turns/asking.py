"""Asking players to answer a post, and passing on, withdrawing or ending that ask."""

from __future__ import annotations

from collections.abc import Collection
from datetime import timedelta
from functools import reduce

from games.refusal import Refusal
from pbp import access, audience, ledger
from pbp.actions.posts import posting
from pbp.campaigns.verbs import Verb
from pbp.ledger import Act
from pbp.naming import listing, naming
from pbp.play.models import Wait
from pbp.queries import asks
from pbp.queries.cast import Cast
from pbp.threads.models import Post

OVER = "That answer is no longer awaited."


@ledger.records(Verb.ASK, gm=True)
def ask(act: Act, post: Post, seats: Collection[int], hours: int) -> None:
    """Asking again adds players, and moves the deadline for all of them."""
    cast, thread = Cast(act.campaign, act.now), post.thread
    asked = [
        seat for seat in asks.askable(act.campaign, cast, thread, post) if seat.number in seats
    ]
    if not asked:
        raise Refusal("Nobody was asked: choose a player who is here and can read that post.")
    asks.waits_on(post).filter(seat__in=asked).delete()
    for seat in asked:
        Wait.objects.create(
            campaign=act.campaign,
            thread=thread,
            seat=seat,
            post=post,
            audience=post.audience,
            who=asks.name_of(seat, cast.played, thread),
            what="answer the GM",
        )
    asks.waits_on(post).update(deadline=act.now + timedelta(hours=hours))
    asks.waits_on(post).filter(answered=audience.NOBODY).update(reminded=False)
    act.noticed_by(audience.both(thread.audience, post.audience))
    act.done(naming("Asked {} for an answer", listing(asked)), post.key)


@ledger.records(Verb.PASS_ON_ASK)
def pass_on_ask(act: Act, post: Post) -> None:
    wait = access.waits(act.viewer).filter(post=post, seat=act.seat).first()
    if wait is None:
        raise Refusal(OVER)
    wait.delete()
    who = asks.goes_by(act.seat, act.seat.characters.all(), post.thread)
    sentence = naming("{} passes.", who)
    posting.add(act, post.thread, lines=[posting.line(sentence, post.audience)])
    act.done(sentence)


@ledger.records(Verb.WITHDRAW_ASK, gm=True)
def withdraw_ask(act: Act, post: Post) -> None:
    if not asks.waits_on(post).exists():
        raise Refusal(OVER)
    asks.waits_on(post).delete()
    act.noticed_by(audience.both(post.thread.audience, post.audience))
    act.done("Withdrew a request for answers", post.key)


@ledger.records(Verb.END_ASK)
def end_ask(act: Act, post: Post) -> None:
    due = asks.waits_on(post).filter(deadline__lte=act.now)
    if not (act.campaign.running and due.exists()):
        raise Refusal("Nothing is due.")
    # Those who read every secret answer know better. To the rest, nothing may seem different.
    knowing = reduce(audience.both, due.values_list("answered", flat=True))
    due.delete()
    line = posting.line("The time to answer the GM has passed.", post.audience)
    posting.add(act, post.thread, lines=[line], spared=knowing)
    act.done("" if audience.GMS in knowing else line.text)
