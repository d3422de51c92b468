"""A signed-in browser, reduced to what the benchmark needs, and a way to time it."""

import http.client
import re
import statistics
import time
from contextlib import contextmanager
from http.cookies import SimpleCookie
from urllib.parse import urlencode

COMPRESSED = {"Accept-Encoding": "gzip, deflate, br, zstd"}  # as a browser asks
THREAD = "/c/torchbearer/t/1/"
LAST = THREAD + "?page=last"
TEXT = "She tries the door, and listens. " * 25 + "[roll]5D Ob3[/roll]"


class Client:
    """One connection a request, to loopback only."""

    def __init__(self, port, cookie=""):
        self.port, self.cookies = port, SimpleCookie(cookie)

    @contextmanager
    def open(self, path, data=None, **headers):
        headers["Cookie"] = "; ".join(f"{k}={v.value}" for k, v in self.cookies.items())
        if data is not None:
            headers.setdefault("Content-Type", "application/x-www-form-urlencoded")
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=300)
        try:
            body = urlencode(data) if isinstance(data, dict) else data
            connection.request("GET" if data is None else "POST", path, body, headers)
            response = connection.getresponse()
            if response.status >= 400:
                raise RuntimeError(f"{path} answered {response.status}")
            for cookie in response.headers.get_all("Set-Cookie", []):
                self.cookies.load(cookie)
            yield response
        finally:
            connection.close()

    def fetch(self, path, data=None, **headers):
        with self.open(path, data, **headers) as response:
            return response.read()

    def time(self, path, data=None, status=200, *, plain=False):
        """Milliseconds, for an answer with the expected status."""
        start = time.perf_counter()
        with self.open(path, data, **({} if plain else COMPRESSED)) as response:
            response.read()
        took = (time.perf_counter() - start) * 1000
        if response.status != status:
            raise RuntimeError(f"{path} answered {response.status}, not {status}")
        return took

    def hidden_fields(self, path, after=""):
        form = self.fetch(path).decode().partition(after or "<form")[2].partition("</form>")[0]
        return dict(re.findall(r'type="hidden" name="([^"]+)" value="([^"]*)"', form))

    def sign_in(self, name):
        fields = self.hidden_fields("/accounts/login/")
        self.time("/accounts/login/", {**fields, "login": name, "password": "demo-password"}, 302)
        return self


def medians(measures, rounds):
    """The measures take turns, so that they share the machine's noise."""
    times = {name: [] for name in measures}
    for _ in range(rounds + 5):
        for name, measure in measures.items():
            times[name].append(measure())
    return {name: statistics.median(each[5:]) for name, each in times.items()}


def idle_poll(client, thread=THREAD):
    revision = re.search(r'data-revision="(\d+)"', client.fetch(thread + "?page=last").decode())[1]
    return f"{thread}poll/?revision={revision}"


def post(client, text, thread=THREAD):
    fields = client.hidden_fields(thread + "?page=last", after='id="composer"')
    return client.time(thread + "reply/", {**fields, "body": text, "nonce": "bench"}, 302)
