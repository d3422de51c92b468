"""Campaigns with years of play behind them, against the demo's own."""

import re
from functools import partial
from urllib.parse import urlencode

from tests.bench import servers
from tests.bench.client import Client, idle_poll, medians

NPCS, THREADS, TESTS = 300, 200, 10_000
MOST_ROUNDS = 100  # there are many measures
_BLOCK = re.compile(r'id="([ps]-\w+)"[^>]* data-block="(\w+)" data-page="(\d+)"')


def poll_with_news(client, thread):
    """As story.js asks from a page that lacks the thread's last block."""
    *shown, (new, _, page) = _BLOCK.findall(client.fetch(thread + "?page=last").decode())
    blocks = " ".join(f"{name}.{edition}" for name, edition, _ in shown)
    asked = {"revision": 0, "through": page, "blocks": blocks, "end": 1, "reports_reading": 1}
    poll = f"{thread}poll/?{urlencode(asked)}"
    if f'id="{new}"' not in client.fetch(poll).decode():
        raise RuntimeError(f"{poll} brought no news")
    return poll


def _measures(port):
    """Each with its name, and its target if it has one."""
    player, gm = Client(port).sign_in("player1"), Client(port).sign_in("gm")
    for game in ("torchbearer", "torg"):
        thread = f"/c/{game}/t/1/"
        last = thread + "?page=last"
        for who, client in (("a player", player), ("the GM", gm)):
            news, idle = poll_with_news(client, thread), idle_poll(client, thread)
            yield f"{game}: the thread, as {who}", 1.2, partial(client.time, last)
            yield f"{game}: a poll with news, as {who}", 1.2, partial(client.time, news)
            yield f"{game}: an idle poll, as {who}", 1.2, partial(client.time, idle, status=204)
        yield f"{game}: the GM's thread at Just write", 1.2, partial(gm.time, last + "&move=")
        yield f"{game}: the GM's panels", 1.5, partial(gm.time, f"/c/{game}/gm/")
        yield f"{game}: the panels beside the thread", 1.5, partial(gm.time, last + "&side=gm")
        calling = partial(gm.time, last + "&move=0.call.0.0")
        yield f"{game}: the thread with the form for a call", None, calling


def measure(run):
    young, old = run.demo("young"), run.demo("old")
    servers.script(old, "ageing", NPCS, THREADS, TESTS)
    with servers.demo(young) as (small, _), servers.demo(old) as (large, _):
        measures, targets = {}, {}
        for (name, target, before), (_, _, after) in zip(
            _measures(small), _measures(large), strict=True
        ):
            measures |= {(name, "demo"): before, (name, "aged"): after}
            targets[name] = f" (target {target})" if target else ""
        found = medians(measures, min(run.rounds, MOST_ROUNDS))
    print(f"The demo, and with {NPCS} NPCs, {THREADS} threads and {TESTS:,} finished tests:")
    for name, target in targets.items():
        demo, aged = found[name, "demo"], found[name, "aged"]
        print(f"{name:52}{demo:7.2f} ms{aged:7.2f} ms{aged / demo:6.2f} x{target}")
