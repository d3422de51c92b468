"""Random legal moves, lapses, voids and closes never break the game."""

import random

import pytest

from games import fields, moves
from games.core import Onlooker
from games.refusal import Refusal
from games.torchbearer import GAME
from games.torchbearer.bout import Rolling
from games.torchbearer.conditions import Condition
from games.torchbearer.conflict.actions import KINDS
from games.torchbearer.skills import highest
from tests.games.harness import Bench, LoadedDice, random_answers

RARE = {"award-condition": 0.1, "cancel": 0.3, "compromise": 0.1, "points": 0.3, "add-turn": 0.3}
OPENERS = {"call": 12, "conflict": 4, "test": 1, "recover": 2}


def seated(rng):
    bench = Bench(GAME, by_the_book=rng.random() < 0.5)
    for pregen in rng.sample(GAME.pregens, 3):
        orders = frozenset(order.value for order in GAME.orders if rng.random() < 0.3)
        sheet = pregen.sheet.but(fate=4, persona=6)
        bench.seat(pregen.name, sheet, away=rng.random() < 0.15, orders=orders)
    for name in ("Rat", "Toad"):
        bench.seat(name, GAME.quick_npc(rng.randint(2, 5)), npc=True)
    return bench


def weight(bench):
    def of(offer):
        if offer.waiting:
            return 12
        if offer.key in OPENERS:
            return OPENERS[offer.key] / (1 + 8 * len(bench.table.procedures))
        return RARE.get(offer.key, 3 if offer.rolls else 0.4)

    return of


def sensible(offer, rng):
    """Random answers, with most of those that are only ever refused put right."""
    answers, plain = random_answers(offer.fields, rng), fields.prefilled(offer.fields)
    answers |= {name: plain[name] for name in answers if rng.random() < 0.4 and name != "skill"}
    if "reason" in answers:
        answers["reason"] = ["luck"]
    if offer.key == "call":
        versus = rng.random() < 0.4
        answers["ob"] = [] if versus else [str(rng.randint(0, 4))]
        answers["against"] = [str(rng.randint(1, 5)) if versus else ""]
    return answers


def step(bench, rng, offers=None, weigh=None):
    chance = rng.random()
    live = [each.entry for each in bench.entries if each.entry not in bench.voided]
    if chance < 0.03 and live:
        bench.void(rng.choice(live[-6:]))
        return "void"
    if chance < 0.05:
        bench.close_session()
        return "close"
    if chance < 0.1 and bench.table.procedures:
        before = purses(bench)
        bench.lapse()
        assert purses(bench) == before, "a default spent something"
        return "lapse"
    legal = [offer for offer in offers or bench.offers() if not offer.blocked]
    offer = rng.choices(legal, list(map(weigh or weight(bench), legal)))[0]
    answers = sensible(offer, rng)
    try:
        if offer.preview and rng.random() < 0.1:
            odds = offer.preview(fields.read(offer.fields, answers)).odds
            assert all(0 <= each <= 1 + 1e-9 for _, each in odds)
        bench.play(offer, answers, LoadedDice(len(bench.entries), rng=rng))
    except Refusal:
        return "refused"
    return offer.key


def purses(bench):
    return [(who.sheet.fate, who.sheet.persona, who.sheet.traits) for who in bench.table.players]


def check_sheet(sheet):
    assert min(sheet.fate, sheet.persona, sheet.checks, sheet.taxed) >= 0
    assert sheet.taxed == 0 or sheet.nature >= 1
    assert all(t.used_for <= min(2, t.level) and t.used_against <= 1 for t in sheet.traits)
    assert all(rating.value <= highest(name) for name, rating in sheet.ratings.items())
    assert all(item.count >= 0 for item in sheet.items)
    assert not sheet.has(Condition.FRESH) or len(sheet.conditions) == 1
    assert len(set(sheet.tried)) == len(sheet.tried)


def check(bench):
    """The bench itself fails on an open test that nobody can move."""
    table = bench.table
    for who in table.players:
        check_sheet(who.sheet)
    assert table.party.turn >= 1
    assert moves.settle(table) == table
    for procedure in table.procedures.values():
        assert procedure.title(table)
        procedure.card(table, Onlooker())
        entries = procedure.bout.entries if isinstance(procedure, Rolling) else ()
        assert not set(entries) & set(bench.voided), "a voided roll still counts"
        for team in getattr(procedure, "teams", ()):
            assert 0 <= team.disposition <= team.start


@pytest.mark.parametrize("seed", range(8))
def test_random_play_keeps_every_limit(seed):
    rng = random.Random(seed)
    bench, made = seated(rng), set()
    for _ in range(250):
        made.add(step(bench, rng))
        check(bench)
    assert {"roll", "lapse"} <= made


def in_the_conflict(offer):
    return {"compromise": 0, "cancel": 0, "points": 0.2}.get(offer.key, 10 if offer.waiting else 1)


@pytest.mark.parametrize("seed", range(10))
def test_a_conflict_played_at_random_comes_to_an_end(seed):
    rng = random.Random(seed)
    bench = seated(rng)
    bench.move(None, "conflict", type=rng.choice(list(KINDS)), foes=[4, 5])
    for _ in range(600):
        offers = [offer for offer in bench.procedure.offers(bench.table) if not offer.blocked]
        if any(offer.key == "compromise" and offer.waiting for offer in offers):
            break
        step(bench, rng, offers, in_the_conflict)
        check(bench)
    assert any(team.beaten for team in bench.procedure.teams)


@pytest.mark.parametrize("seed", range(4))
def test_voiding_every_roll_gives_back_every_point(seed):
    rng = random.Random(seed)
    bench = seated(rng)
    start = [(fate, persona) for fate, persona, _ in purses(bench)]
    for _ in range(150):
        step(bench, rng)
    for entry in reversed(range(len(bench.entries))):
        if entry not in bench.voided:
            bench.void(entry)
    while bench.table.procedures:
        bench.move(None, "cancel")
    assert [(fate, persona) for fate, persona, _ in purses(bench)] == start
