"""Things and bills, played at random among tests and voids: nothing is made or lost on the way."""

import random
from collections import Counter
from contextlib import suppress

from games import fields
from games.refusal import Refusal
from games.torchbearer import inventory
from tests.games.harness import LoadedDice, random_answers
from tests.games.torchbearer.test_random_play import check, seated

LOOT = {"thing_0": "Coins", "thing_0_count": 9, "thing_0_value": 1}
LOOT |= {"thing_1": "Idol", "thing_1_size": 2, "thing_1_value": 3}
WEIGHTS = {"thing": 1, "pick": 8, "lifestyle": 1, "correct": 2}


def everything(bench):
    table, found = bench.table, Counter()
    for item in (*table.party.pile, *(i for who in table.players for i in who.sheet.items)):
        found[item.name, item.size, item.value] += item.count
    return +found


def shuffle_things(bench, rng):
    offers = [o for o in bench.offers() if o.key.partition("-")[0] in WEIGHTS]
    offer = rng.choices(offers, [WEIGHTS[o.key.partition("-")[0]] for o in offers])[0]
    answers = random_answers(offer.fields, rng)
    if answers.get("do") in (["use"], ["use-several"], ["eat"], ["refill"]):  # they change counts
        return ""
    bench.play(offer, answers, LoadedDice(0))
    return offer.key.partition("-")[0]


def buy(bench, rng):
    offer = bench.offer(rng.randint(1, 3), "test")
    answers, drawn = fields.prefilled(offer.fields), random_answers(offer.fields, rng)
    spends = ("cash_", "treasure", "supplies")
    answers |= {name: drawn[name] for name in drawn if name.startswith(spends)}
    bench.play(offer, answers | {"skill": ["Resources"]}, LoadedDice(len(bench.entries), rng=rng))
    return "treasure" if bench.procedure.lead.picks.treasure else "roll"


def test_with_every_roll_voided_the_party_has_just_what_it_began_with():
    made = set()
    for seed in range(2):
        rng = random.Random(seed)
        bench = seated(rng)
        bench.move(None, "loot", **LOOT)
        bench.move(None, "town")
        start = everything(bench)
        for _ in range(70):
            with suppress(Refusal):
                made.add((buy if rng.random() < 0.12 else shuffle_things)(bench, rng))
        bench.move(None, "adventure")
        for entry in rng.sample(range(len(bench.entries)), len(bench.entries)):
            bench.void(entry)
        check(bench)
        assert everything(bench) == start
        assert not any(inventory.overfull(w.sheet.items, w.sheet.pack) for w in bench.table.players)
    assert made >= {*WEIGHTS, "treasure"}
