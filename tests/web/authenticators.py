"""A phone's authenticator app and a passkey, for tests with no browser."""

import base64
import json
import re
import secrets
import time
from hashlib import sha256

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.twofactor.totp import TOTP
from django.test import Client
from fido2 import webauthn
from fido2.cose import ES256
from fido2.utils import websafe_encode

from pbp.web.accounts import recent

JSON = {"Accept": "application/json"}
SET_UP, SECOND_STEP = "/accounts/authenticator/", "/accounts/second-step/"


def proved(client, ago=0):
    session = client.session
    session[recent.PROVED_AT] = time.time() - ago
    session.save()
    return client


def signed_in_as(client):
    found = re.search(r"Signed in as (\S+)</p>", client.get("/accounts/settings/").text)
    return found and found[1]


def key_in(page):
    return re.search(r'id="key"[^>]*>([A-Z2-7 ]+)<', page)[1].replace(" ", "")


def code_for(key, ago=0):
    app = TOTP(base64.b32decode(key), 6, hashes.SHA1(), 30)
    return app.generate(time.time() - ago).decode()


def set_up_app(client):
    """Its key, and the recovery codes."""
    key = key_in(proved(client).get(SET_UP).text)
    page = client.post(SET_UP, {"code": code_for(key)}, follow=True)
    return key, re.findall(r"\d{4} \d{4}", page.text)


def on_localhost():
    return Client(headers={"Host": "localhost"})


class Passkey:
    """It answers challenges as a device would. `unlocked` is whether a PIN or finger was given."""

    def __init__(self, host="localhost"):
        self.host, self.id, self.unlocked = host, secrets.token_bytes(16), True
        self.key, self.owner = ec.generate_private_key(ec.SECP256R1()), ""

    def _parts(self, kind, options, attested=b""):
        flag = webauthn.AuthenticatorData.FLAG
        flags = flag.UP | flag.UV * self.unlocked | flag.AT * bool(attested)
        origin = f"https://{self.host}"
        return (
            webauthn.CollectedClientData.create(kind, options["challenge"], origin),
            webauthn.AuthenticatorData.create(
                sha256(self.host.encode()).digest(), flags, 0, attested
            ),
        )

    def _written(self, **parts):
        response = {name: websafe_encode(part) for name, part in parts.items()}
        ids = dict.fromkeys(["id", "rawId"], websafe_encode(self.id))
        owner = {"userHandle": self.owner} if "signature" in parts else {}
        return json.dumps({**ids, "type": "public-key", "response": response | owner})

    def add(self, client, name=""):
        path = "/accounts/passkeys/add/"
        options = proved(client).get(path, headers=JSON).json()["creation_options"]["publicKey"]
        self.owner = options["user"]["id"]
        public = ES256.from_cryptography_key(self.key.public_key())
        attested = webauthn.AttestedCredentialData.create(bytes(16), self.id, public)
        asked, data = self._parts("webauthn.create", options, attested)
        attestation = webauthn.AttestationObject.create("none", data, {})
        made = self._written(clientDataJSON=asked, attestationObject=attestation)
        return client.post(path, {"name": name, "credential": made}, follow=True)

    def answer(self, client, path):
        options = client.get(path, headers=JSON).json()["request_options"]["publicKey"]
        asked, data = self._parts("webauthn.get", options)
        signature = self.key.sign(data + asked.hash, ec.ECDSA(hashes.SHA256()))
        return self._written(clientDataJSON=asked, authenticatorData=data, signature=signature)

    def use(self, client, path="/accounts/login/passkey/", **more):
        return client.post(path, {"credential": self.answer(client, path), **more}, follow=True)
