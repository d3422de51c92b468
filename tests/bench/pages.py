"""The busiest pages and a post, against the floor: on SQLite, and on PostgreSQL."""

import re
from functools import partial
from urllib.parse import urljoin, urlsplit

from tests.bench import servers
from tests.bench.client import COMPRESSED, LAST, TEXT, Client, idle_poll, medians, post


def start_campaigns(client, count):
    for n in range(count):
        form = {"name": f"Game {n}", "game": "torg", "pace": "24"}
        client.time("/new/", {**client.hidden_fields("/new/"), **form}, 302)
        post(client, "It begins.", f"/c/game-{n}/t/1/")


def asset_kilobytes(client, attributes):
    """The stylesheets and scripts that these attributes name, and all that they import, as sent."""
    page = client.fetch(LAST).decode()
    waiting, seen = re.findall(rf' (?:{attributes})="(/static/[^"]+\.(?:css|js))"', page), {}
    while waiting:
        if (path := waiting.pop()) not in seen:
            seen[path] = len(client.fetch(path, **{"Accept-Encoding": "gzip, br"}))
            imported = re.findall(r'(?:from|import)\s*\(?"(\.[^"]+)"', client.fetch(path).decode())
            waiting += [urljoin(path, each) for each in imported]
    return sum(seen.values()) / 1000


def _threads(floor, player, gm):
    return {
        "The floor": partial(floor.time, "/"),
        "25 posts, as a player": partial(player.time, LAST),
        "25 posts, as a player, uncompressed": partial(player.time, LAST, plain=True),
        "25 posts, as the GM": partial(gm.time, LAST),
        "25 posts, as the GM, uncompressed": partial(gm.time, LAST, plain=True),
    }


def _posting(floor, player, rounds):
    writing = {
        "post": lambda: post(player, TEXT),
        "insert": lambda: floor.time("/insert/"),
        "empty": lambda: floor.time("/empty/"),
    }
    wrote = medians(writing, rounds)
    return {
        "Posting with a roll": wrote["post"],
        "One durable insert": wrote["insert"] - wrote["empty"],
    }


def _report(found):
    for name, took in found.items():
        print(f"{name:42}{took:7.2f} ms{took / found['The floor']:6.2f} x the floor")


def _sizes(player):
    plain, sent = (len(player.fetch(LAST, **asked)) / 1000 for asked in ({}, COMPRESSED))
    print(f"A player's thread page: {plain:.1f} kB plain, {sent:.1f} kB compressed")
    loaded, named = (asset_kilobytes(player, each) for each in ("href|src", r"[\w-]+"))
    print(f"CSS and JavaScript on a thread page: {loaded:.1f} kB compressed")
    print(f"With what the notebook and the map load when they are opened: {named:.1f} kB")


def on_sqlite(run):
    with (
        servers.floor(run.scratch) as floor,
        servers.demo(run.demo("pages"), "--posts", "100") as (small, _),
        servers.demo(run.long) as (large, _),
    ):
        player, gm = Client(small).sign_in("player1"), Client(small).sign_in("gm")
        far, far_gm = Client(large).sign_in("player1"), Client(large).sign_in("gm")
        start_campaigns(gm, 48)
        poll, search = idle_poll(player), "/c/torchbearer/search/?q=quillwort"
        if b"<mark>" not in far.fetch(search):
            post(far_gm, "Only quillwort grows here.", "/c/torchbearer/t/2/")
        reading = {
            **_threads(floor, player, gm),
            "The long scene's last page, as a player": lambda: far.time(LAST),
            "A poll that finds nothing": lambda: player.time(poll, status=204),
            "Home, with 50 campaigns": lambda: gm.time("/"),
            "The GM's panels": lambda: gm.time("/c/torchbearer/gm/"),
            "A rare word in the long scene": lambda: far.time(search),
        }
        for name in ("floor", "first_page", "last_page") if run.peer else ():
            url = urlsplit(run.peer[name])
            client = Client(url.port, run.peer["cookie"])
            reading[f"Peer: {name}"] = partial(client.time, f"{url.path}?{url.query}")
        found = medians(reading, run.rounds)
        _sizes(player)
        _report(found | _posting(floor, player, run.rounds))


def on_postgres(run):
    with (
        servers.database(run.postgres) as for_floor,
        servers.database(run.postgres) as for_site,
        servers.floor(run.scratch, DATABASE_URL=for_floor) as floor,
        servers.demo(run.scratch / "postgres", "--posts", "100", DATABASE_URL=for_site) as (
            port,
            _,
        ),
    ):
        player, gm = Client(port).sign_in("player1"), Client(port).sign_in("gm")
        found = medians(_threads(floor, player, gm), run.rounds)
        _report(found | _posting(floor, player, run.rounds))
