"""A post's poll as one viewer sees it. Nothing else reads a secret one's choices or tallies out."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Count, Exists, F, OuterRef, Subquery

from pbp.access import Viewer
from pbp.access.post_polls import knows_own_choice, may_add, may_close, post_polls
from pbp.play.models import Wait
from pbp.polls import wording
from pbp.polls.models import PostPoll, SecretChoice, Vote
from pbp.queries import asks, packed
from pbp.queries.cast import Cast
from pbp.threads.models import Post, Thread

_COLUMNS = ("key", "question", "options", "secret", "audience", "open", "deadline", "tallies")


@dataclass(frozen=True, slots=True)
class Option:
    text: str
    votes: int | None  # none while it is kept back
    names: str
    mine: bool


@dataclass(frozen=True, slots=True)
class PollCard:
    key: str
    question: str
    options: tuple[Option, ...]
    secret: bool
    whispered: bool
    deadline: datetime | None  # none if it is closed, or its clock is stopped
    outcome: str  # empty while it is open
    voters: int
    all_in: bool  # nobody more is awaited, which has brought its deadline forward
    may_vote: bool


def columns(viewer: Viewer, path: str) -> dict[str, Any]:
    """What `of_row` needs, for a query that reaches its posts by this path."""
    here = OuterRef(f"{path}post_poll")
    found: dict[str, Any] = {f"poll_{name}": F(f"{path}post_poll__{name}") for name in _COLUMNS}
    found |= {
        "poll_votes": packed.by_seat(Vote.objects.filter(post_poll=here), "option"),
        "poll_awaits": Exists(Wait.objects.filter(vote=True, post__post_poll=here)),
        "poll_author": F(f"{path}post_poll__seat"),
        "poll_state": F(f"{path}state"),
        "poll_kind": F(f"{path}thread__kind"),
    }
    if knows_own_choice(viewer):
        own = SecretChoice.objects.filter(post_poll=here, seat=viewer.seat)
        found["poll_choice"] = Subquery(own.values("option")[:1])
    return found


def of_row(viewer: Viewer, cast: Cast, row: Mapping[str, Any]) -> PollCard | None:
    if not (
        row["poll_key"]
        and row["poll_state"] == Post.State.LIVE
        and viewer.sees(row["poll_audience"])
    ):
        return None
    thread = Thread(kind=row["poll_kind"])
    votes = [
        (seat, asks.name_of(seat, cast.played, thread), option)
        for pk, option in packed.unpacked(row["poll_votes"])
        if (seat := cast.seats.get(pk))
    ]
    texts, secret, is_open = row["poll_options"], row["poll_secret"], row["poll_open"]
    tallies = [] if secret and is_open else row["poll_tallies"]
    options = []
    for place, text in enumerate(texts):
        chose = {seat: name for seat, name, option in votes if option == str(place)}
        mine = viewer.seat in chose or row.get("poll_choice") == place
        options.append(
            Option(text, tallies[place] if tallies else None, ", ".join(chose.values()), mine)
        )
    heard = any(not seat.gm and seat.pk != row["poll_author"] for seat, _, _ in votes)
    running = viewer.campaign.running
    return PollCard(
        key=row["poll_key"],
        question=row["poll_question"],
        options=tuple(options),
        secret=secret,
        whispered=bool(row["poll_audience"]),
        deadline=row["poll_deadline"] if running else None,
        outcome="" if is_open else wording.outcome(texts, tallies, len(votes)),
        voters=len(votes),
        all_in=heard and not row["poll_awaits"],
        may_vote=row["poll_deadline"] is not None and not viewer.barred(thread),
    )


def text_of(viewer: Viewer, post: Post) -> str:
    """To follow the post's own text, in a report. Empty if it has no poll."""
    found = post_polls(viewer).filter(post=post).first()
    return f" Poll: {found.question} {' / '.join(found.options)}" if found else ""


def results_told_by(viewer: Viewer, post_ids: Sequence[int]) -> dict[int | None, str]:
    """The question and outcome of each poll whose result is one of these posts."""
    if not post_ids:
        return {}
    closed = post_polls(viewer).filter(result__in=post_ids).annotate(voters=Count("votes"))
    return {
        each.result_id: f"“{each.question}” "
        + wording.outcome(each.options, each.tallies, each.voters)
        for each in closed
    }


def for_menu(viewer: Viewer, post: Post) -> tuple[bool, PostPoll | None]:
    """Whether the viewer may add a poll to it, and any poll of its that they may close."""
    if not viewer.plays:
        return False, None
    found = post_polls(viewer).filter(post=post).select_related("post").first()
    if found is None:
        return may_add(viewer, post) and not viewer.barred(post.thread), None
    return False, found if found.open and may_close(viewer, found) else None
