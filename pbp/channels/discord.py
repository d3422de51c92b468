"""Posting to a campaign's Discord channel what the whole table may see."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import cast

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from pbp import access, links
from pbp.access import Viewer
from pbp.actions.notices import giving
from pbp.campaigns.models import Campaign, Seat
from pbp.channels import discord_api, leases, protocol
from pbp.channels.discord_api import Answer, Outcome
from pbp.channels.discord_api import allowed as allowed
from pbp.channels.errands import Errand
from pbp.channels.protocol import Channel
from pbp.notices.models import Delivery, Notice, Webhook
from pbp.queries import notices
from pbp.threads.models import Post

LONGEST_MESSAGE = 2000
GAP = timedelta(seconds=2)  # between a webhook's messages, unless Discord's headers ask for more
MOST_A_SWEEP = 50  # what Discord takes in a second from one host, whatever the webhook
MOST_AT_ONCE = 10
MOST_POSTS = 30
MOST_GATHERED = 1000  # of one campaign's posts, in one sweep
TOLD_AGAIN_AFTER = timedelta(days=1)

_FORMATTING = re.compile(r"[\\*_~`|<>\[\]#:]")


@dataclass
class _Message:
    text: str
    posts: int  # how many it tells of
    last: int  # the id of the last post that it covers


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
        message = _message(outlet, waiting)
        if not message.text:
            _move_on(outlet, message, now, link_only=False)
            return None
        return Errand(
            lambda: discord_api.post(outlet.address, message.text),
            lambda answer: _record(outlet, message, answer, now),
        )


def news_for(table: Viewer) -> QuerySet[Post]:
    return access.posts(table).filter(imported=None)


def _move_on(webhook: Webhook, message: _Message, next_turn: datetime, **more: object) -> None:
    with transaction.atomic():
        protocol.deliveries(Discord).filter(outlet=webhook.pk, post__lte=message.last).delete()
        leases.release(webhook, next_turn, sent=message.last, **more)


def _record(webhook: Webhook, message: _Message, answer: Answer, now: datetime) -> None:
    next_turn = leases.latest(now) + max(GAP, answer.wait)
    if answer.outcome is Outcome.SENT:
        _move_on(webhook, message, next_turn, link_only=False, trouble="")
        if webhook.link_only:
            _tell_gms(webhook, now, "Discord refused a post’s words, and got only a link to it")
    elif not leases.row(webhook).filter(address=webhook.address).exists():
        return  # the GM has given another address meanwhile
    elif answer.outcome is Outcome.TOO_FAST:
        leases.pause(webhook, next_turn)
        if answer.for_every_webhook:
            Webhook.objects.filter(not_before__lt=next_turn).update(not_before=next_turn)
    elif answer.outcome is Outcome.GONE:
        _stop(webhook, now, answer.why)  # Discord bans a host that keeps trying these
    elif answer.outcome in (Outcome.REFUSED, Outcome.MAYBE_REFUSED):
        _get_past_refusal(webhook, message, answer, now)
    else:
        leases.back_off(webhook, now, trouble=answer.why)
        if answer.outcome is Outcome.CHANNEL_TROUBLE and answer.why != webhook.trouble:
            _tell_gms(webhook, now, "Posts are not reaching Discord, and need your help")


def _get_past_refusal(webhook: Webhook, message: _Message, answer: Answer, now: datetime) -> None:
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


def _message(webhook: Webhook, waiting: QuerySet[Delivery]) -> _Message:
    """As many of the next posts as fit."""
    viewer = Viewer(webhook.campaign)
    unsent = waiting.filter(post__gt=webhook.sent).order_by("post_id")
    news = list(unsent.values_list("post", flat=True)[:MOST_POSTS])
    still_news = news_for(viewer).filter(pk__in=news).values_list("pk", flat=True)
    glimpses = notices.with_results(viewer, notices.glimpses(viewer, still_news))
    waits = access.possible_waits(viewer).order_by("id")
    awaited = ", ".join(dict.fromkeys(waits.values_list("who", flat=True)))
    ending = f"Waiting on: {_plain(awaited[:150])}" if awaited else ""
    singly = webhook.sent < webhook.singly_to
    text, count, last, told = "", 0, webhook.sent, set()
    for post_id in news:
        more = ""
        if glimpse := glimpses.get(post_id):
            if glimpse.post.procedure and (glimpse.post.procedure, glimpse.told) in told:
                glimpse.told = ""  # each of a test's steps tells how it stands now
            told.add((glimpse.post.procedure, glimpse.told))
            more = _paragraph(viewer, glimpse) if glimpse.has_prose or glimpse.told else ""
            if more and webhook.link_only:
                return _Message(f"[A new post](<{_link(viewer, glimpse)}>)", 1, post_id)
        if text and more and (singly or _size(text + more + ending) > LONGEST_MESSAGE):
            break
        text, count, last = text + more, count + bool(more), post_id
    return _Message((text + ending).strip() if text else "", count, last)


def _link(viewer: Viewer, glimpse: notices.Glimpse) -> str:
    return links.ascii_site() + links.to("post", viewer.campaign.slug, glimpse.post.key)


def _paragraph(viewer: Viewer, glimpse: notices.Glimpse) -> str:
    post, link = glimpse.post, _link(viewer, glimpse)
    excerpt = f"> {_plain(glimpse.excerpt)}\n" if glimpse.excerpt else ""
    return f"**{_plain(glimpse.speaker)}** in [{_plain(post.thread.title)}](<{link}>)\n{excerpt}\n"


def _plain(text: str) -> str:
    """Users' text on one line, unable to format, link or ping."""
    return _FORMATTING.sub(r"\\\g<0>", " ".join(text.split())).replace("@", "@\u200b")


def _size(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2
