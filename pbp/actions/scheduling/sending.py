"""Sending a scheduled post once, as an ordinary post by its author, or holding it for a GM."""

from __future__ import annotations

from datetime import datetime

from django.utils.text import Truncator

from games.refusal import Refusal
from pbp import audience, ledger, links, markup
from pbp.access import Viewer
from pbp.access.scheduling import scheduled_posts
from pbp.actions.notices import giving
from pbp.actions.posts import posting, writing
from pbp.actions.scheduling import planning
from pbp.actions.turns import asking
from pbp.campaigns.models import Event
from pbp.campaigns.verbs import Verb
from pbp.jobs import for_each
from pbp.ledger import Act, Submission
from pbp.limits import quota
from pbp.queries import asks
from pbp.queries.cast import Cast
from pbp.scheduling.models import LONGEST_REASON, ScheduledPost

_CHANGED = "This post has just been changed. Read it again before you send it."


def _read(post: ScheduledPost) -> markup.Parsed:
    """Its names and languages mean whom they do now."""
    author = post.seat
    if not (author.gm and author.active and author.user and author.user.is_active):
        raise Refusal("Its author is no longer a GM here. Edit and save it to make it yours.")
    return posting.read_prose(Viewer(post.campaign, author), post.source)


@ledger.records(Verb.POST_SCHEDULED, gm=True)
def _post(act: Act, key: str, version: int, prose: markup.Parsed, *, by_hand: bool) -> None:
    """The row goes in the same transaction as the post is made, so only one sender finds it."""
    waiting = planning.find(act, key)
    if waiting.version != version or (waiting.held and not by_hand):
        raise Refusal(_CHANGED)
    if act.campaign.signalled and not by_hand:
        raise Refusal("Someone had asked to pause the scene.")
    posting.check_may_post(act, waiting.thread)
    planning.check_text(prose)
    number = waiting.character.number if waiting.character else None
    voice = writing.voice_for(act, number, waiting.speaker)
    waiting.delete()
    quota.check_room(act.seat.user_id, quota.size_of(prose))
    post = posting.add(act, waiting.thread, prose=prose, voice=voice)
    if waiting.ask_seats:
        able = asks.askable(act.campaign, Cast(act.campaign, act.now), post.thread, post)
        if seats := [seat.number for seat in able if seat.number in waiting.ask_seats]:
            asking.ask(act.submission, post, seats, waiting.ask_hours)
    planning.recount(act)
    act.done("", post.key)


@ledger.records(Verb.SEND_SCHEDULED, gm=True)
def _send_early(act: Act, key: str, version: int, prose: markup.Parsed | None) -> None:
    waiting = planning.find(act, key)
    if prose is None or waiting.version != version:
        raise Refusal(_CHANGED)
    author = Submission(act.campaign, waiting.seat, at=act.now)
    sent = _post(author, key, version, prose, by_hand=True)
    act.done(f"Sent a scheduled post in “{waiting.thread.title}”", sent.result)


def send_now(by: Submission, key: str, version: int) -> Event:
    """Even with the post gone, the ledger is asked: it knows a button that was pressed twice."""
    post = scheduled_posts(Viewer(by.campaign, by.seat)).filter(key=key, version=version).first()
    return _send_early(by, key, version, _read(post) if post else None)


@ledger.records(Verb.HOLD_SCHEDULED)
def _hold(act: Act, post_id: int, version: int, reason: str) -> None:
    same = ScheduledPost.objects.filter(pk=post_id, version=version, held="")
    post = same.select_related("thread").first()
    if post is None:
        raise Refusal("Another sweep, or a GM, came first.")
    same.update(held=Truncator(reason).chars(LONGEST_REASON))
    news = f"A scheduled post in “{post.thread.title}” was not sent. {reason}"
    giving.tell(act, giving.other_gms(act), news, links.to("scheduled-posts", act.campaign.slug))
    act.noticed_by(audience.GMS)
    act.done(f"A scheduled post in “{post.thread.title}” was held")


def _send_or_hold(post_id: int, now: datetime) -> None:
    due = ScheduledPost.objects.filter(pk=post_id, held="", due__lte=now)
    if post := due.select_related("campaign", "seat__user").first():
        try:
            author = Submission(post.campaign, post.seat, at=now)
            _post(author, post.key, post.version, _read(post), by_hand=False)
        except Refusal as refusal:
            _hold(Submission(post.campaign, at=now), post_id, post.version, refusal.message)


def send_scheduled_posts(now: datetime) -> None:
    due = ScheduledPost.objects.filter(held="", due__lte=now).order_by("due", "id")
    for_each(list(due.values_list("pk", flat=True)), lambda pk: _send_or_hold(pk, now))
