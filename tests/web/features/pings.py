"""Pings in Discord."""

from tests.web.roles import SIGNED_IN

WHO = [(SIGNED_IN, "discord-pings")]
