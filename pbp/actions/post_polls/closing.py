"""Closing a poll, by hand or when it is due, and withdrawing one."""

from __future__ import annotations

from datetime import datetime

from games.refusal import Refusal
from pbp import ledger
from pbp.access.post_polls import may_close, post_polls
from pbp.actions.posts import posting
from pbp.actions.waits import votes
from pbp.campaigns.models import running_campaign
from pbp.campaigns.verbs import Verb
from pbp.jobs import for_each
from pbp.ledger import Act, Submission
from pbp.naming import naming
from pbp.play.models import Wait
from pbp.polls.models import FEWEST_COUNTED, PostPoll
from pbp.threads.models import Post


def still_open(act: Act, key: str) -> PostPoll:
    """By its key, since it may have been withdrawn before the lock was taken."""
    found = post_polls(act.viewer).select_related("post__thread").filter(key=key).first()
    if found is None:
        raise Refusal("This poll has been withdrawn.")
    if not found.open:
        raise Refusal("This poll has closed.")
    return found


def _may_be_counted(act: Act, post_poll: PostPoll) -> bool:
    """A secret poll, as it closes. Whoever could choose the moment could choose whose votes."""
    if post_poll.deadline is None:
        return False
    if not Wait.objects.filter(post=post_poll.post, vote=True).exists():
        return True
    return post_poll.deadline <= act.now and sum(post_poll.tallies) >= FEWEST_COUNTED


def finish(act: Act, post_poll: PostPoll) -> None:
    """Tell the result at the end of the thread, and forget who chose what in secret."""
    post = post_poll.post
    if post_poll.secret and not _may_be_counted(act, post_poll):
        post_poll.tallies = []
    Wait.objects.filter(post=post, vote=True).delete()
    post_poll.choices.all().delete()
    post_poll.open, post_poll.deadline = False, None
    if post.state == Post.State.LIVE:
        line = posting.line("", post_poll.audience)
        votes.word_result(act, post_poll, line)
        post_poll.result = posting.add(act, post.thread, lines=[line], from_nobody=True)
    post_poll.save(update_fields=["open", "deadline", "result", "tallies"])


def finish_all(act: Act) -> None:
    """As a campaign ends. Else its GM could export a secret poll's tallies between two votes."""
    running = PostPoll.objects.filter(campaign=act.campaign, open=True)
    for post_poll in running.select_related("post__thread").order_by("id"):
        finish(act, post_poll)


def _to_close(act: Act, key: str) -> PostPoll:
    post_poll = still_open(act, key)
    if not may_close(act.viewer, post_poll):
        raise Refusal("Only its author or a GM can close or withdraw a poll.")
    return post_poll


@ledger.records(Verb.CLOSE_POLL)
def close_poll(act: Act, key: str) -> None:
    post_poll = _to_close(act, key)
    if post_poll.secret:
        raise Refusal("A secret poll cannot be closed early, only withdrawn.")
    posting.check_may_post(act, post_poll.post.thread)
    finish(act, post_poll)
    act.done(naming("Closed a poll by {} early", post_poll.seat), post_poll.post.key)


@ledger.records(Verb.WITHDRAW_POLL)
def withdraw_poll(act: Act, key: str) -> None:
    """It goes with its votes, and the post can be given another."""
    post_poll = _to_close(act, key)
    Wait.objects.filter(post=post_poll.post, vote=True).delete()
    votes.show(act, post_poll)
    post_poll.delete()
    act.done(naming("Withdrew a poll by {}", post_poll.seat), post_poll.post.key)


@ledger.records(Verb.END_POLL)
def end_poll(act: Act, key: str) -> None:
    due = PostPoll.objects.filter(campaign=act.campaign, key=key, deadline__lte=act.now).first()
    if due is None or not act.campaign.running:
        raise Refusal("Nothing is due.")
    finish(act, due)


def end_post_polls(now: datetime) -> None:
    due = PostPoll.objects.filter(running_campaign(), deadline__lte=now)
    # As an ask does, it stays open for a player who is still to claim their seat.
    held = Wait.objects.filter(vote=True, seat__isnull=False, seat__user=None)
    for_each(
        due.exclude(post__in=held.values("post")).select_related("campaign").order_by("deadline"),
        lambda post_poll: end_poll(Submission(post_poll.campaign, at=now), post_poll.key),
    )
