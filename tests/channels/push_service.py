"""A push service on loopback, and the phones that subscribe to it."""

import base64
import json
import os
import threading
import time
from contextlib import contextmanager
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import http_ece
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, utils
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.utils import timezone

from pbp import sweep
from pbp.channels import on_site
from pbp.channels.protocol import sender
from pbp.channels.push import Push
from pbp.push.models import CampaignChoice


def encode(raw):
    return base64.urlsafe_b64encode(raw).decode().rstrip("=")


def decode(text):
    return base64.urlsafe_b64decode(text + "==")


def send(now=None, **later):
    """A sweep's notices and pushes, perhaps some `seconds` or `minutes` from now."""
    now = (now or timezone.now()) + timedelta(**later)
    assert sweep.once(now, [on_site.update_notices, sender(Push)]) == []


def verified(authorization):
    """The claims of a VAPID header, and its key. It raises if the signature is wrong."""
    scheme, _, rest = authorization.partition(" ")
    parts = dict(part.strip().split("=", 1) for part in rest.split(","))
    head, claims, signature = parts["t"].split(".")
    assert (scheme, json.loads(decode(head))["alg"]) == ("vapid", "ES256")
    r, s = (int.from_bytes(half) for half in (decode(signature)[:32], decode(signature)[32:]))
    key = ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), decode(parts["k"]))
    signed = f"{head}.{claims}".encode()
    key.verify(utils.encode_dss_signature(r, s), signed, ec.ECDSA(hashes.SHA256()))
    return json.loads(decode(claims)), parts["k"]


class Phone:
    def __init__(self, endpoint):
        self.private, self.secret = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        point = self.private.public_key().public_bytes(
            Encoding.X962, PublicFormat.UncompressedPoint
        )
        self.fields = {"endpoint": endpoint, "p256dh": encode(point), "auth": encode(self.secret)}
        self.answers = []  # each a status and headers, for the next tries
        self.tries, self.received = [], []  # the headers of each, and the text of those taken

    def subscribe(self, client, do="add", **options):
        return client.post("/push/subscription/", {"do": do, **self.fields}, **options)

    @property
    def shown(self):
        return [json.loads(text)["notification"] for text in self.received]

    @property
    def bodies(self):
        return [each["body"] for each in self.shown]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        phone = self.server.phones[self.path]
        phone.tries.append(self.headers)
        status, headers = phone.answers.pop(0) if phone.answers else (201, {})
        if status == 201:
            claims, _ = verified(self.headers["Authorization"])
            assert claims["aud"] == self.server.origin and len(body) <= 4096
            assert time.time() < claims["exp"] <= time.time() + 24 * 3600
            text = http_ece.decrypt(body, private_key=phone.private, auth_secret=phone.secret)
            phone.received.append(text.decode())
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *args):
        pass


class Service(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.origin, self.phones = f"http://127.0.0.1:{self.server_port}", {}

    def new_phone(self):
        path = f"/send/?token=phone{len(self.phones)}%2b"
        self.phones[path] = Phone(self.origin + path)
        return self.phones[path]

    def phone_of(self, person, level=None):
        phone = self.new_phone()
        assert phone.subscribe(person.client).status_code == 204
        if level:
            CampaignChoice.objects.create(seat=person.seat, level=level)
        return phone


@contextmanager
def running(settings):
    with Service() as service:
        settings.PUSH_SERVICES = [service.origin]
        threading.Thread(target=service.serve_forever, args=[0.01]).start()
        try:
            yield service
        finally:
            service.shutdown()
