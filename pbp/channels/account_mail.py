"""Queueing and sending password resets and address confirmations, so that no request waits."""

from datetime import datetime, timedelta

from allauth.account.forms import default_token_generator
from allauth.account.models import EmailAddress
from django.conf import settings
from django.core.mail import EmailMessage
from django.db import transaction
from django.db.models import Q, QuerySet
from django.views.decorators.debug import sensitive_variables

from pbp.accounts.models import User
from pbp.channels import leases, mail_server, protocol, waking
from pbp.channels.errands import Errand
from pbp.channels.mail_server import Answer, Outcome, Round
from pbp.channels.protocol import Channel
from pbp.notices.models import AccountMail, Delivery

KEPT = timedelta(days=1)  # so that a link that comes late still has two of its three days
HOST_PAUSE = timedelta(minutes=1)
LONGEST_PAUSE = timedelta(minutes=10)
RESET, CONFIRMATION = "password_reset_key", "email_confirmation"


@sensitive_variables()
def queue(message: EmailMessage, kind: str, user: User | None, key: str) -> None:
    """It takes the place of one like it that is still waiting."""
    kind = kind.removesuffix("_signup")
    words = {"subject": message.subject, "body": message.body, "key": key}
    with transaction.atomic():
        for address in message.to:
            AccountMail.objects.filter(user=user, address=address, kind=kind).delete()
            AccountMail.objects.create(user=user, address=address, kind=kind, **words)
        transaction.on_commit(waking.wake_mail)


class AccountMails(Channel[AccountMail]):
    """Each mail is an outlet of its own, so one that is put off holds up no other."""

    name, outlets = "account_mail", AccountMail
    most_at_once, wake = mail_server.MOST_AT_ONCE, waking.MAIL

    def __init__(self, now: datetime) -> None:
        self.now, self.round = now, Round(now)

    def gather(self) -> bool:
        _clear_away(self.now)
        if settings.MAIL:
            new = AccountMail.objects.exclude(pk__in=protocol.deliveries(self).values("outlet"))
            ids = new.order_by("pk").values_list("pk", flat=True)
            protocol.queue(Delivery(channel=self.name, outlet=pk) for pk in ids)
        return bool(settings.MAIL)

    def prepare(self, outlet: AccountMail, waiting: QuerySet[Delivery]) -> Errand[Answer] | None:
        def finish() -> None:
            leases.row(outlet).delete()
            waiting.delete()

        def pause() -> None:
            leases.pause(outlet, leases.latest(self.now) + HOST_PAUSE)

        def record(answer: Answer) -> None:
            if answer.outcome in mail_server.FINAL:
                finish()
            elif answer.outcome is Outcome.NO_SERVER:
                pause()
            else:
                leases.back_off(outlet, self.now, LONGEST_PAUSE)
            self.round.note(answer, outlet.user_id, outlet.address)

        if not _of_use(outlet):
            finish()
            return None
        if self.round.no_server:
            pause()
            return None
        message = EmailMessage(outlet.subject, outlet.body, to=[outlet.address])
        return Errand(lambda: mail_server.hand_over(message, outlet.message_id), record)


def _clear_away(now: datetime) -> None:
    expired, misdated = Q(created__lt=now - KEPT), Q(created__gt=leases.latest(now) + KEPT)
    if AccountMail.objects.filter(expired | misdated).exists():
        AccountMail.objects.filter(expired).delete()
        AccountMail.objects.filter(misdated).update(created=now)  # the clock was ahead


def _of_use(mail: AccountMail) -> bool:
    """Not after the password or the address has changed, or the account was suspended."""
    if mail.user and not mail.user.is_active:
        return False
    if mail.kind == RESET:
        return bool(default_token_generator.check_token(mail.user, mail.key))
    if mail.kind == CONFIRMATION:
        listed = EmailAddress.objects.filter(user=mail.user, email__iexact=mail.address)
        return bool(listed.filter(verified=False).exists())
    return True
