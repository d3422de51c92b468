"""Sending, checking and exporting the long campaigns: their time and their memory."""

import shutil

from tests.bench import servers
from tests.bench.client import Client
from tests.hosting import memory


def _work(folder, scratch, port, process):
    log = scratch / "rolls.json"
    with Client(port).sign_in("gm").open("/c/torg/rolls.json") as sent, log.open("wb") as file:
        shutil.copyfileobj(sent, file)
    with log.open("rb") as file:
        entries = sum(line.count(b'"prev"') for line in file)
    print(f"The server's peak after {entries:,} entries: {memory.peak(process):.0f} MB")
    seconds, peak = servers.run_to_end(folder, "verify", log)
    print(f"pbp verify: {entries / seconds:,.0f} entries a second, {peak:.0f} MB")
    seconds, peak = servers.run_to_end(folder, "export", "torchbearer", scratch / "export.zip")
    print(f"pbp export of the long campaign: {seconds:.0f} s, {peak:.0f} MB")
    gm, root = Client(port).sign_in("gm"), "/c/torchbearer/gm/"

    def send(path, **data):
        return gm.open(root + path, {**gm.hidden_fields(root + "settings/"), **data})

    with send("status/", do="ended"), send("export/") as sent:
        while sent.read(1 << 20):
            pass
    with send("status/", do="active"):
        print(f"The server's peak after exporting it too: {memory.peak(process):.0f} MB")


def measure(run):
    with servers.demo(run.long) as (port, process):
        _work(run.long, run.scratch, port, process)
