"""Reacting to a post. It leaves no line in the GM's log, and tells nobody."""

from __future__ import annotations

from games.refusal import Refusal
from pbp import audience, ledger
from pbp.access import Viewer
from pbp.access.reactions import barred
from pbp.campaigns.models import Seat
from pbp.campaigns.verbs import Verb
from pbp.ledger import Act
from pbp.naming import naming
from pbp.queries.reactions import audiences_read
from pbp.reactions.models import Reaction
from pbp.threads.models import Post


def _show(act: Act, post: Post, seat: Seat) -> None:
    beside = audience.any_of(audiences_read(Viewer(act.campaign, seat), post))
    act.noticed_by(audience.both(post.thread.audience, beside))


@ledger.records(Verb.REACT, anytime=True)
def react(act: Act, post: Post, kind: str, on: bool = True) -> None:
    """Sets it on or off, so that a repeated or stale tap undoes nothing."""
    if kind not in Reaction.Kind.values:
        raise Refusal("There is no such reaction.")
    if on:
        if reason := barred(act.viewer, locked=post.thread.locked, archived=post.thread.archived):
            raise Refusal(reason)
        if post.state != Post.State.LIVE or not audiences_read(act.viewer, post):
            raise Refusal("That post has been taken down.")
        _, changed = Reaction.objects.get_or_create(post=post, seat=act.seat, kind=kind)
    else:
        changed = bool(Reaction.objects.filter(post=post, seat=act.seat, kind=kind).delete()[0])
    if changed:
        _show(act, post, act.seat)


@ledger.records(Verb.REMOVE_REACTION, gm=True, anytime=True)
def remove_reaction(act: Act, post: Post, seat: Seat, kind: str) -> None:
    if Reaction.objects.filter(post=post, seat=seat, kind=kind).delete()[0]:
        _show(act, post, seat)
        act.done(naming("Removed a reaction by {}", seat), post.key)
