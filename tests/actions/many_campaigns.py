"""Campaigns in which the sweep has much to watch and nothing to do."""

from datetime import timedelta

from django.utils import timezone

from pbp.accounts.models import User
from pbp.campaigns.models import Campaign, Event, Invite, Party, Seat
from pbp.notices.models import Delivery, Mailbox, Notice, Webhook
from pbp.play.models import Procedure, Wait
from pbp.threads.models import Post, Thread


def add_idle_campaigns(count):
    """Each has a step and an ask pending, a seat away, a digest waiting, and a quiet webhook.

    Every fifth is paused, with its deadlines past. They are rows only, and cannot be played.
    """
    now, first = timezone.now(), Campaign.objects.count()
    numbers = range(first, first + count)

    def make(model, rows):
        return model.objects.bulk_create(model(**row) for row in rows)

    def deadline(campaign):
        return now + timedelta(hours=-5 if campaign.status == "paused" else 11)

    campaigns = make(
        Campaign,
        (
            {"slug": f"idle-{n}", "game": "torg", "status": "active" if n % 5 else "paused"}
            for n in numbers
        ),
    )
    week = {"away_from": now.date() - timedelta(3), "away_until": now.date() + timedelta(3)}
    here = make(User, ({"username": f"here-{n}", "has_notices": True} for n in numbers))
    gone = make(User, ({"username": f"gone-{n}", **week} for n in numbers))
    seats, _ = (
        make(
            Seat,
            (
                {"campaign": campaign, "user": user, "role": "player", **more}
                for campaign, user in zip(campaigns, users, strict=True)
            ),
        )
        for users, more in ((here, {"number": 1}), (gone, {"number": 2, "away": True}))
    )
    parties = make(Party, ({"campaign": it, "number": 1} for it in campaigns))
    threads = make(Thread, ({"campaign": it.campaign, "party": it, "number": 1} for it in parties))
    events = make(Event, ({"campaign": it, "at": now, "session": 1} for it in campaigns))
    posts = make(
        Post,
        (
            {"thread": thread, "event": event, "seq": 1, "created": now}
            for thread, event in zip(threads, events, strict=True)
        ),
    )
    steps = make(
        Procedure,
        (
            {"campaign": it.campaign, "thread": it, "number": 1, "deadline": deadline(it.campaign)}
            for it in threads
        ),
    )
    waits = make(
        Wait,
        (
            {"campaign": step.campaign, "thread": step.thread, "seat": seat, **on}
            | {"deadline": step.deadline, "announced": True}
            for seat, step, post in zip(seats, steps, posts, strict=True)
            for on in ({"procedure": step}, {"post": post})
        ),
    )
    notices = make(
        Notice,
        (
            {"seat": it.seat, "wait": it, "kind": "move", "created": now, "to_mail": True}
            for it in waits
        ),
    )
    make(Delivery, ({"channel": "mail", "outlet": it.seat.user_id, "notice": it} for it in notices))
    make(Mailbox, ({"user": it, "mode": "daily", "not_before": now} for it in here))
    make(
        Webhook,
        (
            {"campaign": it.thread.campaign, "address": "none", "sent": it.pk, "not_before": now}
            for it in posts
        ),
    )
    tomorrow = now + timedelta(days=1)
    make(Invite, ({"campaign": it, "number": 1, "expires": tomorrow} for it in campaigns))
