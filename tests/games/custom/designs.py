"""Designs for tests, written as in a design's file."""

from games.custom import GAME, checking, design_file
from games.custom.starting_points import STARTS
from tests.games.harness import Bench


def field(kind, name, **details):
    return {"kind": kind, "name": name, **details}


def design(*fields, start="none", **rest):
    """A starting point, with these fields in one more section, and `rest` in place of its own."""
    plain = STARTS[start].plain
    more = [{"name": "More", "fields": list(fields)}] if fields else []
    made = design_file.from_plain(
        {**plain, "sections": [*plain.get("sections", ()), *more], **rest}, start
    )
    checking.check(made)
    return made


def bench(made):
    rules = made.model_dump(mode="json")
    return Bench(GAME.under(rules), **rules)
