"""Every channel. The sweep gives each a thread of its own, so that none waits for another."""

from typing import Any

from pbp.channels.account_mail import AccountMails
from pbp.channels.discord import Discord
from pbp.channels.mail import Mail
from pbp.channels.protocol import Channel
from pbp.channels.push import Push

CHANNELS: list[type[Channel[Any]]] = [
    AccountMails,
    Mail,
    Discord,
    Push,
]
