"""Tables from seeded play, checked as an import would, and spoilt in one place."""

import random
from copy import deepcopy
from dataclasses import replace

from games import references, survey
from games.core import Onlooker
from tests.games.torchbearer import test_random_play as torchbearer
from tests.games.torg import test_random_play as torg
from tests.games.torg.scene import Scene

STEPS = {"torchbearer": torchbearer.step, "torg": torg.step}
STRANGER = 999


def played(game, seed, moves):
    """Yields the bench after each move."""
    rng = random.Random(seed)
    bench = Scene() if game == "torg" else torchbearer.armed(torchbearer.seated(rng))
    for _ in range(moves):
        STEPS[game](bench, rng)
        yield bench


def pieces(bench):
    table = bench.table
    sheets = {("sheet", n): who.sheet for n, who in table.characters.items()}
    tests = {("test", n): each for n, each in {**bench.finished, **table.procedures}.items()}
    return {("party", 0): table.party, ("shared", 0): table.shared, **sheets, **tests}


def check(bench, kind, state):
    rolls = {each.entry: len(each.rolls) for each in bench.entries}
    references.check(kind, state, references.Known(bench.table.characters, rolls))


def look(bench):
    gm = Onlooker(gm=True)
    survey.sheets(bench.game, bench.table)
    survey.party(bench.game, bench.table)
    survey.scene(bench.game, bench.table, gm)
    for each in bench.finished.values():
        survey.told(each, bench.table, gm)


def places(value, path=()):
    """The path to each number, name and key. A key's path ends in None."""
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            if isinstance(value, dict):
                yield (*path, key, None)
            yield from places(inner, (*path, key))
    elif not isinstance(value, bool):
        yield path


def spoilt(state, path):
    """With an id or a name that nothing has."""
    state = holder = deepcopy(state)
    *way, last = path[:-1] if path[-1] is None else path
    for key in way:
        holder = holder[key]
    old = last if path[-1] is None else holder[last]
    new = STRANGER if not isinstance(old, str) else str(STRANGER) if old.isdigit() else "nonesuch"
    if path[-1] is None:
        holder[new] = holder.pop(last)
    else:
        holder[last] = new
    return state


def put(bench, where, piece):
    what, number = where
    if what == "sheet":
        bench.table = bench.table.with_sheet(number, piece)
    elif what != "test":
        bench.table = replace(bench.table, **{what: piece})
    elif number in bench.table.procedures:
        bench.table = bench.table.with_procedure(piece)
    else:
        bench.finished[number] = piece
