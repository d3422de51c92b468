"""Importing a long game while another campaign posts: memory, time and the slowest post."""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor

from tests.bench import client, servers
from tests.bench.client import Client
from tests.hosting import memory
from tests.imports import long_game

PAGE = "/c/torg/gm/import/"
WORDS = 80


def _beside_posting(name, player, work):
    """`work` gives the peak memory."""
    times, start = [], time.perf_counter()
    with ThreadPoolExecutor(1) as pool:
        working = pool.submit(work)
        while not working.done():
            times.append(client.post(player, client.TEXT))
            time.sleep(0.5)
    print(
        f"{name}: {time.perf_counter() - start:.0f} s, {working.result():.0f} MB (target 200). "
        f"Of {len(times)} posts meanwhile, the median took {statistics.median(times):.0f} ms "
        f"and the slowest {max(times):.0f} ms",
        flush=True,
    )


def measure(run):
    file = long_game.write(run.scratch / "long-game.json", run.posts, WORDS)
    print(f"{run.posts:,} posts of {WORDS} words, in {file.stat().st_size / 1e6:.0f} MB of JSON")
    folder = run.demo("importing")
    with servers.demo(folder) as (port, process):
        gm, player = (Client(port).sign_in(name) for name in ("gm", "player1"))

        def on_the_server(begin, expected):
            def work():
                begin(gm, PAGE)
                assert expected in long_game.wait(gm, PAGE)
                return memory.peak(process)

            return work

        def upload(gm, page):
            long_game.upload(gm, page, file)

        def command():
            return servers.run_to_end(folder, "import-posts", "torg", file)[1]

        whole = f"{run.posts:,} posts from Discord"
        _beside_posting("With no import", player, lambda: time.sleep(10) or memory.peak(process))
        _beside_posting("The upload and its preview", player, on_the_server(upload, whole))
        _beside_posting("Adding the posts", player, on_the_server(long_game.confirm, whole))
        _beside_posting("Removing them", player, on_the_server(long_game.remove, "See a preview"))
        _beside_posting("pbp import-posts", player, command)
