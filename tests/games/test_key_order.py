"""PostgreSQL gives an object's keys back in an order of its own, so nothing may rest on theirs."""

import json
import random

import pytest

from games.core import Onlooker
from tests.games.custom import playing as custom
from tests.games.torchbearer import test_random_play as torchbearer
from tests.games.torg import test_random_play as torg
from tests.games.torg.scene import Scene


def backwards(value):
    data = json.loads(value.model_dump_json(), object_pairs_hook=lambda pairs: dict(pairs[::-1]))
    return type(value).model_validate(data)


def shown(bench):
    game, table, gm = bench.game, bench.table, Onlooker(gm=True)
    yield bench.lines, game.status(table, gm), game.closing(table).fields
    yield [(offer.key, offer.label, offer.hint, offer.fields) for offer in bench.offers()]
    yield [procedure.card(table, gm) for procedure in table.procedures.values()]
    for who in table.characters.values():
        yield game.sheet_view(table, who.id), list(game.facts(who.sheet).items())
        yield game.sheet_fields(who.sheet, npc=who.npc)


@pytest.mark.parametrize(
    ("seated", "step"),
    [
        (torchbearer.seated, torchbearer.step),
        (lambda rng: Scene(), torg.step),
        (custom.seated, custom.step),
    ],
    ids=["torchbearer", "torg", "custom"],
)
def test_a_game_looks_and_plays_the_same_with_every_stored_key_reordered(seated, step):
    rngs = random.Random(1), random.Random(1)
    plain, reordered = benches = [seated(rng) for rng in rngs]
    reordered.stored = backwards
    for turn in range(150):
        for bench, rng in zip(benches, rngs, strict=True):
            step(bench, rng)
        # Each storing turns the keys round again, so both odd and even turns are looked at.
        if turn % 7 == 0:
            assert list(shown(reordered)) == list(shown(plain))
