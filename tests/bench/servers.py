"""The servers under measurement, each in a process of its own."""

import json
import os
import re
import secrets
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from tests.bench.client import Client
from tests.hosting import memory

ROOT = Path(__file__).resolve().parents[2]


def environment(folder, **settings):
    inherited = {k: v for k, v in os.environ.items() if k not in ("DATABASE_URL", "PBP_URL")}
    return {
        **inherited,
        "PBP_DATA_DIR": str(folder),
        "PBP_RATE_LIMITS": "off",
        "PBP_BACKUPS": "off",
        **settings,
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
def demo(folder, *options, **settings):
    """Gives the port and the process."""
    command = ["-m", "pbp", "demo", "--port", "0", *options]
    with running(command, environment(folder, **settings)) as process:
        for line in process.stdout:
            if found := re.search(r"^Serving .*:(\d+)/", line):
                yield int(found[1]), process
                return
        raise RuntimeError("The demo did not start")


@contextmanager
def floor(folder, **settings):
    command = [str(Path(__file__).with_name("floor.py")), str(folder)]
    with running(command, environment(folder, **settings)) as process:
        yield Client(**json.loads(process.stdout.readline()))


@contextmanager
def database(url):
    """Makes an empty database on that PostgreSQL server, gives its address, and then drops it."""
    import psycopg

    name = f"pbp_bench_{secrets.token_hex(4)}"
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} TEMPLATE template0 ENCODING 'UTF8'")
        try:
            yield urlsplit(url)._replace(path=f"/{name}").geturl()
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


def script(folder, name, *arguments, **settings):
    """Runs one of this package's modules against a site's folder."""
    command = [sys.executable, "-m", f"tests.bench.{name}", *map(str, arguments)]
    subprocess.run(command, cwd=ROOT, env=environment(folder, **settings), check=True)


def run_to_end(folder, *arguments):
    """Runs a `pbp` command. Gives its seconds and its peak megabytes."""
    start, command = time.perf_counter(), [sys.executable, "-m", "pbp", *map(str, arguments)]
    done, peak = memory.measured(command, cwd=ROOT, env=environment(folder))
    if done.returncode:
        raise RuntimeError(f"pbp {arguments[0]} failed: {done.stderr}")
    return time.perf_counter() - start, peak
