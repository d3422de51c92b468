"""Four of the largest pictures uploaded at once: the memory, and whether pages still answer."""

import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from io import BytesIO
from pathlib import Path

from PIL import Image

from tests.bench import servers
from tests.bench.client import Client
from tests.hosting import memory

SIDE = 8000  # 64 megapixels
UPLOAD = "/c/torchbearer/i/new/"
ACCOUNTS = ("gm", "player1", "player2", "player3")
KINDS = {
    "PNG with transparency": ("RGBA", "PNG", {}),
    "JPEG": ("RGB", "JPEG", {}),
    "progressive JPEG": ("RGB", "JPEG", {"progressive": True}),
}


def _picture(mode, kind, options):
    picture, file = Image.linear_gradient("L").resize((SIDE, SIDE)), BytesIO()
    Image.merge(mode, [picture] * len(mode)).save(file, kind, **options)
    return file.getvalue()


def _upload(client, fields, data):
    """Raises if it is refused."""
    parts = [(f'name="{name}"', value.encode()) for name, value in fields.items()]
    parts.append(('name="image"; filename="large"', data))
    body = b"".join(
        b"--bench-edge\r\nContent-Disposition: form-data; %s\r\n\r\n%s\r\n" % (name.encode(), value)
        for name, value in parts
    )
    headers = {"Content-Type": "multipart/form-data; boundary=bench-edge", "HX-Request": "true"}
    client.fetch(UPLOAD, body + b"--bench-edge--\r\n", **headers)


def _children_peak(process):
    """The peaks of the server's living children, such as a decoder, added up. In MB."""
    total = 0
    for listing in Path(f"/proc/{process.pid}/task").glob("*/children"):
        with suppress(OSError):  # it has just ended
            for pid in listing.read_text().split():
                status = Path(f"/proc/{pid}/status").read_text()
                # Until it starts its own program, a child shows its parent's memory.
                if Path(f"/proc/{pid}/cmdline").read_bytes() != _command_of(process):
                    total += sum(map(int, re.findall(r"VmHWM:\s*(\d+)", status)))
    return total * 1024 / 1e6


def _command_of(process):
    return Path(f"/proc/{process.pid}/cmdline").read_bytes()


def _at_once(port, process, uploaders, data):
    visitor, slowest, start = Client(port), 0, time.perf_counter()
    memory.forget_peak(process)
    with ThreadPoolExecutor(len(uploaders) + 1) as pool:
        uploads = [pool.submit(_upload, *each, data) for each in uploaders]

        def busy():
            time.sleep(0.01)
            return not all(each.done() for each in uploads)

        def watch():
            return max((_children_peak(process) for _ in iter(busy, False)), default=0)

        watching = pool.submit(watch)
        while busy():
            slowest = max(slowest, visitor.time("/healthz"))
            time.sleep(0.05)
        children = watching.result()
    for each in uploads:
        each.result()
    return time.perf_counter() - start, memory.peak(process) + children, slowest


def measure(run):
    with servers.demo(run.demo("pictures")) as (port, process):
        clients = [Client(port).sign_in(name) for name in ACCOUNTS]
        uploaders = [(each, each.hidden_fields(UPLOAD, after="multipart/")) for each in clients]
        for name, kind in KINDS.items():
            seconds, peak, slowest = _at_once(port, process, uploaders, _picture(*kind))
            print(
                f"Four at once, each a 64-megapixel {name}: {seconds:.1f} s, {peak:.0f} MB "
                f"(target 600), the slowest /healthz {slowest:.0f} ms (target 1,000)"
            )
