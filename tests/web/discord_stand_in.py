"""Discord's three OAuth2 addresses, on loopback."""

import base64
import json
import secrets
import threading
from contextlib import contextmanager
from copy import deepcopy
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from allauth.socialaccount.providers.discord.views import DiscordOAuth2Adapter

CLIENT_ID, SECRET = "1234567890", "the-applications-secret"
WREN = {"id": "80351110224678912", "username": "wren.of.the.fens", "avatar": "8342729096ea"}
FINCH = {"id": "80351110224678913", "username": "finch"}


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def answer(self, status, body=b"", **headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def do_GET(self):
        discord, url = self.server, urlsplit(self.path)
        if url.path == "/authorize":
            asked = dict(parse_qsl(url.query))
            discord.asked.append(asked)
            code = secrets.token_hex(8)
            discord.codes[code] = (discord.person, asked["redirect_uri"])
            said = {"code": code} if discord.person else {"error": "access_denied"}
            query = urlencode({**said, "state": asked["state"]})
            return self.answer(302, Location=f"{asked['redirect_uri']}?{query}")
        person = discord.tokens.get(self.headers.get("Authorization", "").removeprefix("Bearer "))
        return self.answer(*discord.faults.get("profile", (200, person) if person else (401, {})))

    def do_POST(self):
        discord = self.server
        sent = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        discord.calls += 1
        if not discord.awake.is_set():
            discord.awake.wait()
            return None
        if "token" in discord.faults:
            return self.answer(*discord.faults["token"])
        basic = base64.b64decode(self.headers.get("Authorization", "").removeprefix("Basic "))
        client = basic.decode() or f"{sent['client_id']}:{sent['client_secret']}"
        if client != f"{CLIENT_ID}:{SECRET}":
            return self.answer(401, {"error": "invalid_client"})
        person, redirect = discord.codes.pop(sent.get("code"), (None, None))
        if sent["grant_type"] != "client_credentials" and redirect != sent["redirect_uri"]:
            return self.answer(400, {"error": "invalid_grant"})
        token = f"token{secrets.token_hex(8)}"
        discord.tokens[token] = person
        return self.answer(200, {"access_token": token, "refresh_token": token, "expires_in": 60})


class Discord(ThreadingHTTPServer):
    """`person` is who presses Authorize, and with None they press Cancel."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.person, self.asked, self.calls = WREN, [], 0
        self.codes, self.tokens, self.faults = {}, {}, {}
        self.awake = threading.Event()
        self.awake.set()

    def visit(self, response):
        """Follows the site's redirect as a browser would, and gives the address to go back to."""
        assert response.url.startswith(f"{self.url}/authorize?")
        connection = HTTPConnection(*self.server_address)
        connection.request("GET", response.url.removeprefix(self.url))
        back = connection.getresponse().headers["Location"]
        connection.close()
        return back

    def trip(self, client, path="/accounts/discord/login/", **data):
        return client.get(self.visit(client.post(path, data)), follow=True)


@contextmanager
def _serving():
    with Discord() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.awake.set()
            server.shutdown()


@contextmanager
def set_up(settings, monkeypatch):
    """The site as a host would set it up, but with every address of Discord's on loopback."""
    with _serving() as server:
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        paths = {"authorize": "authorize", "access_token": "token", "profile": "me"}
        for name, path in paths.items():
            monkeypatch.setattr(DiscordOAuth2Adapter, f"{name}_url", f"{server.url}/{path}")
        providers = deepcopy(settings.SOCIALACCOUNT_PROVIDERS)
        providers["discord"]["APP"] = {"client_id": CLIENT_ID, "secret": SECRET}
        policy = deepcopy(settings.CONTENT_SECURITY_POLICY)
        policy["DIRECTIVES"]["form-action"].append(f"{server.url}/authorize")
        settings.SOCIALACCOUNT_PROVIDERS, settings.CONTENT_SECURITY_POLICY = providers, policy
        settings.DISCORD_CLIENT_ID, settings.DISCORD_CLIENT_SECRET = CLIENT_ID, SECRET
        settings.DISCORD_SIGN_IN = True
        yield server
