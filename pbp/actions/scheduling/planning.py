"""Scheduling a post, changing it, and taking it back. Only the GMs can tell that any is there."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime, timedelta

from games.refusal import Refusal
from pbp import audience, ledger, markup
from pbp.access.scheduling import scheduled_posts
from pbp.actions.posts import posting, writing
from pbp.campaigns.models import Campaign, Seat
from pbp.campaigns.verbs import Verb
from pbp.ledger import Act
from pbp.queries.drafts import reply_box
from pbp.scheduling.models import MOST_SCHEDULED, ScheduledPost
from pbp.threads.models import Thread
from pbp.writing.models import Draft

FURTHEST = timedelta(days=366)
NO_DICE = "A scheduled post cannot hold dice or a move, since only a person can roll."
GONE = "This post is no longer scheduled: it has been sent or cancelled."


@dataclass(frozen=True)
class Plan:
    """When a text is to be sent, in whose voice, and who is asked to answer it."""

    due: datetime
    character: int | None = None
    name: str = ""
    ask_seats: tuple[int, ...] = ()
    ask_hours: int = 24


def check_text(prose: markup.Parsed) -> None:
    if not prose.parts:
        raise Refusal("Write something first.", "body")
    if prose.rolls:
        raise Refusal(f"{NO_DICE} Take the roll tag out, or post it now.", "body")


def _check_time(act: Act, due: datetime) -> None:
    if due <= act.now:
        raise Refusal("That time has passed. Choose one that is still to come.")
    if due > act.now + FURTHEST:
        raise Refusal("A post can be scheduled up to a year ahead. Check the date.")


def recount(act: Act) -> None:
    """After any change. It is not through `act.set`, since no undo could bring a post back."""
    posts = ScheduledPost.objects.filter(campaign=act.campaign)
    act.campaign.scheduled_in = sorted(posts.values_list("thread__number", flat=True))
    Campaign.objects.filter(pk=act.campaign.pk).update(scheduled_in=act.campaign.scheduled_in)
    act.noticed_by(audience.GMS)


def find(act: Act, key: str) -> ScheduledPost:
    post = scheduled_posts(act.viewer).select_related("thread", "seat").filter(key=key).first()
    if post is None:
        raise Refusal(GONE)
    return post


def _save(act: Act, post: ScheduledPost, prose: markup.Parsed, plan: Plan) -> None:
    check_text(prose)
    post.character = writing.voice_for(act, plan.character, plan.name).character
    post.source, post.speaker, post.due = prose.source, plan.name, plan.due
    post.ask_seats, post.ask_hours = sorted(plan.ask_seats), plan.ask_hours
    post.save()
    recount(act)


@ledger.records(Verb.SCHEDULE_POST, gm=True)
def schedule_post(act: Act, thread: Thread, prose: markup.Parsed, plan: Plan) -> None:
    posting.check_may_post(act, thread)
    _check_time(act, plan.due)
    if ScheduledPost.objects.filter(campaign=act.campaign).count() >= MOST_SCHEDULED:
        raise Refusal(f"A campaign can have {MOST_SCHEDULED} scheduled posts. Send or cancel one.")
    post = ScheduledPost(campaign=act.campaign, thread=thread, seat=act.seat)
    _save(act, post, prose, plan)
    act.done(f"Scheduled a post in “{thread.title}”", post.key)


@ledger.records(Verb.EDIT_SCHEDULED, gm=True)
def edit_scheduled(act: Act, key: str, version: int, prose: markup.Parsed, plan: Plan) -> None:
    """Whoever rewords it becomes its author, so that nobody posts in another's name."""
    post = find(act, key)
    if version != post.version:
        raise Refusal(
            "This post was changed while you were writing. Look at it in the list, "
            "then save again to replace that version with yours."
        )
    if plan.due != post.due:
        _check_time(act, plan.due)
    if post.held:
        post.held = "" if plan.due > act.now else "Its time has passed."
    if prose.source != post.source or not (post.seat.gm and post.seat.active and post.seat.user_id):
        post.seat = act.seat
    post.version += 1
    _save(act, post, prose, plan)
    act.done(f"Changed a scheduled post in “{post.thread.title}”", key)


@ledger.records(Verb.CANCEL_SCHEDULED, gm=True, anytime=True)
def cancel_scheduled(act: Act, key: str) -> None:
    """Its text becomes a draft: in the reply box if that is empty, or else under it."""
    post, drafts = find(act, key), Draft.objects.select_for_update()
    number = post.thread.number
    draft, _ = drafts.get_or_create(seat=act.seat, place=reply_box(number))
    if draft.body:
        draft = Draft(seat=act.seat, place=f"t/{number}/scheduled/{key}/")
    draft.body, draft.version = post.source, draft.version + 1
    draft.writer = draft.sent = draft.key = ""
    draft.save()
    post.delete()
    recount(act)
    act.done(f"Cancelled a scheduled post in “{post.thread.title}”")


def forget_author(act: Act, seat: Seat) -> None:
    """An erased account's unsent text goes with it, as its drafts do."""
    ScheduledPost.objects.filter(seat=seat).delete()
    recount(act)


def hold_overdue(act: Act) -> None:
    """On import: a post whose time passed while the campaign was in a file waits for a GM."""
    overdue = ScheduledPost.objects.filter(campaign=act.campaign, held="", due__lte=act.now)
    overdue.update(held="Its time passed before the campaign was imported.")
    recount(act)
