"""The servers under measurement, each in a process of its own, and a client for them."""

import http.client
import json
import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from http.cookies import SimpleCookie
from pathlib import Path
from urllib.parse import urlencode

ROOT = Path(__file__).resolve().parents[2]


class Client:
    """One connection a request, to loopback only."""

    def __init__(self, port, cookie=""):
        self.port, self.cookies = port, SimpleCookie(cookie)

    @contextmanager
    def open(self, path, data=None, **headers):
        headers["Cookie"] = "; ".join(f"{k}={v.value}" for k, v in self.cookies.items())
        if data is not None:
            headers["Content-Type"] = "application/x-www-form-urlencoded"
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=300)
        try:
            body = None if data is None else urlencode(data)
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

    def time(self, path, data=None, status=200):
        """Milliseconds, for an answer with the expected status."""
        start = time.perf_counter()
        with self.open(path, data) as response:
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


def environment(folder):
    inherited = {k: v for k, v in os.environ.items() if k not in ("DATABASE_URL", "PBP_URL")}
    return {
        **inherited,
        "PBP_DATA_DIR": str(folder),
        "PBP_RATE_LIMITS": "off",
        "PBP_BACKUPS": "off",
    }


@contextmanager
def running(command, env=None):
    process = subprocess.Popen(
        [sys.executable, *command], cwd=ROOT, env=env, stdout=subprocess.PIPE, text=True
    )
    try:
        yield process
    finally:
        process.terminate()
        process.wait()


@contextmanager
def demo(folder, *options):
    """Gives the port and the process's id."""
    with running(["-m", "pbp", "demo", "--port", "0", *options], environment(folder)) as process:
        for line in process.stdout:
            if found := re.search(r"^Serving .*:(\d+)/", line):
                yield int(found[1]), process.pid
                return
        raise RuntimeError("The demo did not start")


@contextmanager
def floor(folder):
    with running([str(Path(__file__).with_name("floor.py")), str(folder)]) as process:
        yield Client(**json.loads(process.stdout.readline()))


def peak_megabytes(pid):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1000


def run_to_end(folder, *arguments):
    """Runs a `pbp` command. Gives its seconds and its peak megabytes."""
    start = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "pbp", *map(str, arguments)],
        cwd=ROOT,
        env=environment(folder),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"pbp {arguments[0]} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1000
