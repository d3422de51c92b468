"""Random play that casts, prepares, spends and rests, and the voids of its rolls."""

import random
from collections import Counter

from games.torchbearer import GAME, levels
from games.torchbearer.sheet import Spell
from tests.games.replay import Recording
from tests.games.torchbearer.test_random_play import check, seated, step, void_and_compare

MOVES = {"cast", "prepare", "level-2", "regain-nature", "conserve-nature", "restore-nature"}
MOVES |= {"prologue"}
SPELLS = (Spell(name="Glow", skill="Will"), Spell(name="Hush", skill="Scout"))
FATE, PERSONA = (total - 1 for total in levels.TOTALS[2])


def casters(rng):
    bench = seated(rng)
    bench.close_session()
    for who in bench.table.players:
        sheet = who.sheet.but(spells=SPELLS, prepared=("Glow",), taxed=2, checks=2)
        sheet = sheet.but(spent_fate=FATE + rng.randint(0, 1), spent_persona=PERSONA)
        bench.table = bench.table.with_sheet(who.id, sheet)
    return bench


def weigh(offer):
    if offer.waiting:
        return 30
    often = {"camp": 3, "town": 4, "restore-nature": 1, "conserve-nature": 3, "cast": 2}
    return often.get(offer.key, 5 if offer.key in MOVES else 2 if offer.rolls else 0.05)


def tallies(bench):
    sheets = {who.id: who.sheet for who in bench.table.characters.values()}
    return Counter({(n, name): getattr(sheets[n], name) for n in sheets for name in GAME.tallies})


def played(seed, steps=50):
    rng = random.Random(seed)
    game, made = Recording(casters(rng)), set()
    bench, start = game.bench, tallies(game.bench)
    for _ in range(steps):
        made.add(step(bench, rng, weigh=weigh))
        check(bench)
        every = (bench.finished | dict(bench.table.procedures)).values()
        assert tallies(bench) == sum((Counter(GAME.tallied(each)) for each in every), start)
    return game, made


def voids_compared(game, most=3):
    live = [each.entry for each in game.bench.entries if each.entry not in game.bench.voided]
    for entry in live[:most]:
        if (unlike := void_and_compare(game, entry)) is not None:
            # A level stays, though the spend that earned it is voided.
            yield {k: v for k, v in unlike.items() if not (".level" in k or ".benefits" in k)}


def test_the_tally_matches_the_history_and_a_void_leaves_no_trace():
    """Any new offer changes what a seed plays, so it goes on until every move has been made."""
    made, compared = set(), []
    for seed in range(20):
        game, keys = played(seed)
        made |= keys
        compared += voids_compared(game)
        if made >= MOVES and len(compared) >= 8:
            break
    assert made >= MOVES
    assert len(compared) >= 8
    assert not any(compared), compared
