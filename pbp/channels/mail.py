"""Sending each person's notices as one mail: at once, or as a daily digest."""

from collections import defaultdict
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from email.header import Header
from zoneinfo import ZoneInfo

from allauth.account.models import EmailAddress
from django.conf import settings
from django.core.mail import EmailMessage
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.template.loader import render_to_string
from django.utils import timezone

from pbp import links
from pbp.channels import leases, mail_server, protocol
from pbp.channels.errands import Errand
from pbp.channels.mail_server import Answer, Outcome, Round
from pbp.channels.protocol import Channel
from pbp.notices.models import AccountMail, Bounce, Delivery, Mailbox, Notice
from pbp.queries import notices as wording
from pbp.queries.notices import Item

DIGEST_HOUR = 8
MOST_A_MAIL = 200
HOST_PAUSE = timedelta(minutes=5)
REST_AFTER_BOUNCE = timedelta(days=1)  # in which a refused address is sent no notices
# A mail that fails for no clear reason is given up after both of these.
LEAST_TRIES, LONGEST_TRIED = 3, timedelta(days=3)


def address_of(user_id: int) -> str:
    """Secrets go only to an address that its owner has confirmed."""
    confirmed = EmailAddress.objects.filter(user=user_id, user__is_active=True, verified=True)
    return str(confirmed.order_by("-primary").values_list("email", flat=True).first() or "")


def bounces_of(user_id: int) -> QuerySet[Bounce]:
    bounces = Bounce.objects.filter(address__user=user_id).select_related("address")
    return bounces.order_by("pk") if settings.MAIL else bounces.none()


def count_waiting() -> int:
    """A person's notices go as one mail."""
    off = Mailbox.objects.filter(mode=Mailbox.Mode.OFF).values("user")
    confirmed = EmailAddress.objects.filter(verified=True).exclude(user__in=off).values("user")
    notices = Notice.objects.filter(to_mail=True).annotate(to=wording.RECIPIENT)
    people = notices.filter(to__in=confirmed).values("to").distinct()
    return people.count() + AccountMail.objects.count()


class Mail(Channel[Mailbox]):
    name, outlets, most_at_once = "mail", Mailbox, mail_server.MOST_AT_ONCE

    def __init__(self, now: datetime) -> None:
        self.now, self.round = now, Round(now)

    def gather(self) -> bool:
        if not settings.MAIL:
            return False
        wanted = Notice.objects.filter(to_mail=True).annotate(to=wording.RECIPIENT).exclude(to=None)
        queued = protocol.deliveries(self).filter(outlet=OuterRef("to"), notice=OuterRef("pk"))
        new = list(wanted.filter(~Exists(queued)).order_by("id").values_list("to", "pk"))
        mailboxes = [Mailbox(user_id=to, not_before=self.now) for to in {to for to, _ in new}]
        Mailbox.objects.bulk_create(mailboxes, ignore_conflicts=True)
        protocol.queue(Delivery(channel=self.name, outlet=to, notice_id=pk) for to, pk in new)
        return True

    def due(self, waiting: QuerySet[Delivery]) -> list[int]:
        daily = Mailbox.objects.filter(mode=Mailbox.Mode.DAILY)
        with_news = daily.filter(user__in=waiting.values("outlet"))
        zones_by_morning = defaultdict(list)
        for zone in with_news.values_list("user__time_zone", flat=True).distinct():
            zones_by_morning[_last_morning(self.now, zone)].append(zone)
        ready = ~Q(outlet__in=daily.values("user")) | Q(notice__kind=Notice.Kind.REMINDER)
        for morning, zones in zones_by_morning.items():
            there = daily.filter(user__time_zone__in=zones)
            old = Q(notice__created__lt=morning) | Q(notice__created__isnull=True)
            ready |= old & Q(outlet__in=there.values("user"))
        return protocol.least_failed(self, waiting.filter(ready))

    def prepare(self, outlet: Mailbox, waiting: QuerySet[Delivery]) -> Errand[Answer] | None:
        now = self.now
        if self.round.no_server:
            leases.pause(outlet, leases.latest(now) + HOST_PAUSE)
            return None
        notices, digest = _pending(outlet, waiting, now)
        message = _compose(outlet, notices, now, digest=digest)

        def finish() -> None:
            Notice.objects.filter(pk__in=[notice.pk for notice in notices]).update(to_mail=False)
            waiting.exclude(notice__in=_wanted_by(outlet).values("pk")).delete()
            leases.release(outlet, now)

        if message is None:
            finish()
            return None

        def record(answer: Answer) -> None:
            old = notices[0].created < now - LONGEST_TRIED
            if answer.outcome is Outcome.UNCLEAR and outlet.failures + 1 >= LEAST_TRIES and old:
                answer = replace(answer, outcome=Outcome.MAIL_REFUSED)
            if answer.outcome in mail_server.FINAL:
                finish()
            elif answer.outcome is Outcome.NO_SERVER:
                leases.pause(outlet, leases.latest(now) + HOST_PAUSE)
            else:
                leases.back_off(outlet, now)
            self.round.note(answer, outlet.user_id, message.to[0])

        return Errand(lambda: mail_server.hand_over(message), record)


def _wanted_by(mailbox: Mailbox) -> QuerySet[Notice]:
    return wording.given_to(mailbox.user_id).filter(to_mail=True)


def _pending(
    mailbox: Mailbox, waiting: QuerySet[Delivery], now: datetime
) -> tuple[list[Notice], bool]:
    """The notices for the next mail, and whether it is a digest."""
    pending = _wanted_by(mailbox).filter(pk__in=waiting.values("notice")).order_by("id")
    # The job that clears these runs apart from this one, and may be behind it.
    pending.filter(wording.read_by_bookmark()).update(seen=True, to_mail=False)
    morning = _last_morning(now, mailbox.user.time_zone)
    digest = mailbox.mode == Mailbox.Mode.DAILY and pending.filter(created__lt=morning).exists()
    if mailbox.mode == Mailbox.Mode.DAILY and not digest:
        pending = pending.filter(kind=Notice.Kind.REMINDER)  # tomorrow would be too late
    return list(pending[:MOST_A_MAIL]), digest


def _last_morning(now: datetime, time_zone: str) -> datetime:
    local = now.astimezone(ZoneInfo(time_zone))
    morning = local.replace(hour=DIGEST_HOUR, minute=0, second=0, microsecond=0)
    return (morning if morning <= local else morning - timedelta(days=1)).astimezone(UTC)


def _lately_refused(user_id: int, address: str, now: datetime) -> bool:
    lately = now - REST_AFTER_BOUNCE, leases.latest(now) + leases.LONGEST_PAUSE
    bounces = bounces_of(user_id).filter(address__email=address)
    return bounces.filter(of_address=True, at__range=lately).exists()


def _compose(
    mailbox: Mailbox, notices: list[Notice], now: datetime, *, digest: bool
) -> EmailMessage | None:
    address = address_of(mailbox.user_id)
    if mailbox.mode == Mailbox.Mode.OFF or not address:
        return None
    if _lately_refused(mailbox.user_id, address, now):
        return None
    items = wording.items(mailbox.user_id, notices, now)
    items = [item for item in items if item.personal or item.witness or mailbox.every_post]
    if not items:
        return None
    items.sort(key=lambda item: (item.campaign.slug, not item.personal))
    site, stop = links.site(), links.to("unsubscribe", mailbox.token)
    with timezone.override(mailbox.user.time_zone):
        body = render_to_string(
            "notices/mail.txt.jinja", {"items": items, "site": site, "unsubscribe": site + stop}
        )
    headers = {
        "List-Unsubscribe": f"<{links.ascii_site()}{stop}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
    }
    subject = _as_header(_subject(items, digest=digest))
    return EmailMessage(subject, body, to=[address], headers=headers)


def _subject(items: list[Item], *, digest: bool) -> str:
    first = min(items, key=lambda item: (item.notice.wait_id is None, not item.personal))
    more = f", and {len(items) - 1} more" if len(items) > 1 else ""
    return f"{'Daily digest: ' if digest else ''}[{first.campaign.name}] {first.headline}{more}"


def _as_header(text: str) -> str:
    """On one line, and encoded here, or a mail reader would decode what only looks encoded."""
    header = Header(" ".join(text.split()), "utf-8", header_name="Subject")
    return " ".join(header.encode().split())
