"""Posting to a campaign's Discord channel what the whole table may see."""

import json
import re
from datetime import datetime, timedelta
from email.message import Message
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from itertools import islice
from urllib.parse import urlsplit

from django.conf import settings
from django.utils import timezone
from django.views.decorators.debug import sensitive_variables

from pbp import access, links
from pbp.access import Viewer
from pbp.channels import leases
from pbp.jobs import for_each
from pbp.notices.models import Webhook
from pbp.queries import notices

LONGEST_MESSAGE = 2000
GAP = timedelta(seconds=2)  # between a webhook's messages, unless Discord's headers ask for more
MOST_A_SWEEP = 50  # what Discord takes in a second from one host, whatever the webhook
SUPPRESS_EMBEDS = 1 << 2
TIMEOUT_SECONDS = 10
MOST_POSTS = 30
GONE = (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND)

_ID_AND_TOKEN = re.compile(r"\d+/[\w-]+(\?thread_id=\d+)?", re.ASCII)
_FORMATTING = re.compile(r"[\\*_~`|<>\[\]#:]")


def allowed(address: str) -> bool:
    prefixes = (prefix.strip().rstrip("/") + "/" for prefix in settings.WEBHOOK_PREFIXES)
    return any(
        address.startswith(prefix) and _ID_AND_TOKEN.fullmatch(address.removeprefix(prefix))
        for prefix in prefixes
    )


def send_to_discord(now: datetime) -> None:
    ready = Webhook.objects.filter(stopped=False, not_before__lte=now).order_by("not_before")
    with_news = filter(_unsent, ready.select_related("campaign"))
    for_each(islice(with_news, MOST_A_SWEEP), lambda webhook: _send_news(webhook, now))


def _unsent(webhook: Webhook) -> list[int]:
    """A campaign's posts are made under its lock, so none can commit behind a later one."""
    posts = access.posts(Viewer(webhook.campaign)).filter(id__gt=webhook.sent)
    return list(posts.order_by("id").values_list("id", flat=True)[:MOST_POSTS])


def _send_news(webhook: Webhook, now: datetime) -> None:
    if not leases.claim(webhook, now):
        return
    if not allowed(webhook.address):
        leases.release(webhook, now, stopped=True, trouble="The host does not allow this address.")
        return
    text, last = _message(webhook)
    if not text:
        leases.release(webhook, now, sent=last)
        return
    try:
        status, headers = _post(webhook.address, text)
    except (OSError, HTTPException):
        leases.back_off(webhook, now, trouble="Discord could not be reached.")
        return
    next_turn = max(now, timezone.now()) + max(GAP, _asked_to_wait(headers))
    if status in (HTTPStatus.OK, HTTPStatus.NO_CONTENT):
        leases.release(webhook, next_turn, sent=last, trouble="")
    elif status == HTTPStatus.TOO_MANY_REQUESTS:
        leases.release(webhook, next_turn)
        if headers.get("X-RateLimit-Global"):
            Webhook.objects.filter(not_before__lt=next_turn).update(not_before=next_turn)
    elif status in GONE:
        # Discord bans a host that keeps trying these.
        leases.release(webhook, now, stopped=True, trouble="Discord no longer knows this webhook.")
    else:
        leases.back_off(webhook, now, trouble=f"Discord answered with error {status}.")


def _message(webhook: Webhook) -> tuple[str, int]:
    """As many of the next posts as fit, and the id of the last that it covers."""
    viewer, news = Viewer(webhook.campaign), _unsent(webhook)
    glimpses = notices.with_results(viewer, notices.glimpses(viewer, news))
    waits = access.waits(viewer).order_by("id")
    awaited = ", ".join(dict.fromkeys(waits.values_list("who", flat=True)))
    ending = f"Waiting on: {_plain(awaited[:150])}" if awaited else ""
    text, last, told = "", webhook.sent, set()
    for post_id in news:
        more = ""
        if glimpse := glimpses.get(post_id):
            if glimpse.post.procedure and (glimpse.post.procedure, glimpse.told) in told:
                glimpse.told = ""  # each of a test's steps tells how it stands now
            told.add((glimpse.post.procedure, glimpse.told))
            more = _paragraph(viewer, glimpse) if glimpse.has_prose or glimpse.told else ""
        if text and _size(text + more + ending) > LONGEST_MESSAGE:
            break
        text, last = text + more, post_id
    return (text + ending).strip() if text else "", last


def _paragraph(viewer: Viewer, glimpse: notices.Glimpse) -> str:
    post = glimpse.post
    link = links.site() + links.to("post", viewer.campaign.slug, post.key)
    excerpt = f"> {_plain(glimpse.excerpt)}\n" if glimpse.excerpt else ""
    return f"**{_plain(glimpse.speaker)}** in [{_plain(post.thread.title)}](<{link}>)\n{excerpt}\n"


def _plain(text: str) -> str:
    """Users' text on one line, unable to format, link or ping."""
    return _FORMATTING.sub(r"\\\g<0>", " ".join(text.split())).replace("@", "@\u200b")


def _size(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _asked_to_wait(headers: Message) -> timedelta:
    spent = headers.get("X-RateLimit-Remaining") == "0"
    asked = headers.get("Retry-After") or (spent and headers.get("X-RateLimit-Reset-After"))
    seconds = re.fullmatch(r"\d{1,6}(\.\d+)?", asked or "")
    return timedelta(seconds=float(seconds[0]) if seconds else 0)


@sensitive_variables()
def _post(address: str, text: str) -> tuple[int, Message]:
    """http.client follows no redirect, and names no address in its errors."""
    url = urlsplit(address)
    payload = {"content": text, "allowed_mentions": {"parse": []}, "flags": SUPPRESS_EMBEDS}
    connect = HTTPSConnection if url.scheme == "https" else HTTPConnection
    connection = connect(url.netloc, timeout=TIMEOUT_SECONDS)
    try:
        connection.request(
            "POST",
            f"{url.path}?wait=true&{url.query}".rstrip("&"),  # or a lost message gives no error
            json.dumps(payload),
            {"Content-Type": "application/json", "User-Agent": f"DiscordBot ({links.site()}, 1)"},
        )
        response = connection.getresponse()
        return response.status, response.headers
    finally:
        connection.close()
