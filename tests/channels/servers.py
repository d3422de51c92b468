"""A mail server and a stand-in for Discord, both real and on loopback."""

import json
import socket
import threading
from contextlib import contextmanager
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from aiosmtpd.controller import Controller
from allauth.account.models import EmailAddress


class Postbox:
    def __init__(self):
        self.mail, self.answer, self.on_receipt = [], "250 OK", lambda: None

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
def smtp(settings):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    settings.MAIL, settings.SITE_URL = True, "http://testserver"
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", port
    server = Controller(Postbox(), hostname="127.0.0.1", port=port, server_hostname="localhost")
    server.start()
    try:
        yield server.handler
    finally:
        server.stop()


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
        status, headers = self.server.answers.pop(0) if self.server.answers else (200, {})
        if status is None:
            return  # the connection drops
        if status == 200:
            self.server.messages.append(json.loads(body))
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    do_GET = do_POST  # noqa: N815

    def log_message(self, *args):
        pass


@contextmanager
def webhook(settings):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Hook) as server:
        server.paths, server.messages, server.answers = [], [], []
        prefix = f"http://127.0.0.1:{server.server_port}/api/webhooks/"
        settings.WEBHOOK_PREFIXES = [prefix]
        server.address = f"{prefix}12/hush-token"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.shutdown()
