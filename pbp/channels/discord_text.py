"""Wording a Discord message, from what the whole table may see when it is sent."""

import re
from dataclasses import dataclass

from django.db.models import QuerySet

from pbp import access, links
from pbp.access import Viewer
from pbp.notices.models import Delivery, Notice, Webhook
from pbp.queries import notices, pings
from pbp.threads.models import Post

LONGEST_MESSAGE = 2000
MOST_POSTS = 30
MOST_PINGS = 50  # Discord takes a hundred ids

_FORMATTING = re.compile(r"[\\*_~`|<>\[\]#:]")


@dataclass
class Message:
    text: str
    posts: int  # how many it tells of
    last: int  # the id of the last post that it covers


@dataclass
class Pinging:
    text: str
    users: list[str]  # the only Discord users whom it may ping
    covers: list[int]  # deliveries' ids


def news_for(table: Viewer) -> QuerySet[Post]:
    return access.posts(table).filter(imported=None)


def of_pings(webhook: Webhook, waiting: QuerySet[Delivery]) -> Pinging | None:
    """None while an earlier post waits, since the move may be about it."""
    queued = dict(waiting.exclude(notice=None).order_by("id").values_list("notice", "pk"))
    if not queued:
        return None
    moves = Notice.objects.filter(pk__in=list(queued)[:MOST_PINGS], seen=False).order_by("id")
    table, ids = Viewer(webhook.campaign), pings.in_campaign(webhook.campaign)
    open_waits = access.possible_waits(table).select_related("thread", "procedure")
    waits = open_waits.in_bulk([notice.wait_id for notice in moves])
    pinging, said = Pinging("", [], list(queued.values())[:MOST_PINGS]), set()
    for notice in moves.select_related("seat"):
        wait, seat = waits.get(notice.wait_id), notice.seat
        if not (wait and seat and seat in ids and (seat.pk, wait.thread_id) not in said):
            continue
        if not (wait.seat_id == seat.pk or (wait.seat_id is None and seat.gm)):
            continue
        if not pinging.text and waiting.filter(post__created__lte=notice.created).exists():
            return None
        card = wait.procedure.number if wait.procedure else None
        link = links.my_move_later(table.campaign.slug, wait.thread.number, card)
        where = f"[{_plain(wait.thread.title)}](<{links.ascii_site()}{link}>)"
        line = f"<@{ids[seat]}> ({_plain(seat.name)}), it is your move in {where}\n"
        if _size(pinging.text + line) > LONGEST_MESSAGE and pinging.text:
            del pinging.covers[pinging.covers.index(queued[notice.pk]) :]
            break
        said.add((seat.pk, wait.thread_id))
        pinging.text += line
        pinging.users = list(dict.fromkeys([*pinging.users, ids[seat]]))
    return pinging


def of_posts(webhook: Webhook, waiting: QuerySet[Delivery]) -> Message:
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
            if glimpse.has_prose or glimpse.told or glimpse.witness:
                more = _paragraph(viewer, glimpse)
            if more and webhook.link_only:
                bare = f"[A new post](<{_link(viewer, glimpse)}>)\n{glimpse.witness}"
                return Message(bare.strip(), 1, post_id)
        if text and more and (singly or _size(text + more + ending) > LONGEST_MESSAGE):
            break
        text, count, last = text + more, count + bool(more), post_id
    return Message((text + ending).strip() if text else "", count, last)


def _link(viewer: Viewer, glimpse: notices.Glimpse) -> str:
    return links.ascii_site() + links.to("post", viewer.campaign.slug, glimpse.post.key)


def _paragraph(viewer: Viewer, glimpse: notices.Glimpse) -> str:
    post, link = glimpse.post, _link(viewer, glimpse)
    excerpt = f"> {_plain(glimpse.excerpt)}\n" if glimpse.excerpt else ""
    speaker, where = _plain(glimpse.speaker), f"[{_plain(post.thread.title)}](<{link}>)"
    if not glimpse.witness:
        return f"**{speaker}** in {where}\n{excerpt}\n"
    how = f"{links.ascii_site()}{links.to('roll-log', viewer.campaign.slug)}#check"
    use = f"-# With this you can [check later](<{how}>) that no roll so far was changed."
    return f"**{speaker}** closed the session in {where}\n{excerpt}{glimpse.witness}\n{use}\n\n"


def _plain(text: str) -> str:
    """Users' text on one line, unable to format, link or ping."""
    return _FORMATTING.sub(r"\\\g<0>", " ".join(text.split())).replace("@", "@\u200b")


def _size(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2
