"""Sending each person's notices as one mail: at once, or as a daily digest."""

import logging
from datetime import UTC, datetime, timedelta
from email.header import Header
from smtplib import SMTPDataError, SMTPRecipientsRefused
from zoneinfo import ZoneInfo

from allauth.account.models import EmailAddress
from django.conf import settings
from django.core.mail import EmailMessage
from django.db.models import Count, Min, Q
from django.template.loader import render_to_string
from django.utils import timezone

from pbp import links
from pbp.channels import leases
from pbp.jobs import for_each
from pbp.notices.models import Mailbox, Notice
from pbp.queries import notices as wording
from pbp.queries.notices import Item

DIGEST_HOUR = 8
MOST_A_MAIL = 200

logger = logging.getLogger(__name__)


def address_of(user_id: int) -> str:
    """Secrets go only to an address that its owner has confirmed."""
    confirmed = EmailAddress.objects.filter(user=user_id, user__is_active=True, verified=True)
    return str(confirmed.order_by("-primary").values_list("email", flat=True).first() or "")


def send_mail(now: datetime) -> None:
    if not settings.MAIL:
        return
    waiting = (
        Notice.objects.filter(to_mail=True)
        .annotate(to=wording.RECIPIENT)
        .exclude(to=None)
        .values_list("to")
        .annotate(Min("created"), urgent=Count("id", filter=Q(kind=Notice.Kind.REMINDER)))
    )
    for_each(list(waiting), lambda row: _send_if_due(*row, now=now))


def _send_if_due(user_id: int, oldest: datetime, urgent: int, *, now: datetime) -> None:
    mailboxes = Mailbox.objects.select_related("user")
    mailbox, _ = mailboxes.get_or_create(user_id=user_id, defaults={"not_before": now})
    morning = _last_morning(now, mailbox.user.time_zone)
    if mailbox.mode == Mailbox.Mode.DAILY and oldest >= morning and not urgent:
        return
    if not leases.claim(mailbox, now):
        return
    pending = wording.given_to(user_id).filter(to_mail=True).order_by("id")
    # The job that clears these runs apart from this one, and may be behind it.
    pending.filter(wording.read_by_bookmark()).update(seen=True, to_mail=False)
    digest = mailbox.mode == Mailbox.Mode.DAILY and pending.filter(created__lt=morning).exists()
    if mailbox.mode == Mailbox.Mode.DAILY and not digest:
        pending = pending.filter(kind=Notice.Kind.REMINDER)  # tomorrow would be too late
    notices = list(pending[:MOST_A_MAIL])
    try:
        _send(mailbox, notices, now, digest=digest)
    except OSError as error:
        # The server's own words may hold the address.
        logger.warning("A mail was not sent (%s), and will be tried again", type(error).__name__)
        refused = isinstance(error, SMTPRecipientsRefused | SMTPDataError)
        leases.back_off(mailbox, now, timedelta(days=1) if refused else leases.LONGEST_PAUSE)
        return
    Notice.objects.filter(pk__in=[notice.pk for notice in notices]).update(to_mail=False)
    leases.release(mailbox, now)


def _last_morning(now: datetime, time_zone: str) -> datetime:
    local = now.astimezone(ZoneInfo(time_zone))
    morning = local.replace(hour=DIGEST_HOUR, minute=0, second=0, microsecond=0)
    return (morning if morning <= local else morning - timedelta(days=1)).astimezone(UTC)


def _send(mailbox: Mailbox, notices: list[Notice], now: datetime, *, digest: bool) -> None:
    address = address_of(mailbox.user_id)
    if mailbox.mode == Mailbox.Mode.OFF or not address:
        return
    items = wording.items(mailbox.user_id, notices, now)
    items = [item for item in items if item.personal or mailbox.every_post]
    if not items:
        return
    items.sort(key=lambda item: (item.campaign.slug, not item.personal))
    site = links.site()
    unsubscribe = site + links.to("unsubscribe", mailbox.token)
    with timezone.override(mailbox.user.time_zone):
        body = render_to_string(
            "notices/mail.txt.jinja", {"items": items, "site": site, "unsubscribe": unsubscribe}
        )
    headers = {
        "List-Unsubscribe": f"<{unsubscribe}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
        "Auto-Submitted": "auto-generated",
    }
    subject = _as_header(_subject(items, digest=digest))
    EmailMessage(subject, body, to=[address], headers=headers).send()


def _subject(items: list[Item], *, digest: bool) -> str:
    first = min(items, key=lambda item: (item.notice.wait_id is None, not item.personal))
    more = f", and {len(items) - 1} more" if len(items) > 1 else ""
    return f"{'Daily digest: ' if digest else ''}[{first.campaign.name}] {first.headline}{more}"


def _as_header(text: str) -> str:
    """On one line, and encoded here, or a mail reader would decode what only looks encoded."""
    header = Header(" ".join(text.split()), "utf-8", header_name="Subject")
    return " ".join(header.encode().split())
