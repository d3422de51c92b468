"""Sites run as real processes, each with a data folder and a database of its own."""

import os
import re
import secrets
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import requests

from tests.hosting import memory as memories

ROOT = Path(__file__).parents[2]
POSTGRES = os.environ.get("DATABASE_URL", "").startswith("postgres")
PATIENCE = 180  # seconds; only a hang takes this long


def _postgres(name):
    return urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{name}").geturl()


def _administer(sql):
    import psycopg

    with psycopg.connect(_postgres("postgres"), autocommit=True) as connection:
        connection.execute(sql)


class Site:
    def __init__(self, folder, *, postgres=POSTGRES, like=None):
        """Empty, or a copy of `like`."""
        self.folder, self.database, self.servers = Path(folder), "", []
        ours = ("PBP_", "DJANGO_", "AWS_", "DATABASE_URL", "EMAIL_URL")
        self.env = {key: value for key, value in os.environ.items() if not key.startswith(ours)}
        self.env |= {"PBP_DATA_DIR": str(folder), "PBP_RATE_LIMITS": "off", "PBP_BACKUPS": "off"}
        self.env["PBP_PUSH_SERVICES"] = "off"  # so that no test can reach a real one
        self.env.pop("PYTHONDONTWRITEBYTECODE", None)  # or each process compiles Django again
        if like:
            shutil.copytree(like.folder, folder)
        if postgres:
            self.database = f"pbp_scratch_{secrets.token_hex(6)}"
            template = like.database if like else "template0"
            _administer(f"CREATE DATABASE {self.database} TEMPLATE {template} ENCODING 'UTF8'")
            self.env["DATABASE_URL"] = _postgres(self.database)

    def borrow_static_files(self, other):
        """Quicker than collecting them again."""
        shutil.copytree(other.folder / "static", self.folder / "static")

    def close(self):
        for server in self.servers:
            server.kill()
        if self.database:
            _administer(f"DROP DATABASE {self.database} WITH (FORCE)")

    def start(
        self, *args, module="pbp", out=subprocess.PIPE, errors=subprocess.PIPE, memory=None, **env
    ):
        """`memory` caps it, in MB. `run`, `refused` and `serve` take that too."""
        command = [sys.executable, "-m", module, *map(str, args)]
        process = subprocess.Popen(
            command, cwd=ROOT, env=self.env | env, stdout=out, stderr=errors, text=True
        )
        if memory:
            memories.cap(process, memory)
        return process

    def measure(self, *args, memory=None, **env):
        """A finished command, and the most MB that it had resident."""
        command = [sys.executable, "-m", "pbp", *map(str, args)]
        options = {"cwd": ROOT, "env": self.env | env, "timeout": PATIENCE}
        return memories.measured(command, memory=memory, **options)

    def run(self, *args, **options):
        return finished(self.start(*args, **options))

    def refused(self, *args, **options):
        """The sentence with which a command failed."""
        process = self.start(*args, **options)
        _, errors = process.communicate(timeout=PATIENCE)
        assert process.returncode not in (0, None)
        assert "Traceback" not in errors, errors
        sentence = errors.splitlines()[-1]
        assert sentence.startswith("pbp: "), errors
        return sentence

    def manage(self, *args, **env):
        return self.run(*args, module="django", DJANGO_SETTINGS_MODULE="pbp.settings", **env)

    def serve(self, *args, **env):
        if not args:
            env.setdefault("module", "tests.compiled_templates")
        log = self.folder.with_name(f"{self.folder.name}-{len(self.servers)}.log")
        with log.open("w") as out:
            process = self.start(*(args or ["serve", "--port", 0]), out=out, errors=out, **env)
        self.servers.append(server := Server(process, log))
        server.wait_for(r"Serving ")
        return server

    @contextmanager
    def connected(self):
        if self.database:
            import psycopg

            connection = psycopg.connect(self.env["DATABASE_URL"], autocommit=True)
        else:
            connection = sqlite3.connect(
                self.folder / "pbp.sqlite3", timeout=20, isolation_level=None
            )
        with closing(connection):
            yield connection

    def sql(self, query):
        with self.connected() as connection:
            cursor = connection.execute(query)
            return cursor.fetchall() if cursor.description else []

    def column(self, query):
        return [row[0] for row in self.sql(query)]

    def is_empty(self):
        public = "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"
        return not self.folder.exists() and not (self.database and self.sql(public))


def finished(process):
    out, errors = process.communicate(timeout=PATIENCE)
    assert process.returncode == 0, out + errors
    return out + errors


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


class Server:
    def __init__(self, process, log):
        self.process, self._log = process, log

    @property
    def log(self):
        return self._log.read_text()

    @property
    def url(self):
        return re.search(r"http://127\.0\.0\.1:\d+", self.log)[0]

    @property
    def peak(self):
        """The most MB that it has had resident, since it started or `forget_peak`."""
        return memories.peak(self.process)

    def forget_peak(self):
        memories.forget_peak(self.process)

    def wait_for(self, pattern):
        def seen():
            alive = self.process.poll() is None
            found = re.search(pattern, self.log)
            assert found or alive, self.log
            return found

        return until(seen)

    def stop(self):
        self.process.terminate()
        return self.process.wait(PATIENCE)

    def kill(self):
        self.process.kill()
        self.process.wait(PATIENCE)


class Visitor:
    """Someone with no JavaScript. `Form(visitor, ...)` reads and sends their forms."""

    def __init__(self, server, session=None):
        self.url, self.client = server.url, self
        self.http = requests.Session()
        self.http.trust_env = False
        if session:
            self.http.cookies["sessionid"] = session

    def _send(self, method, path, **options):
        return self.http.request(method, self.url + path, timeout=PATIENCE, **options)

    def get(self, path, **options):
        return self._send("GET", path, **options)

    def post(self, path, data, **options):
        return self._send("POST", path, data=data, allow_redirects=False, **options)

    def read(self, path):
        response = self.get(path)
        assert response.status_code == 200, (path, response.status_code)
        return response.text

    def form(self, path, form_id="composer"):
        from tests.table import Form

        html = self.read(path)
        return Form(self, html if form_id else html[html.index("<main") :], form_id, path)
