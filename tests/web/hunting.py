"""Everything that one person can get the site to show of a campaign."""

import html
import zipfile
from io import BytesIO

from pbp.rolls.models import Log
from tests.web import features, routes
from tests.web.map_pictures import PLANTED_WORD, has_planted_colour


def addresses(table, posts):
    """Every URL that can be read, for these posts and every thread, character and entry."""
    keys, entries = [post.key for post in posts], range(Log.objects.get().length)
    choices = {"<slug:key>": keys, "<int:number>": [1, 2, 3], "<int:n>": entries}
    for _, route in routes.patterns():
        path = "/" + route.replace("<slug:slug>", table.slug)
        hole = next((hole for hole in choices if hole in path), None)
        filled = [path.replace(hole, str(each)) for each in choices[hole]] if hole else [path]
        yield from (each for each in filled if "<" not in each)
    yield from (
        table.url(f"t/{n}/{more}") for n in (1, 3) for more in ("poll/?after=", "?view=story")
    )
    yield from (table.url(f"t/1/side/?side={pane}") for pane in ("gm", 1, 2, 3))
    yield from (table.url(f"t/1/tabs/?move={token}") for token in _open_moves(table))
    yield from (table.url(f"t/1/?quote={key}") for key in keys)
    yield from (table.url(f"t/1/move/{token}/") for token in _open_moves(table))
    yield from features.addresses(table)
    yield table.url("draft/?place=t/1/reply/")
    yield table.url("rolls/proofs.json?" + "&".join(f"n={n}" for n in entries))
    everything = "threads=1&threads=2&mechanics=on&ooc=on&secrets=on"
    for kind in ("html", "epub"):
        yield from (
            table.url(f"story/?format={kind}&{everything}{more}") for more in ("", "&threads=3")
        )


def _open_moves(table):
    """Everyone's moves in the open tests, whoever is looking."""
    people = (table.gm, table.player1, table.player2)
    return sorted({move.token for person in people for move in person.moves() if move.row})


def _text(response):
    body = response.getvalue()
    if body.startswith(b"RIFF"):
        return PLANTED_WORD if has_planted_colour(body) else ""
    if body.startswith(b"PK"):
        book = zipfile.ZipFile(BytesIO(body))
        body = b"".join(map(book.read, book.namelist()))
    return html.unescape(body.decode(errors="replace"))


def read(client, address):
    """The page, and then whatever htmx would get in its place."""
    page = client.get(address)
    if page.status_code != 200 or page.streaming or "html" not in page["Content-Type"]:
        return _text(page)
    return _text(page) + _text(client.get(address, headers={"HX-Request": "true"}))
