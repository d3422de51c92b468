"""Adding a poll to one's own post."""

from __future__ import annotations

from collections.abc import Sequence

from games.refusal import Refusal
from pbp import audience, ledger
from pbp.access.post_polls import may_add
from pbp.actions.posts import posting
from pbp.actions.waits import votes
from pbp.campaigns.models import Campaign
from pbp.campaigns.verbs import Verb
from pbp.ledger import Act
from pbp.polls.models import MOST_OPEN, PostPoll
from pbp.threads.models import Post


@ledger.records(Verb.ADD_POLL)
def add_poll(
    act: Act,
    post: Post,
    question: str,
    options: Sequence[str],
    *,
    secret: bool = False,
    hours: int | None = None,
) -> None:
    """`options` are as `wording.read_options` gives them. The result is the poll's key."""
    posting.check_may_post(act, post.thread)
    parts = votes.prose_audiences(post)
    if not (parts and may_add(act.viewer, post)):
        raise Refusal("A poll can be added only to a post of your own that has text.")
    if hours and hours not in Campaign.Pace.values:  # an import would refuse it
        raise Refusal("Choose how long the poll stays open.")
    if PostPoll.objects.filter(post=post).exists():
        raise Refusal("This post already has a poll.")
    if (who := audience.any_of(parts)) not in parts:
        raise Refusal(
            "This post whispers to different people, and a poll would show them to each other. "
            "Add a line that they can all read, or put the poll on another post."
        )
    if (
        PostPoll.objects.filter(seat=act.seat, open=True, deadline__isnull=False).count()
        >= MOST_OPEN
    ):
        raise Refusal(f"The limit is {MOST_OPEN} open polls each. Close one of yours first.")
    post_poll = PostPoll.objects.create(
        campaign=act.campaign,
        post=post,
        seat=act.seat,
        question=question,
        options=list(options),
        secret=secret,
        made_for=who,
        audience=who,
        hours=hours or act.campaign.pace,
    )
    votes.update(act, [post_poll])
    votes.show(act, post_poll)
    act.done("", post_poll.key)
