"""Checking that an imported campaign's polls and votes agree."""

from __future__ import annotations

from pbp.campaigns.models import Campaign
from pbp.play.models import Wait
from pbp.polls.models import FEWEST_OPTIONS, LONGEST_OPTION, MOST_OPTIONS, PostPoll
from pbp.transfer import archive
from pbp.transfer.database import BATCH


def _is_sound(post_poll: PostPoll) -> bool:
    options, tallies = post_poll.options, post_poll.tallies
    chosen = [vote.option for vote in post_poll.votes.all()]
    allowed = [None] if post_poll.secret else range(len(options))
    return (
        FEWEST_OPTIONS <= len(options) <= MOST_OPTIONS
        and all(isinstance(each, str) and len(each) <= LONGEST_OPTION for each in options)
        and all(each in allowed for each in chosen)
        and all(type(each) is int and each >= 0 for each in tallies)
        and (not tallies or (len(tallies), sum(tallies)) == (len(options), len(chosen)))
        and post_poll.hours in Campaign.Pace.values
        and (post_poll.result_id is None if post_poll.open else post_poll.deadline is None)
    )


def check(campaign: Campaign) -> None:
    post_polls = PostPoll.objects.filter(campaign=campaign)
    ids = list(post_polls.order_by("pk").values_list("pk", flat=True))
    for start in range(0, len(ids), BATCH):
        some = post_polls.filter(pk__in=ids[start : start + BATCH]).prefetch_related("votes")
        if not all(map(_is_sound, some)):
            raise archive.damaged("a poll does not agree with its options or its votes")
    waits = Wait.objects.filter(campaign=campaign, vote=True)
    if waits.exclude(post__post_poll__open=True).exists():
        raise archive.damaged("a vote is awaited in no open poll")
