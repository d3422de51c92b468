"""Seeded fights in which a void must come to the same as the game played without that roll."""

import random

import pytest

from games import fields
from games.refusal import Refusal
from tests.games.harness import LoadedDice
from tests.games.replay import Recording, differences, state, twin
from tests.games.torg.scene import DUKE, GM, PRIEST, SNIPER, THUG, Scene

EVERYONE = (SNIPER, PRIEST, DUKE, THUG)
ONE_EFFECT = ({"wounds": 1}, {"shock": 1}, {"k": True}, {"o": True}, {"knockdown": True})
# Procedures' ids, which differ between the games, and the records, which are a means.
BOOKKEEPING = ("_record.", "party.earning", "glory", "party.late", "party.calls", ".earlier")


def view(scene):
    found = {path: value for path, value in state(scene).items() if not path.endswith(".action")}
    return {path: found[path] for path in found if not any(each in path for each in BOOKKEEPING)}


def attempt(scene, rng, by, key, about=None, **values):
    try:
        offer = scene.offer(by, key, about)
        answers = fields.filled(offer.fields, values)
    except (Refusal, KeyError):
        return False
    try:
        scene.play(offer, answers, LoadedDice(len(scene.entries), rng=rng))
    except Refusal:
        return False
    return True


def finish(scene, rng):
    """Play out every open action and blow, with some spending."""
    while busy := [each for each in scene.table.procedures.values() if each.kind != "turn"]:
        offers = [offer for offer in scene.offers_of(busy[-1]) if not offer.blocked]
        eager = [o for o in offers if o.key in ("spend", "counter", "resist", "defend", "spare")]
        usual = [o for o in offers if o.waiting and o.key not in ("twist", "counter")]
        usual += [o for o in offers if o.key in ("move_on", "pass")]
        offer = rng.choice(eager if eager and rng.random() < 0.3 else usual)
        dice = LoadedDice(len(scene.entries), rng=rng)
        scene.play(offer, fields.prefilled(offer.fields), dice)


def step(scene, rng):
    who, other = rng.sample(EVERYONE, 2)
    luck = rng.random()
    if luck < 0.35:
        if not scene.sheet(who).plight(scene.table.settings):
            scene.call(who, target=other, damage=rng.randint(8, 20), value=14)
    elif luck < 0.45:
        attempt(scene, rng, GM, "damage", who, **rng.choice([*ONE_EFFECT, {"shock": 4}]))
    elif luck < 0.55:
        attempt(scene, rng, GM, "heal", who, **rng.choice(ONE_EFFECT))
    elif luck < 0.65:
        attempt(scene, rng, GM, "minutes", minutes=rng.choice([1, 1, 2, 9, 25]))
    elif luck < 0.75:
        attempt(scene, rng, GM, "round")
        attempt(scene, rng, GM, "initiative", approved="any", heroes=rng.choice(["", "fatigued"]))
    elif luck < 0.8:
        attempt(scene, rng, GM, "initiative", heroes="", villains=rng.choice(["", "fatigued"]))
    elif luck < 0.88:
        attempt(scene, rng, who, "stand_up")
    elif luck < 0.92:
        attempt(scene, rng, GM, "award", who, number=rng.randint(1, 3))
    elif luck < 0.96:
        attempt(scene, rng, GM, "end_scene", minutes=rng.choice([0, 5, 30]))
    else:
        scene.close_with({}, LoadedDice(len(scene.entries)))  # no pool is the GM's own number
    finish(scene, rng)


def went_alike(scene, replay, voided):
    """A void cannot roll later dice again or unmake a choice, so those must be the same."""
    procedures = scene.finished
    led_to = {voided.id, voided.blow}

    def follows(step):
        return step.procedure in led_to or step.key in ("heal", "stand_up", "confirm", "spare")

    def blows(bench, number):
        blow = (bench.finished | dict(bench.table.procedures)).get(number)
        return blow and (blow.done, blow.effects.cost, len(blow.payments))

    later = (n for n, each in procedures.items() if each.kind == "blow" and n not in led_to)
    same_blows = all(blows(scene, n) == blows(replay.bench, replay.ids.get(n)) for n in later)
    stuck = [each for each in replay.bench.table.procedures.values() if each.kind != "turn"]
    return all(map(follows, replay.dropped)) and same_blows and len(stuck) == 1


@pytest.mark.parametrize("seed", (0, 2, 3, 4, 5, 6))
def test_a_void_comes_to_the_game_played_without_that_roll(seed):
    rng = random.Random(seed)
    scene = Scene(drama_deck=False, carry_over=seed == 5)
    scene.edit(SNIPER, possibilities=15)
    game = Recording(scene)
    for _ in range(24):
        step(scene, rng)
    attacks = [each for each in scene.finished.values() if each.kind == "action" and each.rolls]
    compared = 0
    for action in attacks:
        replay, voided = game.without(action.first_entry), twin(scene)
        for rolled in reversed(action.rolls):
            voided.void(rolled.entry)
        if went_alike(scene, replay, action) and not replay.reshaped:
            assert not differences(voided, replay.bench, view), f"voiding {action}"
            compared += 1
    assert compared >= 2


def test_taking_a_blow_back_leaves_the_damage_as_a_void_of_its_roll_would():
    rng, scene, compared = random.Random(0), Scene(drama_deck=False), 0
    scene.edit(THUG, attributes=scene.sheet(THUG).attributes | {"Toughness": 30})
    for _ in range(6):
        scene.act(11, target=THUG, damage=30 + rng.randint(0, 11))
        attempt(scene, rng, GM, "heal", THUG, **rng.choice(ONE_EFFECT))
        scene.move(GM, "minutes", minutes=1)
    for blow in (each for each in scene.finished.values() if each.kind == "blow"):
        taken, voided = twin(scene), twin(scene)
        taken.move(GM, "change_blow", about=THUG, blows=[blow.id])
        voided.void(blow.first_entry)
        assert taken.sheet(THUG) == voided.sheet(THUG) != scene.sheet(THUG)
        compared += 1
    assert compared == 6
