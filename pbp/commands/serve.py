"""`pbp serve`, `demo`, `prepare` and `tick`."""

from __future__ import annotations

import argparse
import os
import signal
import socket
import sys
from collections.abc import Callable

from games.refusal import Refusal
from pbp import folder
from pbp.commands.site import django_site, existing_site, prepare

LOOPBACK = {"127.0.0.1", "localhost", "::1"}


def register(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    command = commands.add_parser("serve", help="prepare the data folder and serve the site")
    command.add_argument("--host", default="127.0.0.1")
    command.add_argument("--port", type=_between(0, 65535), default=8000)
    command.set_defaults(run=serve)

    command = commands.add_parser("demo", help="serve three campaigns in mid-play")
    command.add_argument("--port", type=_between(0, 65535), default=8000)
    command.add_argument(
        "--posts", type=_between(1, 1_000_000), help="pad the Torchbearer scene to this many"
    )
    command.set_defaults(run=demo)

    command = commands.add_parser("prepare", help="migrate and collect files, without serving")
    command.set_defaults(run=prepare_only)

    command = commands.add_parser("tick", help="run the periodic sweep once")
    command.set_defaults(run=tick)


def _between(low: int, high: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not low <= int(text) <= high:
            raise argparse.ArgumentTypeError(f"must be from {low:,} to {high:,}")
        return int(text)

    return number


def serve(args: argparse.Namespace) -> int:
    with _bind(args.host, args.port) as listener, django_site():
        _allow_any_name(args.host)
        prepare()
        from pbp.web.accounts import first_admin

        if path := first_admin.link():
            print(f"There is no admin yet. This link makes one, once:\n  {_url(listener)}{path}")
        return _run(listener)


def demo(args: argparse.Namespace) -> int:
    os.environ["PBP_BACKUPS"] = "off"
    if not folder.chosen():
        os.environ["PBP_DATA_DIR"] = str(folder.path("pbp-demo"))
        os.environ.pop("DATABASE_URL", None)
    with _bind("127.0.0.1", args.port) as listener, django_site():
        from pbp.demo import seed

        seed.refuse_real_site()
        prepare()
        seed.seed(args.posts)
        print(f"Sign in as {', '.join(seed.ACCOUNTS)}; the password is {seed.PASSWORD}")
        return _run(listener)


def prepare_only(args: argparse.Namespace) -> int:
    with django_site():
        prepare()
    return 0


def tick(args: argparse.Namespace) -> int:
    with existing_site():
        from pbp import sweep

        if failed := sweep.tick(side_by_side=True):
            raise Refusal(f"The sweep failed at: {', '.join(failed)}.")
    return 0


def _bind(host: str, port: int) -> socket.socket:
    """Take the port first, so that a taken one is reported before any slow work."""
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    try:
        if os.name == "posix":
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((host, port))
    except OSError as error:
        listener.close()
        raise Refusal(f"Cannot listen on {host}:{port}: {error.strerror}.") from error
    return listener


def _allow_any_name(host: str) -> None:
    """On a home network with no PBP_URL, people reach the site by whatever name they have."""
    from django.conf import settings

    if host in LOOPBACK or settings.SITE_URL:
        return
    if settings.MAIL:
        raise Refusal("Set PBP_URL to the site's public address: links in mail need it.")
    settings.ALLOWED_HOSTS.append("*")


def _url(listener: socket.socket) -> str:
    from django.conf import settings

    return settings.SITE_URL or _local_url(listener)


def _local_url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = "127.0.0.1" if host == "0.0.0.0" else f"[{host}]" if ":" in host else host
    return f"http://{host}:{port}"


def _run(listener: socket.socket) -> int:
    from django.conf import settings

    from pbp import sweep
    from pbp.commands import server

    waitress = server.on(listener)
    settings.SITE_URL = _url(listener)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    sweep.start()
    here = _local_url(listener)
    public = "" if here == settings.SITE_URL else f", for {settings.SITE_URL}/"
    print(f"Serving {settings.DATA_DIR} at {here}/{public}", flush=True)
    waitress.run()
    return 0
