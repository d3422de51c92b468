"""Waitress, set up to serve the site."""

import ctypes
import platform
import socket
from typing import Any

from django.conf import settings
from waitress.channel import HTTPChannel
from waitress.server import create_server
from waitress.task import ErrorTask
from waitress.utilities import RequestEntityTooLarge

from pbp import environment, files
from pbp.actions.posts import pictures
from pbp.web.accounts import discord_calls
from pbp.web.story import epub
from pbp.wsgi import application

_IN_MEMORY = 512 * 1024  # unsent bytes of one answer; any more wait in a temporary file
_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8  # from malloc.h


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
    threads += discord_calls.MOST_WAITING if settings.DISCORD_SIGN_IN else 0
    return threads + (files.MOST_WAITING if files.in_bucket() else 0)


def _give_back_large_blocks() -> None:
    """Or glibc lets each thread keep, for good, as much memory as its largest page ever took."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, _IN_MEMORY)
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)  # what one thread frees, another can use


def on(listener: socket.socket) -> Any:
    _give_back_large_blocks()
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
