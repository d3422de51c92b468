"""Django's SMTP backend, greeting with the site's name and waiting only so long for each reply."""

import smtplib
from typing import Any
from urllib.parse import urlsplit

from django.core.mail.backends.smtp import EmailBackend

from pbp import environment, links
from pbp.channels.time_limit import time_limit

# A server may scan a mail before it answers, and to hang up then would send the mail twice.
TIMEOUTS_FOR_DATA = 4


def site_domain() -> str:
    return environment.mail_domain(urlsplit(links.site()).hostname)


class _Plain(smtplib.SMTP):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **{**options, "local_hostname": site_domain()})

    def getreply(self) -> tuple[int, bytes]:
        if self.sock is None or not (seconds := self.sock.gettimeout()):
            return super().getreply()
        try:
            with time_limit(self.sock, seconds):
                return super().getreply()
        except TimeoutError as error:
            self.close()
            raise smtplib.SMTPServerDisconnected(f"Timed out: {error}") from None

    def data(self, msg: Any) -> tuple[int, bytes]:
        if self.sock and (seconds := self.sock.gettimeout()):
            self.sock.settimeout(seconds * TIMEOUTS_FOR_DATA)
        try:
            return super().data(msg)
        finally:
            if self.sock:
                self.sock.settimeout(seconds)


class _Encrypted(_Plain, smtplib.SMTP_SSL):
    pass


class Backend(EmailBackend):
    @property
    def connection_class(self) -> type[smtplib.SMTP]:
        return _Encrypted if self.use_ssl else _Plain
