"""Queueing and sending password resets and address confirmations, so that no request waits."""

from datetime import datetime, timedelta

from allauth.account.forms import default_token_generator
from allauth.account.models import EmailAddress
from django.conf import settings
from django.core.mail import EmailMessage
from django.db import transaction
from django.db.models import Q
from django.views.decorators.debug import sensitive_variables

from pbp.accounts.models import User
from pbp.channels import errands, leases, mail_server, waking
from pbp.channels.errands import Errand
from pbp.channels.mail_server import Answer, Outcome, Round
from pbp.notices.models import AccountMail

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


def send_account_mail(now: datetime) -> None:
    _clear_away(now)
    if not settings.MAIL:
        return
    this_round = Round(now)

    def find() -> list[int]:
        this_round.now = leases.latest(now)
        ready = AccountMail.objects.filter(leases.due(this_round.now))
        return list(ready.order_by("failures", "pk").values_list("pk", flat=True))

    errands.run(
        find,
        lambda pk: _prepare(pk, this_round),
        most_at_once=mail_server.MOST_AT_ONCE,
        more=waking.MAIL,
    )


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


def _prepare(pk: int, this_round: Round) -> Errand[Answer] | None:
    mail, now = AccountMail(pk=pk), this_round.now
    if not leases.claim(mail, now):
        return None
    if not _of_use(mail):
        leases.row(mail).delete()
        return None
    if this_round.no_server:
        leases.pause(mail, leases.latest(now) + HOST_PAUSE)
        return None

    def record(answer: Answer) -> None:
        if answer.outcome in mail_server.FINAL:
            leases.row(mail).delete()
        elif answer.outcome is Outcome.NO_SERVER:
            leases.pause(mail, leases.latest(now) + HOST_PAUSE)
        else:
            leases.back_off(mail, now, LONGEST_PAUSE)
        this_round.note(answer, mail.user_id, mail.address)

    message = EmailMessage(mail.subject, mail.body, to=[mail.address])
    return Errand(lambda: mail_server.hand_over(message, mail.message_id), record)
