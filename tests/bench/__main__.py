"""Measures pbp beside a bare Django page, on Linux: python -m tests.bench FOLDER

FOLDER keeps the long campaign between runs, since making it takes minutes.
"""

import argparse
import json
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urljoin, urlsplit

from tests.bench import servers
from tests.bench.servers import Client

THREAD = "/c/torchbearer/t/1/"
LAST = THREAD + "?page=last"
POLL_SECONDS = 20


def medians(measures, rounds):
    """The measures take turns, so that they share the machine's noise."""
    times = {name: [] for name in measures}
    for _ in range(rounds + 5):
        for name, measure in measures.items():
            times[name].append(measure())
    return {name: statistics.median(each[5:]) for name, each in times.items()}


def idle_poll(client):
    revision = re.search(r'data-revision="(\d+)"', client.fetch(LAST).decode())[1]
    return f"{THREAD}poll/?revision={revision}"


def post(client, text, thread=THREAD):
    fields = client.hidden_fields(thread + "?page=last", after='id="composer"')
    return client.time(thread + "reply/", {**fields, "body": text, "nonce": "bench"}, 302)


def start_campaigns(client, count):
    for n in range(count):
        form = {"name": f"Game {n}", "game": "torg", "pace": "24"}
        client.time("/new/", {**client.hidden_fields("/new/"), **form}, 302)
        post(client, "It begins.", f"/c/game-{n}/t/1/")


def asset_kilobytes(client):
    """The page's stylesheets and scripts and all that they import, as sent compressed."""
    page = client.fetch(LAST).decode()
    waiting, seen = re.findall(r'"(/static/[^"]+\.(?:css|js))"', page), {}
    while waiting:
        if (path := waiting.pop()) not in seen:
            seen[path] = len(client.fetch(path, **{"Accept-Encoding": "gzip, br"}))
            imported = re.findall(r'(?:from|import)\s*\(?"(\.[^"]+)"', client.fetch(path).decode())
            waiting += [urljoin(path, each) for each in imported]
    return sum(seen.values()) / 1000


def pages(floor, small, large, peer, rounds):
    player, gm = Client(small).sign_in("player1"), Client(small).sign_in("gm")
    far, far_gm = Client(large).sign_in("player1"), Client(large).sign_in("gm")
    start_campaigns(gm, 48)
    poll, search = idle_poll(player), "/c/torchbearer/search/?q=quillwort"
    if b"<mark>" not in far.fetch(search):
        post(far_gm, "Only quillwort grows here.", "/c/torchbearer/t/2/")
    reading = {
        "The floor": lambda: floor.time("/"),
        "25 posts, as a player": lambda: player.time(LAST),
        "25 posts, as the GM": lambda: gm.time(LAST),
        "The long scene's last page, as a player": lambda: far.time(LAST),
        "A poll that finds nothing": lambda: player.time(poll, status=204),
        "Home, with 50 campaigns": lambda: gm.time("/"),
        "The GM's panels": lambda: gm.time("/c/torchbearer/gm/"),
        "A rare word in the long scene": lambda: far.time(search),
    }
    for name in ("floor", "first_page", "last_page") if peer else ():
        url = urlsplit(peer[name])
        client, path = Client(url.port, peer["cookie"]), f"{url.path}?{url.query}"
        reading[f"Peer: {name}"] = lambda client=client, path=path: client.time(path)
    found = medians(reading, rounds)
    print(f"CSS and JavaScript on a thread page: {asset_kilobytes(player):.1f} kB compressed")

    text = "She tries the door, and listens. " * 25 + "[roll]5D Ob3[/roll]"
    writing = {
        "post": lambda: post(player, text),
        "insert": lambda: floor.time("/insert/"),
        "empty": lambda: floor.time("/empty/"),
    }
    wrote = medians(writing, rounds)
    found["Posting with a roll"] = wrote["post"]
    found["One durable insert"] = wrote["insert"] - wrote["empty"]
    for name, took in found.items():
        print(f"{name:42}{took:7.2f} ms{took / found['The floor']:6.2f} x the floor")


def pollers(port, seconds=5):
    """The most readers whose idle polls, evenly spread, are answered in 200 ms 95 times in 100."""
    client = Client(port).sign_in("player1")
    poll, held = idle_poll(client), 0

    def wait_and_poll(due):
        time.sleep(max(0, due - time.perf_counter()))
        client.time(poll, status=204)
        return time.perf_counter() - due

    for readers in range(1000, 20_001, 1000):
        rate, start = readers / POLL_SECONDS, time.perf_counter()
        with ThreadPoolExecutor(32) as pool:
            dues = [start + n / rate for n in range(int(rate * seconds))]
            late = sorted(pool.map(wait_and_poll, dues))
        if late[int(len(late) * 0.95)] > 0.2:
            break
        held = readers
    print(f"Readers polling every {POLL_SECONDS} s with the 95th percentile under 200 ms: {held:,}")


def long_work(folder, scratch, port, pid):
    log = scratch / "rolls.json"
    with Client(port).sign_in("gm").open("/c/torg/rolls.json") as sent, log.open("wb") as file:
        shutil.copyfileobj(sent, file)
    with log.open("rb") as file:
        entries = sum(line.count(b'"prev"') for line in file)
    print(f"The server's peak after {entries:,} entries: {servers.peak_megabytes(pid):.0f} MB")
    seconds, _ = servers.run_to_end(folder, "verify", log)
    print(f"pbp verify: {entries / seconds:,.0f} entries a second")
    seconds, peak = servers.run_to_end(folder, "export", "torchbearer", scratch / "export.zip")
    print(f"pbp export of the long campaign: {seconds:.0f} s, {peak:.0f} MB")
    gm, root = Client(port).sign_in("gm"), "/c/torchbearer/gm/"

    def send(path, **data):
        return gm.open(root + path, {**gm.hidden_fields(root + "settings/"), **data})

    with send("status/", do="ended"), send("export/") as sent:
        while sent.read(1 << 20):
            pass
    with send("status/", do="active"):
        print(f"The server's peak after exporting it too: {servers.peak_megabytes(pid):.0f} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--posts", type=int, default=100_000, help="and as many log entries")
    parser.add_argument("--rounds", type=int, default=100)
    parser.add_argument("--pages-only", action="store_true")
    parser.add_argument(
        "--peer",
        type=json.loads,
        help="JSON: another forum's loopback `first_page`, `last_page` and `floor`, and `cookie`",
    )
    args = parser.parse_args()
    long = args.folder.resolve()
    with servers.demo(long, "--posts", str(args.posts)):
        lengthen = [sys.executable, "-m", "tests.bench.long_log", str(args.posts)]
        subprocess.run(lengthen, cwd=servers.ROOT, env=servers.environment(long), check=True)
    with (
        tempfile.TemporaryDirectory() as scratch,
        servers.floor(scratch) as floor,
        servers.demo(Path(scratch, "small"), "--posts", "100") as (small, _),
        servers.demo(long) as (large, pid),
    ):
        pages(floor, small, large, args.peer, args.rounds)
        if not args.pages_only:
            long_work(long, Path(scratch), large, pid)
            pollers(small)


main()
