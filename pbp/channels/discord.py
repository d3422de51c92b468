"""Posting to a campaign's Discord channel what the whole table may see, and pinging who asked."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import cast

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from pbp import links
from pbp.access import Viewer
from pbp.actions.notices import giving
from pbp.campaigns.models import Campaign, Seat
from pbp.channels import discord_api, discord_text, leases, protocol
from pbp.channels.discord_api import Answer, Outcome
from pbp.channels.discord_api import allowed as allowed
from pbp.channels.discord_text import Message, Pinging, news_for
from pbp.channels.errands import Errand
from pbp.channels.protocol import Channel
from pbp.notices.models import Delivery, Notice, Webhook
from pbp.queries import pings

GAP = timedelta(seconds=2)  # between a webhook's messages, unless Discord's headers ask for more
MOST_A_SWEEP = 50  # what Discord takes in a second from one host, whatever the webhook
MOST_AT_ONCE = 10
MOST_GATHERED = 1000  # of one campaign's posts, in one sweep
TOLD_AGAIN_AFTER = timedelta(days=1)
_REFUSALS = (Outcome.REFUSED, Outcome.MAYBE_REFUSED)


class Discord(Channel[Webhook]):
    name, outlets, most_at_once = "discord", Webhook, MOST_AT_ONCE

    def gather(self) -> bool:
        queued = protocol.deliveries(self)
        table = Viewer(cast(Campaign, OuterRef("campaign")))  # of each webhook's campaign
        there = queued.filter(outlet=OuterRef("thread__campaign"), post=OuterRef("pk"))
        news = news_for(table).filter(~Exists(there), id__gt=OuterRef("sent"))
        behind = Webhook.objects.filter(Exists(news), stopped=False).select_related("campaign")
        for webhook in behind.order_by("pk"):
            # A campaign's posts are made under its lock, so none can commit behind a later one.
            new = news_for(Viewer(webhook.campaign)).filter(~Exists(there), id__gt=webhook.sent)
            protocol.queue(
                Delivery(channel=self.name, outlet=webhook.pk, post_id=pk)
                for pk in new.order_by("id").values_list("id", flat=True)[:MOST_GATHERED]
            )
        return True

    def due(self, waiting: QuerySet[Delivery]) -> list[int]:
        stopped = Webhook.objects.filter(stopped=True).values("pk")
        return protocol.least_failed(self, waiting.exclude(outlet__in=stopped))[:MOST_A_SWEEP]

    def prepare(self, outlet: Webhook, waiting: QuerySet[Delivery]) -> Errand[Answer] | None:
        now = self.now
        if outlet.stopped:
            return None
        if not allowed(outlet.address):
            _stop(outlet, now, "The host does not allow this address.")
            return None
        if pinging := discord_text.of_pings(outlet, waiting):
            if pinging.text:
                return _ping(outlet, pinging, now)
            waiting.filter(pk__in=pinging.covers).delete()
        message = discord_text.of_posts(outlet, waiting)
        if not message.text:
            _move_on(outlet, message, now, link_only=False)
            return None
        return Errand(
            lambda: discord_api.post(outlet.address, message.text),
            lambda answer: _record(outlet, message, answer, now),
        )


def queue_pings(campaign: Campaign, moves: Sequence[Notice]) -> None:
    """Whether the whole table can see each move is judged when it is sent."""
    if moves and Webhook.objects.filter(campaign=campaign).exists():
        asked = pings.in_campaign(campaign)
        protocol.queue(
            Delivery(channel=Discord.name, outlet=campaign.pk, notice=notice)
            for notice in moves
            if notice.seat in asked and not notice.seen
        )


def _ping(webhook: Webhook, pinging: Pinging, now: datetime) -> Errand[Answer]:
    def finish(answer: Answer, **more: object) -> None:
        with transaction.atomic():
            Delivery.objects.filter(pk__in=pinging.covers).delete()
            leases.release(webhook, _next_turn(answer, now), **more)

    def record(answer: Answer) -> None:
        if answer.outcome is Outcome.SENT:
            finish(answer, trouble="")
        elif _readdressed(webhook):
            return
        elif answer.outcome in _REFUSALS:
            finish(answer, refusal=f"Discord refused a ping: {answer.why}.", refused_at=now)
        else:
            _try_later(webhook, answer, now)

    return Errand(lambda: discord_api.post(webhook.address, pinging.text, pinging.users), record)


def _next_turn(answer: Answer, now: datetime) -> datetime:
    return leases.latest(now) + max(GAP, answer.wait)


def _readdressed(webhook: Webhook) -> bool:
    """The GM gave another address while this one was answering."""
    return not leases.row(webhook).filter(address=webhook.address).exists()


def _move_on(webhook: Webhook, message: Message, next_turn: datetime, **more: object) -> None:
    with transaction.atomic():
        protocol.deliveries(Discord).filter(outlet=webhook.pk, post__lte=message.last).delete()
        leases.release(webhook, next_turn, sent=message.last, **more)


def _record(webhook: Webhook, message: Message, answer: Answer, now: datetime) -> None:
    if answer.outcome is Outcome.SENT:
        _move_on(webhook, message, _next_turn(answer, now), link_only=False, trouble="")
        if webhook.link_only:
            _tell_gms(webhook, now, "Discord refused a post’s words, and got only a link to it")
    elif _readdressed(webhook):
        return
    elif answer.outcome in _REFUSALS:
        _get_past_refusal(webhook, message, answer, now)
    else:
        _try_later(webhook, answer, now)


def _try_later(webhook: Webhook, answer: Answer, now: datetime) -> None:
    if answer.outcome is Outcome.TOO_FAST:
        next_turn = _next_turn(answer, now)
        leases.pause(webhook, next_turn)
        if answer.for_every_webhook:
            Webhook.objects.filter(not_before__lt=next_turn).update(not_before=next_turn)
    elif answer.outcome is Outcome.GONE:
        _stop(webhook, now, answer.why)  # Discord bans a host that keeps trying these
    else:
        leases.back_off(webhook, now, trouble=answer.why)
        if answer.outcome is Outcome.CHANNEL_TROUBLE and answer.why != webhook.trouble:
            _tell_gms(webhook, now, "Posts are not reaching Discord, and need your help")


def _get_past_refusal(webhook: Webhook, message: Message, answer: Answer, now: datetime) -> None:
    """Try its posts one at a time, then the one at fault as a bare link, then go on without it."""
    next_turn, refused = leases.latest(now) + GAP, f"Discord refused a post: {answer.why}."
    if message.posts > 1:
        leases.release(webhook, next_turn, singly_to=message.last)
    elif not webhook.link_only:
        said = f"{refused} A link goes in its place."
        leases.release(webhook, next_turn, link_only=True, refusal=said, refused_at=now)
    elif answer.outcome is Outcome.REFUSED:
        said = f"{refused} It was left out."
        skipped = {"link_only": False, "trouble": ""}
        _move_on(webhook, message, next_turn, refusal=said, refused_at=now, **skipped)
        _tell_gms(webhook, now, "Discord refused a post, which was left out")
    else:
        # Nothing of the post was in that message, so the post is not at fault, and is kept.
        trouble = f"Discord answered with {answer.why}."
        leases.back_off(webhook, now, trouble=trouble, link_only=False, refusal="", refused_at=None)


def _stop(webhook: Webhook, now: datetime, why: str) -> None:
    leases.release(webhook, now, stopped=True, trouble=why)
    _tell_gms(webhook, now, "Posts to Discord have stopped, and need a new address")


def _tell_gms(webhook: Webhook, now: datetime, text: str) -> None:
    campaign = webhook.campaign
    path = links.to("discord", campaign.slug).removeprefix(campaign.url)
    words = {"kind": Notice.Kind.TOLD, "text": text, "path": path}
    gms = [seat for seat in campaign.seats.filter(status=Seat.Status.ACTIVE) if seat.gm]
    lately = Notice.objects.filter(seat__in=gms, created__gt=now - TOLD_AGAIN_AFTER, **words)
    told = set(lately.values_list("seat", flat=True))
    giving.give(
        Notice(seat=seat, named=[], created=now, **words) for seat in gms if seat.pk not in told
    )
