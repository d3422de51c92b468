"""How many open pages one server can keep up to date."""

import time
from concurrent.futures import ThreadPoolExecutor

from tests.bench import servers
from tests.bench.client import Client, idle_poll

POLL_SECONDS = 20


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


def measure(run):
    with servers.demo(run.demo("readers"), "--posts", "100") as (port, _):
        pollers(port)
