"""Keeping a poll on a post true to that post, and its Wait rows true to who is yet to vote."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from datetime import timedelta
from functools import reduce

from pbp import audience, links
from pbp.access import Viewer
from pbp.campaigns.models import Seat
from pbp.ledger import Act
from pbp.markup import stored
from pbp.play.models import Wait
from pbp.polls import wording
from pbp.polls.models import TIME_TO_MEND, PostPoll
from pbp.queries.asks import may_answer, name_of
from pbp.queries.cast import Cast
from pbp.threads.models import EXCERPT, Part, Post


def prose_audiences(post: Post) -> list[str]:
    """Everyone sees the stub of a post that was edited into a secret, but not its poll."""
    parts = post.parts.filter(kind=Part.Kind.PROSE, current=True).exclude(html=stored.WITHDRAWN)
    return list(parts.values_list("audience", flat=True).distinct())


def show(act: Act, post_poll: PostPoll) -> None:
    act.noticed_by(audience.both(post_poll.post.thread.audience, post_poll.audience))


def word_result(act: Act, post_poll: PostPoll, line: Part) -> None:
    """The line quotes the poll only while its post is up."""
    live = post_poll.post.state == Post.State.LIVE
    line.text = wording.result_line(post_poll) if live else "A poll has closed."
    line.excerpt = line.text[:EXCERPT]
    address = links.to("post", act.campaign.slug, post_poll.post.key)
    line.html = stored.line_with_link(line.text, address, "See the poll")


def follow_post(act: Act, post: Post) -> None:
    """After it was edited, taken down or restored, or one of its secrets gained readers.

    A whispered poll spreads only to those who can now read every word of its post.
    """
    post_poll = PostPoll.objects.filter(post=post).first()
    if post_poll is None:
        return
    post_poll.post = post
    if parts := prose_audiences(post):
        widest = audience.any_of([post_poll.made_for, reduce(audience.both, parts)])
        who = audience.both(widest, audience.any_of(parts))
        if who != post_poll.audience:
            show(act, post_poll)
            post_poll.audience = who
            post_poll.save(update_fields=["audience"])
            show(act, post_poll)
    for line in Part.objects.filter(post=post_poll.result_id).select_related("post__thread"):
        before = line.text
        word_result(act, post_poll, line)
        if line.text != before:
            line.save_wording()
            act.noticed_by(audience.both(line.post.thread.audience, line.audience))
    update(act, [post_poll] if post_poll.open else [])


def tidy(act: Act) -> None:
    """After seats, characters or threads have changed."""
    running = PostPoll.objects.filter(campaign=act.campaign, open=True)
    texts = ("post__source", "post__thread__notes", "post__thread__notes_html")
    update(act, running.select_related("post__thread").defer(*texts).prefetch_related("votes"))


def update(act: Act, post_polls: Iterable[PostPoll]) -> None:
    """A wait that still stands keeps its row, and so is announced and reminded of once."""
    if not (post_polls := list(post_polls)):
        return
    cast = Cast(act.campaign, act.now)
    standing: dict[int | None, dict[int | None, Wait]] = defaultdict(dict)
    for wait in Wait.objects.filter(vote=True, post__in=[each.post_id for each in post_polls]):
        standing[wait.post_id][wait.seat_id] = wait
    for post_poll in post_polls:
        thread, rows = post_poll.post.thread, standing[post_poll.post_id]
        voted = {vote.seat_id for vote in post_poll.votes.all()}
        held = post_poll.post.state != Post.State.LIVE or thread.locked or thread.archived
        awaited = [
            seat
            for seat in cast.seats.values()
            if not held
            and seat.pk not in voted
            and may_answer(Viewer(act.campaign, seat), cast, thread, post_poll.audience)
        ]
        # Its author's own vote, or a GM's, does not speak for a table that is away.
        heard = any(not cast.seats[pk].gm for pk in voted - {post_poll.seat_id})
        changed = _set_deadline(act, post_poll, held=held, all_in=heard and not awaited)
        for seat in awaited:
            wait = rows.pop(seat.pk) if seat.pk in rows else _new_wait(act, post_poll, seat)
            fresh = thread.pk, post_poll.audience, name_of(seat, cast.played, thread)
            was = wait.thread_id, wait.audience, wait.who
            if was != fresh or wait.deadline != post_poll.deadline:
                wait.thread_id, wait.audience, wait.who = fresh
                wait.deadline, changed = post_poll.deadline, True
                wait.save()
        if rows:
            Wait.objects.filter(pk__in=[wait.pk for wait in rows.values()]).delete()
        if changed or rows:
            show(act, post_poll)


def _new_wait(act: Act, post_poll: PostPoll, seat: Seat) -> Wait:
    return Wait(
        campaign=act.campaign,
        seat=seat,
        post=post_poll.post,
        vote=True,
        what=f"vote on “{post_poll.question}”",
        announced=seat.pk == post_poll.seat_id,  # its author needs no telling
    )


def _set_deadline(act: Act, post_poll: PostPoll, *, held: bool, all_in: bool) -> bool:
    """A poll that was held starts afresh. One that awaits nobody more is soon due."""
    deadline = post_poll.deadline or act.now + timedelta(hours=post_poll.hours)
    wanted = None if held else min(deadline, act.now + TIME_TO_MEND) if all_in else deadline
    if wanted == post_poll.deadline:
        return False
    post_poll.deadline = wanted
    post_poll.save(update_fields=["deadline"])
    return True
