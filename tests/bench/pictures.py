"""Four of the largest pictures uploaded at once: the memory, and whether pages still answer."""

import time
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

from PIL import Image

from tests.bench import servers
from tests.bench.client import Client
from tests.hosting import large_pictures, memory

SIDE = 8000  # 64 megapixels
UPLOAD = "/c/torchbearer/i/new/"
ACCOUNTS = ("gm", "player1", "player2", "player3")


def _jpeg(**options):
    picture, file = Image.linear_gradient("L").resize((SIDE, SIDE)), BytesIO()
    picture.convert("RGB").save(file, "JPEG", **options)
    return file.getvalue()


KINDS = {
    "PNG with transparency, in 10 MB": large_pictures.largest,
    "JPEG": _jpeg,
    "progressive JPEG": lambda: _jpeg(progressive=True),
}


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


def _at_once(port, process, uploaders, data):
    visitor, slowest, start = Client(port), 0, time.perf_counter()
    with memory.watching(process) as seen, ThreadPoolExecutor(len(uploaders)) as pool:
        uploads = [pool.submit(_upload, *each, data) for each in uploaders]
        while not all(each.done() for each in uploads):
            slowest = max(slowest, visitor.time("/healthz"))
            time.sleep(0.05)
    for each in uploads:
        each.result()
    return time.perf_counter() - start, seen.peak, slowest


def measure(run):
    with servers.demo(run.demo("pictures")) as (port, process):
        clients = [Client(port).sign_in(name) for name in ACCOUNTS]
        uploaders = [(each, each.hidden_fields(UPLOAD, after="multipart/")) for each in clients]
        for name, make in KINDS.items():
            seconds, peak, slowest = _at_once(port, process, uploaders, make())
            print(
                f"Four at once, each a 64-megapixel {name}: {seconds:.1f} s, {peak:.0f} MB "
                f"(target 600), the slowest /healthz {slowest:.0f} ms (target 1,000)"
            )
