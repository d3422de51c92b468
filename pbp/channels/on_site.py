"""Making notices of new posts and waits, reminding before deadlines, and clearing old ones."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import DurationField, ExpressionWrapper, F, Q, QuerySet, Value
from django.db.models.lookups import LessThanOrEqual

from pbp.access import Viewer
from pbp.actions.notices import giving
from pbp.campaigns.models import Campaign, Seat, running_campaign
from pbp.channels import discord
from pbp.jobs import for_each
from pbp.notices.models import Fresh, Notice
from pbp.play.models import Wait
from pbp.queries.notices import away, read_by_bookmark
from pbp.threads.models import Post

KEPT = timedelta(days=60)
LONGEST_WARNING = timedelta(hours=12)
STILL_LOOKING = timedelta(minutes=2)


def update_notices(now: datetime) -> None:
    posts = Post.objects.filter(pk__in=Fresh.objects.values("post"))
    waits = Wait.objects.filter(running_campaign())
    waits = waits.select_related("campaign", "thread", "procedure")
    try:
        for_each(
            posts.select_related("thread__campaign").defer("source").order_by("id"),
            lambda post: _announce_post(post, now),
        )
        for_each(waits.filter(announced=False), lambda wait: _announce_wait(wait, now))
        for_each(
            waits.filter(pk__in=_due_a_reminder(now).values("wait")),
            lambda wait: _remind(wait, now),
        )
    finally:
        _clear_away(now)
        giving.set_marks()


def _readers(campaign: Campaign, *audiences: str) -> list[Seat]:
    seats = campaign.seats.filter(status=Seat.Status.ACTIVE)
    return [seat for seat in seats if all(map(Viewer(campaign, seat).sees, audiences))]


@transaction.atomic
def _announce_post(post: Post, now: datetime) -> None:
    taken, _ = Fresh.objects.filter(post=post).delete()
    if taken:
        campaign = post.thread.campaign
        # An edit may have told them of it already, or they may have read it.
        told = {post.seat_id, *Notice.objects.filter(post=post).values_list("seat", flat=True)}
        giving.give(
            Notice(seat=seat, kind=Notice.Kind.POST, post=post, created=now)
            for seat in _readers(campaign, post.thread.audience, post.audience)
            if seat.pk not in told and not Viewer(campaign, seat).sees(post.spared)
        )


def _first_to_set(wait: Wait, flag: str) -> bool:
    """Under the campaign's lock, or a move could delete the wait just as it gains a notice."""
    Campaign.objects.select_for_update(no_key=True).get(pk=wait.campaign_id)
    return bool(Wait.objects.filter(Q((flag, False)), pk=wait.pk).update(**{flag: True}))


@transaction.atomic
def _announce_wait(wait: Wait, now: datetime) -> None:
    if not _first_to_set(wait, "announced"):
        return
    mover = _just_moved(wait, now)
    moves = [
        Notice(seat=seat, kind=Notice.Kind.MOVE, wait=wait, created=now, seen=seat.pk == mover)
        for seat in _readers(wait.campaign, wait.thread.audience, wait.audience)
        if seat.pk == wait.seat_id or (seat.gm and wait.seat_id is None)
    ]
    discord.queue_pings(wait.campaign, giving.give(moves))


def _just_moved(wait: Wait, now: datetime) -> int | None:
    """The seat that just moved in this test, which can see its next step and needs no notice."""
    if wait.procedure is None:
        return None
    last = wait.thread.posts.defer("source").order_by("id").last()
    if last and last.procedure == wait.procedure.number:
        return last.seat_id if abs(now - last.created) < STILL_LOOKING else None
    return None


def _due_a_reminder(now: datetime) -> QuerySet[Notice]:
    """The notices of moves for which three quarters of the time have gone."""
    left, gone = F("wait__deadline") - Value(now), Value(now) - F("created")
    return Notice.objects.filter(
        LessThanOrEqual(ExpressionWrapper(left * 3, DurationField()), gone),
        kind=Notice.Kind.MOVE,
        wait__reminded=False,
        wait__deadline__range=(now, now + LONGEST_WARNING),
        seat__away=False,
    )


def _remind(wait: Wait, now: datetime) -> None:
    """Once."""
    told = _due_a_reminder(now).filter(wait=wait).select_related("seat__user")
    due = [notice.seat for notice in told if notice.seat and not away(notice.seat, now)]
    if not due:
        return
    with transaction.atomic():
        if _first_to_set(wait, "reminded"):
            giving.give(
                Notice(seat=seat, kind=Notice.Kind.REMINDER, wait=wait, created=now) for seat in due
            )


def _clear_away(now: datetime) -> None:
    """Mark the notices of posts that were read or removed as seen, and delete old notices."""
    gone = Q(post__state__in=[Post.State.DELETED, Post.State.HIDDEN])
    left = Q(seat__status__in=[Seat.Status.GONE, Seat.Status.BANNED])
    stale = Notice.objects.filter(read_by_bookmark() | gone | left, seen=False)
    if stale.exists():
        stale.update(seen=True, to_mail=False)
    old = Notice.objects.filter(created__lt=now - KEPT, to_mail=False, wait=None)
    if old.exists():
        old.delete()
