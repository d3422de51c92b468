"""Handing one mail to the host's mail server, and reading whose fault a refusal is."""

import logging
import re
import smtplib
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from enum import Enum

from allauth.account.models import EmailAddress
from django.core.cache import cache
from django.core.mail import EmailMessage, get_connection
from django.views.decorators.debug import sensitive_variables

from pbp.channels.smtp import site_domain
from pbp.keys import long_key
from pbp.notices.models import Bounce

MOST_AT_ONCE = 3  # connections; some providers allow no more
_TROUBLE, _TROUBLE_SECONDS = "mail-trouble", 2 * 3600  # waiting mail is tried at least hourly

logger = logging.getLogger(__name__)


class Outcome(Enum):
    """Each but the first is worded for the host's log."""

    SENT = ""
    NO_SERVER = "No mail can be sent, and all is kept. Check EMAIL_URL and PBP_MAIL_FROM"
    HOST_REFUSED = "The mail server refuses this site, and the mail is kept. Check EMAIL_URL"
    LATER = "A mail was put off, and will be tried again"
    UNCLEAR = "A mail was not accepted, and will be tried again for a while"
    ADDRESS_REFUSED = "A mail’s address was refused, and its owner will see that"
    MAIL_REFUSED = "A mail was refused, and is dropped"


FINAL = (Outcome.SENT, Outcome.ADDRESS_REFUSED, Outcome.MAIL_REFUSED)
HOSTS_FAULT = (Outcome.NO_SERVER, Outcome.HOST_REFUSED)


@dataclass(frozen=True)
class Answer:
    outcome: Outcome
    said: str = ""


# RFC 3463's codes. Many servers hold back a refusal of the sender until they get a recipient, and
# give it the same 550, so their words count too.
_NO_SUCH_MAILBOX = re.compile(r"\b5\.(1\.(1|2|3|6|10)|2\.1|4\.1)\b")
_ABOUT_THE_SENDER = re.compile(r"\b5\.1\.[78]\b|sender|from.address|send.?as", re.IGNORECASE)
_ABOUT_THE_HOST = re.compile(
    r"relay|rcpthosts|authenticat|authori[sz]|\bauth\b|credential|starttls|\b(helo|ehlo)\b"
    r"|client host|\bip\b|access denied|not verified|unverified|\b(spf|dkim|dmarc)\b"
    r"|(sending|daily|hourly|rate) (limit|quota)|suspended|credits|sandbox|\b5\.4\.5\b",
    re.IGNORECASE,
)
_ABOUT_THE_MAILBOX = re.compile(r"mailbox|no such user|user unknown|unknown user", re.IGNORECASE)
_POLICY = re.compile(r"\b5\.7\.\d")
_SIGN_IN_FIRST = (530, 534, 535, 538)
_CLOSING = 421
_TOO_LARGE = re.compile(r"\b5\.3\.4\b|\bsize\b|too (large|big)", re.IGNORECASE)
# A server's words may quote an address, or a link from the mail.
_PRIVATE = re.compile(r"\S*(@|/|%2F)\S*|\S{30,}", re.IGNORECASE)


def _judge(error: smtplib.SMTPException, code: int, words: str) -> Outcome:
    at_recipient = isinstance(error, smtplib.SMTPRecipientsRefused)
    if not (at_recipient or isinstance(error, smtplib.SMTPDataError)):
        too_large = code >= 500 and _TOO_LARGE.search(words)  # the size is given with the sender
        return Outcome.MAIL_REFUSED if too_large else Outcome.NO_SERVER
    if code < 500:
        return Outcome.HOST_REFUSED if code == _CLOSING else Outcome.LATER
    if code in _SIGN_IN_FIRST or _ABOUT_THE_SENDER.search(words):
        return Outcome.HOST_REFUSED
    if _NO_SUCH_MAILBOX.search(words):
        return Outcome.ADDRESS_REFUSED
    if _ABOUT_THE_HOST.search(words):
        return Outcome.HOST_REFUSED
    if not at_recipient:
        return Outcome.MAIL_REFUSED
    if _ABOUT_THE_MAILBOX.search(words):
        return Outcome.ADDRESS_REFUSED
    return Outcome.UNCLEAR if _POLICY.search(words) else Outcome.ADDRESS_REFUSED


def reply(error: Exception) -> tuple[int, str]:
    """The server's code, or 0 if it gave none, and its words with nothing private in them."""
    code = 0
    said: bytes | str = type(error).__name__
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        code, said = next(iter(error.recipients.values()))
    elif isinstance(error, smtplib.SMTPResponseException):
        code, said = error.smtp_code, error.smtp_error
    elif isinstance(error, OSError):  # any other may quote the password
        said = f"{type(error).__name__}: {error}"
    text = said.decode(errors="replace") if isinstance(said, bytes) else said
    return code, " ".join(_PRIVATE.sub("…", text[:2000]).split())


@sensitive_variables()
def hand_over(message: EmailMessage, message_id: str = "") -> Answer:
    """Uses no database, so any thread may call it."""
    message.extra_headers["Message-ID"] = f"<{message_id or long_key()}@{site_domain()}>"
    message.extra_headers["Auto-Submitted"] = "auto-generated"
    connection, opened = get_connection(), False
    try:
        connection.open()
        opened = True
        connection.send_messages([message])
    except (OSError, ValueError) as error:
        code, words = reply(error)
        if not opened:
            outcome = Outcome.NO_SERVER
        elif code and isinstance(error, smtplib.SMTPException):
            outcome = _judge(error, code, words)
        else:  # the line went dead, or the address cannot be written in a mail
            outcome = Outcome.UNCLEAR if isinstance(error, OSError) else Outcome.ADDRESS_REFUSED
        return Answer(outcome, f"{code or ''} {words[:300]}".strip())
    finally:
        with suppress(OSError):  # a mail that was accepted is sent, however the server parts
            connection.close()
    return Answer(Outcome.SENT)


def trouble() -> str:
    """Why the last mail was not taken, if that is for the host to mend."""
    return str(cache.get(_TROUBLE, ""))


class Round:
    """One sweep's answers from the server."""

    def __init__(self, now: datetime) -> None:
        self.now = now
        self.no_server = False  # the rest of its mail would only fail in the same way
        self._logged: set[Answer] = set()

    def note(self, answer: Answer, user_id: int | None, address: str) -> None:
        """For the host in the log and the admin site, and for the address's owner."""
        outcome = answer.outcome
        self.no_server |= outcome is Outcome.NO_SERVER
        if outcome is not Outcome.SENT and answer not in self._logged:
            self._logged.add(answer)
            level = logging.ERROR if outcome in HOSTS_FAULT else logging.WARNING
            logger.log(level, "%s (%s)", outcome.value, answer.said)
        if outcome in HOSTS_FAULT:
            # A server that refuses a password may repeat it.
            said = "535, a wrong user or password" if answer.said[:3] == "535" else answer.said
            cache.set(_TROUBLE, said, _TROUBLE_SECONDS)
        elif outcome in FINAL:
            cache.delete(_TROUBLE)
        listed = EmailAddress.objects.filter(user=user_id, email__iexact=address)
        if outcome is Outcome.SENT:
            Bounce.objects.filter(address__in=listed).delete()
        elif outcome in FINAL:
            facts = {"at": self.now, "of_address": outcome is Outcome.ADDRESS_REFUSED}
            for each in listed:
                Bounce.objects.update_or_create(address=each, defaults=facts)
