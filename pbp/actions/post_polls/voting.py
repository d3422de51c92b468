"""Voting. No event, change or summary says what was chosen."""

from __future__ import annotations

from collections import Counter

from games.refusal import Refusal
from pbp import audience, ledger
from pbp.actions.post_polls import closing
from pbp.actions.posts import posting
from pbp.actions.waits import votes
from pbp.campaigns.models import Seat
from pbp.campaigns.verbs import Verb
from pbp.ledger import Act
from pbp.play.models import Wait
from pbp.polls.models import FEWEST_COUNTED, TIME_TO_MEND, PostPoll, SecretChoice


def _tallies(post_poll: PostPoll) -> list[int]:
    """A secret poll's are kept back if a GM, less their own vote, could read off a player's."""
    if post_poll.secret:
        roles = list(post_poll.votes.values_list("seat__role", flat=True))
        if len(roles) < FEWEST_COUNTED and sum(role not in Seat.GM_ROLES for role in roles) < 2:
            return []
    rows = post_poll.choices if post_poll.secret else post_poll.votes
    chosen = Counter(rows.values_list("option", flat=True))
    return [chosen[place] for place in range(len(post_poll.options))]


@ledger.records(Verb.VOTE)
def vote(act: Act, key: str, option: int) -> None:
    """`option` is its place in the list. Voting again changes the vote."""
    post_poll = closing.still_open(act, key)
    posting.check_may_post(act, post_poll.post.thread)
    if post_poll.deadline is None:
        raise Refusal("This poll is on hold while its thread is locked.")
    if not 0 <= option < len(post_poll.options):
        raise Refusal("This poll has no such option.")
    shown = {"option": None if post_poll.secret else option}
    _, first = post_poll.votes.update_or_create(seat=act.seat, defaults=shown)
    if post_poll.secret:
        if first:
            post_poll.choices.create(seat=act.seat, option=option)
        elif not post_poll.choices.filter(seat=act.seat).update(option=option):
            raise Refusal("You cast your secret vote before the campaign moved here, so it stands.")
    post_poll.tallies = _tallies(post_poll)
    post_poll.save(update_fields=["tallies"])
    if first or not post_poll.secret:
        votes.show(act, post_poll)
    else:
        act.noticed_by(audience.of([act.seat.number], gms=False))
    votes.update(act, [post_poll])
    awaited = Wait.objects.filter(post=post_poll.post, vote=True)
    stopped = not act.campaign.running  # so no sweep would close it
    if stopped and post_poll.deadline <= act.now + TIME_TO_MEND and not awaited.exists():
        closing.finish(act, post_poll)


def take_in(act: Act) -> None:
    """After an import, which brings a secret poll's tallies and not its choices."""
    for post_poll in PostPoll.objects.filter(campaign=act.campaign, open=True, secret=True):
        SecretChoice.objects.bulk_create(
            SecretChoice(post_poll=post_poll, option=place)
            for place, tally in enumerate(post_poll.tallies)
            for _ in range(tally)
        )
        if not post_poll.tallies:  # they were too few to travel, so are asked for again
            post_poll.votes.all().delete()
    votes.tidy(act)
