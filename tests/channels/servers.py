"""A mail server and a stand-in for Discord, both real and on loopback."""

import asyncio
import json
import socket
import threading
from contextlib import contextmanager, suppress
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import BaseRequestHandler, ThreadingTCPServer

from aiosmtpd.controller import Controller
from allauth.account.models import EmailAddress


class Postbox:
    def __init__(self):
        self.mail, self.answer, self.on_receipt = [], "250 OK", lambda: None
        self.refusals = {}  # the answer to MAIL or RCPT, by address
        self.greetings, self.senders, self.recipients = [], [], []  # of every try
        self.stalled = set()  # addresses whose mail gets no answer while they are in here

    async def handle_MAIL(self, server, session, envelope, address, options):  # noqa: N802
        self.greetings.append(session.host_name)
        self.senders.append(address)
        envelope.mail_from = address
        return self.refusals.get(address, "250 OK")

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        self.recipients.append(address)
        envelope.rcpt_tos.append(address)
        while address in self.stalled:
            await asyncio.sleep(0.01)
        return self.refusals.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        self.on_receipt()
        if self.answer.startswith("250"):
            self.mail.append(message_from_bytes(envelope.content, policy=policy.default))
        return self.answer

    def to(self, name):
        return [mail for mail in self.mail if mail["To"] == f"{name}@example.org"]

    def text(self, name):
        return "".join(mail["Subject"] + mail.get_content() for mail in self.to(name))


@contextmanager
def mail_server(**options):
    """`options` are aiosmtpd's."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    server = Controller(
        Postbox(), hostname="127.0.0.1", port=port, server_hostname="localhost", **options
    )
    server.handler.port = port
    server.start()
    try:
        yield server.handler
    finally:
        server.handler.stalled.clear()
        server.stop()


@contextmanager
def smtp(settings, **options):
    with mail_server(**options) as postbox:
        settings.MAIL, settings.SITE_URL = True, "http://testserver"
        settings.EMAIL_BACKEND = "pbp.channels.smtp.Backend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", postbox.port
        yield postbox


class _Slow(BaseRequestHandler):
    def handle(self):
        self.server.calls.append(self.client_address)
        with suppress(OSError):
            self.request.sendall(self.server.opening)
            while not self.server.ended.wait(0.02):
                self.request.sendall(self.server.drip)


@contextmanager
def slow_server(opening=b"", drip=b""):
    """It says `opening`, then `drip` again and again, and never finishes. By default, silent."""
    with ThreadingTCPServer(("127.0.0.1", 0), _Slow) as server:
        server.opening, server.drip, server.calls = opening, drip, []
        server.port, server.ended = server.server_address[1], threading.Event()
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.ended.set()
            server.shutdown()


def give_address(person, *, verified=True):
    person.user.email = f"{person.name}@example.org"
    person.user.save(update_fields=["email"])
    EmailAddress.objects.create(
        user=person.user, email=person.user.email, primary=True, verified=verified
    )


class _Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.paths.append(self.path)
        self.server.agents.append(self.headers["User-Agent"])
        message = json.loads(body)
        answer = self.server.answers.pop(0) if self.server.answers else self.server.judge(message)
        status, headers, *said = answer or (200, {})
        if status is None:
            return  # the connection drops
        if status == 200:
            self.server.messages.append(message)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        for each in said:
            self.wfile.write((each if isinstance(each, str) else json.dumps(each)).encode())

    do_GET = do_POST  # noqa: N815

    def log_message(self, *args):
        pass


@contextmanager
def webhook(settings):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Hook) as server:
        server.paths, server.messages, server.answers, server.agents = [], [], [], []
        # An answer is a status, headers and perhaps a body. With none queued, this may give one.
        server.judge = lambda message: None
        prefix = f"http://127.0.0.1:{server.server_port}/api/webhooks/"
        settings.WEBHOOK_PREFIXES = [prefix]
        server.address = f"{prefix}12/hush-token"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.shutdown()
