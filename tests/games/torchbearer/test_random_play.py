"""Random legal moves, lapses, voids and closes never break the game."""

import random
from contextlib import suppress
from dataclasses import replace

import pytest

from games import fields, moves
from games.core import Onlooker
from games.refusal import Refusal
from games.torchbearer import GAME
from games.torchbearer.bout import Rolling
from games.torchbearer.conditions import HARDSHIPS, Condition
from games.torchbearer.conflict.actions import KINDS, Action
from games.torchbearer.defaults import Default
from games.torchbearer.skills import highest
from games.torchbearer.weapons import ANY, Bonus, Weapon
from tests.games.harness import Bench, LoadedDice, random_answers
from tests.games.replay import Recording, differences, state, twin

RARE = {"award-condition": 0.1, "cancel": 0.3, "compromise": 0.1, "points": 0.3, "add-turn": 0.3}
ON_DEATH = ("confirm-death", "spare")
STACKS = ("thing-", "pile-")  # there is an offer for each, named for it as it stands
OPENERS = {"call": 12, "again": 3, "call-again": 2, "conflict": 4, "test": 1, "recover": 2}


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
        if offer.key.startswith(STACKS):
            return 0.03
        if offer.key in OPENERS:
            return OPENERS[offer.key] / (1 + 8 * len(bench.table.procedures))
        return RARE.get(offer.key, 3 if offer.rolls else 0.4)

    return of


def sensible(offer, rng):
    """Random answers, with most of those that are only ever refused put right."""
    answers, plain = random_answers(offer.fields, rng), fields.prefilled(offer.fields)
    answers |= {name: plain[name] for name in answers if rng.random() < 0.4 and name != "skill"}
    if "reason" in answers:
        given = {*answers["own_dice"], *answers["own_successes"]} - {"0"}
        answers["reason"] = ["luck" if given else ""]
        answers["within"] = answers["within"] if answers["channel"] else []
    if "captain" in answers:
        answers["party"] = [*answers["party"], *answers["captain"]]
    if offer.key == "twist" and not answers["skill"][0]:
        answers = plain
    if "against" in answers and "ob" in answers:
        answers |= {name: plain[name] for name in ("base", "their_related")}
    if offer.key in ("call", "call-again", "twist") and answers["skill"][0]:
        versus = rng.random() < 0.4
        answers["ob"] = [] if versus else [str(rng.randint(0, 4))]
        answers["against"] = [str(rng.randint(1, 5)) if versus else ""]
        answers["later"] = answers["later"] if answers["against"][0] in ("4", "5") else []
        answers["guessing"] = [] if versus or not answers["hidden"] else answers["guessing"]
        unused = [n for n in answers if (n == "hidden" if versus else n.startswith("their_"))]
        answers |= {name: plain[name] for name in unused}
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
    if chance < 0.06:
        come_or_go(bench, rng)
        return "come or go"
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


def come_or_go(bench, rng):
    """Someone is retired or moved, or whoever was is brought back."""
    absent = [who for who in bench.table.characters.values() if not who.present]
    number = (absent or [rng.choice(list(bench.table.characters.values()))])[0].id

    def change(bench):
        cast = bench.table.characters
        who = replace(cast[number], present=bool(absent))
        bench.keep(moves.settle(replace(bench.table, characters={**cast, number: who})))

    bench.recording.do(change) if bench.recording else change(bench)


def purses(bench):
    sheets = [who.sheet for who in bench.table.characters.values() if not who.npc]
    return [(sheet.fate, sheet.persona, sheet.traits) for sheet in sheets]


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
        assert procedure.default(table) in list(Default), "the deadline tests play only these"
        procedure.card(table, Onlooker())
        entries = procedure.bout.entries if isinstance(procedure, Rolling) else ()
        assert not set(entries) & set(bench.voided), "a voided roll still counts"
        for team in getattr(procedure, "teams", ()):
            assert 0 <= team.disposition <= team.start
            assert all(table.characters[member].present for member in team.able(table))
            assert set(team.gone) == {m for m in team.members if not table.characters[m].present}


@pytest.mark.parametrize("seed", range(9))
def test_random_play_keeps_every_limit(seed):
    rng = random.Random(seed)
    bench, made = seated(rng), set()
    bench.stepwise = seed == 8
    for _ in range(250):
        made.add(step(bench, rng))
        check(bench)
    assert {"roll", "lapse"} <= made


def armed(bench):
    """Each has two weapons, one with a drawback. A player's second is the last thing they carry."""
    keen = dict.fromkeys(Action, Bonus(dice=1))
    clumsy = dict.fromkeys(Action, Bonus(dice=-1, successes=1))
    for who in bench.table.characters.values():
        weapons = (
            Weapon(name="Claws", bonuses=keen, used_in=ANY, innate=True),
            Weapon(name=["Tail", *who.sheet.carried][-1], bonuses=clumsy, used_in=ANY),
        )
        own = {"kill": 6, "flee": 5, "convince": 7} if who.npc else {}
        sheet = who.sheet.but(weapons=weapons, dispositions=own)
        bench.table = bench.table.with_sheet(who.id, sheet)
    return bench


def start_conflict(bench, rng, kind):
    start = bench.offer(None, "conflict")
    answers = fields.filled(start.fields, {"type": kind, "foes": [4, 5]})
    bench.play(start, answers, LoadedDice(len(bench.entries), rng=rng))


def in_the_conflict(offer):
    return {"compromise": 0, "cancel": 0, "points": 0.2}.get(offer.key, 10 if offer.waiting else 1)


@pytest.mark.parametrize("seed", range(10))
def test_a_conflict_played_at_random_comes_to_an_end(seed):
    rng = random.Random(seed)
    bench = armed(seated(rng)) if seed % 2 else seated(rng)
    start_conflict(bench, rng, rng.choice(list(KINDS)))
    for _ in range(600):
        offers = [offer for offer in bench.offers_of(bench.procedure) if not offer.blocked]
        if any(offer.key == "compromise" and offer.waiting for offer in offers):
            break
        step(bench, rng, offers, in_the_conflict)
        check(bench)
    assert any(team.beaten for team in bench.procedure.teams)
    assert bool(bench.procedure.wielded) == bool(seed % 2)


def test_calls_repeated_and_kept_from_the_players_at_random_keep_every_limit():
    rng = random.Random(0)
    bench, made = seated(rng), set()
    bench.move(None, "settings", keep_guessing=True)
    bench.move(None, "call", who=1, skill="Will", ob=2, hidden=True)
    for _ in range(60):
        offers = [each for each in bench.offers() if each.waiting]
        made.add(step(bench, rng, offers or [e for e in bench.offers() if "again" in e.key]))
        check(bench)
    assert {"again", "call-again", "roll", "twist"} <= made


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


def worn(bench, rng):
    """On the edge of a rise, a lost point of Nature and the Grind, where order matters most."""
    for who in bench.table.players:
        ratings = {
            name: each.but(passes=max(0, each.value - 1), fails=max(0, each.value - 2))
            for name, each in who.sheet.ratings.items()
        }
        sheet = who.sheet.but(ratings=ratings, taxed=rng.randrange(who.sheet.nature), checks=1)
        if rng.random() < 0.3:
            sheet = sheet.with_conditions(rng.sample(HARDSHIPS, rng.randint(1, len(HARDSHIPS))))
        bench.table = bench.table.with_sheet(who.id, sheet)
    return bench


def briskly(bench, rng):
    """A step of a game that finishes its tests, in few skills, so that they bear on each other."""
    if bench.table.procedures or rng.random() < 0.5:
        usual = weight(bench)
        step(bench, rng, weigh=lambda offer: usual(offer) * (8 if offer.waiting else 1))
        return
    who, *others = rng.sample([1, 2, 3], 1 if rng.random() < 0.8 else 2)
    skill = rng.choice(["Will", "Nature", "Scout"])
    with suppress(Refusal):
        bench.move(None, "call", who=who, also=others, skill=skill, ob=rng.randint(1, 4))


def in_play(bench):
    """All but what is kept only so that it can be taken back, or offered again."""
    memories = ("party.deeds.", "party.calls.", "party.wielded.")
    kept = {path: value for path, value in state(bench).items() if not path.startswith(memories)}
    return kept | {"party.lights": [each for each in kept["party.lights"] if each["left"] > 0]}


def stages(bench, but):
    tests = [each for each in bench.table.procedures.values() if isinstance(each, Rolling)]
    return [each.stage() for each in tests if each.id != but]


def home(made):
    return made.procedure or next(iter(made.opened), None)


def void_and_compare(game, entry):
    """How a void differs from the game without that roll, or None if they cannot be compared.

    The roll's own test goes back to before it. Other tests' dice and rulings stand, so there is
    no comparing when, without the roll, one of those would have gone differently.
    """
    if game.step_of(entry).key in ("call", "again", "call-again", "conflict"):
        return None  # the void takes back an NPC's dice, and leaves the call that brought them
    voided, test = twin(game.bench), home(game.step_of(entry))
    voided.void(entry)
    fell = set(voided.voided) - set(game.bench.voided)
    first = min(n for n, made in enumerate(game.steps) if made.rolls and made.entry in fell)
    unlocked = test in voided.table.procedures and not voided.table.procedures[test].bout.begun
    taken_back = [
        made
        for n, made in enumerate(game.steps)
        if home(made) == test
        if (made.entry in voided.voided if made.rolls else made.procedure)
        if n >= first or (unlocked and made.key == "lock")
    ]
    other = game.without(entry, taken_back, anywhere=ON_DEATH)
    for made in other.dropped + other.reshaped:
        if made.rolls and made.entry not in voided.voided:
            return None
        if made.key.startswith(STACKS):  # what was given away stays given
            return None
        if made.procedure in other.ids and made.key not in ON_DEATH:
            return None
    if stages(voided, test) != stages(other.bench, other.ids.get(test)):
        return None
    check(voided)
    return differences(voided, other.bench, in_play)


def voids_in_a_random_game(seed, steps=60, voids=4):
    rng = random.Random(seed)
    game = Recording(worn(seated(rng), rng))
    for _ in range(steps):
        briskly(game.bench, rng)
    live = [each.entry for each in game.bench.entries if each.entry not in game.bench.voided]
    return {n: void_and_compare(game, n) for n in rng.sample(live, min(voids, len(live)))}


def test_a_void_leaves_the_sheets_and_the_party_as_if_the_roll_had_never_been_made():
    found = {}
    for seed in range(12):
        compared = voids_in_a_random_game(seed).items()
        found |= {(seed, entry): unlike for entry, unlike in compared if unlike is not None}
        if len(found) >= 10:
            break
    assert len(found) >= 10
    assert {case: unlike for case, unlike in found.items() if unlike} == {}
