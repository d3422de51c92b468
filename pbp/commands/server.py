"""Waitress, set up to serve the site."""

import socket
from typing import Any

from django.conf import settings
from waitress.channel import HTTPChannel
from waitress.server import create_server
from waitress.task import ErrorTask
from waitress.utilities import RequestEntityTooLarge

from pbp import environment, files
from pbp.actions.posts import pictures
from pbp.commands import allocator
from pbp.web.story import epub
from pbp.wsgi import application

_IN_MEMORY = 512 * 1024  # unsent bytes of one answer; any more wait in a temporary file


class _Errors(ErrorTask):
    """A request that is too large never reaches the site, which would have named its limits."""

    def execute(self) -> None:
        if isinstance(error := getattr(self.request, "error", None), RequestEntityTooLarge):
            error.body = (
                "An image can be 10 MB, a PDF 25 MB, and a post 100,000 characters. "
                "An import of over 30 MB needs JavaScript."
            )
        super().execute()


class _Channel(HTTPChannel):
    error_task_class = _Errors


def _threads() -> int:
    """Two more than all the requests that may wait on pictures, so that pages still answer."""
    threads = 2 + pictures.MOST_WAITING + epub.MOST_WAITING
    if settings.DISCORD_SIGN_IN:
        from pbp.web.accounts import discord_calls

        threads += discord_calls.MOST_WAITING
    return threads + (files.MOST_WAITING if files.in_bucket() else 0)


def on(listener: socket.socket) -> Any:
    allocator.give_back_large_blocks()
    if settings.SITE_URL or settings.CLIENT_IP_HEADER:
        settings.PROXIES = environment.proxies("localhost")
    server: Any = create_server(
        application,
        sockets=[listener],
        ident="pbp",
        max_request_body_size=32 * 1024 * 1024,
        outbuf_overflow=_IN_MEMORY,
        threads=_threads(),
        connection_limit=500,
        asyncore_use_poll=True,
        clear_untrusted_proxy_headers=False,  # waitress knows no networks: see web/proxies.py
    )
    server.channel_class = _Channel
    return server
