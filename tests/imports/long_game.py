"""A long game to import, and the GM's part in importing it, over HTTP."""

import json
import random
import re
import time

from tests.other_sites import samples

_WORDS = """lantern rope salt road door stair crow ferry ledger ember marsh tower oath thorn
    the a of and to she he they in with under before listens climbs waits finds""".split()  # noqa: SIM905


def write(path, posts, words):
    """A Discord export, written a message at a time. Six authors take turns."""
    chance = random.Random(1)
    head, tail = samples.discord_export("MESSAGES").split('"MESSAGES"')
    with path.open("w", encoding="utf-8") as file:
        file.write(head)
        for n in range(posts):
            text = f"**Post {n}.** " + " ".join(chance.choices(_WORDS, k=words))
            message = samples.discord_message(n, f"author{n % 6}", text)
            file.write(("," if n else "") + json.dumps(message))
        file.write(tail)
    return path


def upload(client, page, path):
    """As the script sends it. `client` is the benchmark's."""
    token = {
        "csrfmiddlewaretoken": client.hidden_fields(page, 'id="upload"')["csrfmiddlewaretoken"]
    }
    listing = json.dumps([[path.name, path.stat().st_size, 0]])
    wanted = json.loads(client.fetch(f"{page}send/", {**token, "listing": listing}))
    with path.open("rb") as file:
        while wanted["to"] > wanted["from"]:
            file.seek(wanted["from"])
            fields = {**token, "job": wanted["job"], "from": wanted["from"]}
            parts = [(f'name="{name}"', str(value).encode()) for name, value in fields.items()]
            parts.append(
                ('name="piece"; filename="blob"', file.read(wanted["to"] - wanted["from"]))
            )
            body = b"".join(
                b"--edge\r\nContent-Disposition: form-data; %s\r\n\r\n%s\r\n"
                % (name.encode(), value)
                for name, value in parts
            )
            kind = {"Content-Type": "multipart/form-data; boundary=edge"}
            wanted = json.loads(client.fetch(f"{page}send/", body + b"--edge--\r\n", **kind))


def wait(client, page):
    """Until the site has done its part. Gives the page."""
    while 'id="progress"' in (shown := client.fetch(page).decode()):
        time.sleep(0.5)
    assert "notice error" not in shown, shown
    return shown


def confirm(client, page):
    client.fetch(f"{page}decide/", {**client.hidden_fields(page, 'id="decide"'), "do": "confirm"})


def remove(client, page):
    address = re.search(rf'href="({page}\w+/)"', client.fetch(page).decode())[1] + "remove/"
    client.fetch(address, client.hidden_fields(address, 'id="remove"'))
