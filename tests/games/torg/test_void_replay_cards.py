"""Seeded fights with the Drama Deck, in which a void must come to the game without that roll.

The pile holds one kind of card, which nobody starts with, so that both games draw alike.
"""

import copy
import random
from collections import Counter

from games import fields
from games.torg.drama import deck
from games.torg.drama.cards import Card
from tests.games.harness import LoadedDice
from tests.games.replay import Recording, differences, twin
from tests.games.torg.scene import DUKE, GM, PRIEST, SNIPER, THUG, Scene
from tests.games.torg.test_void_replay import attempt, view

HEROES = (SNIPER, PRIEST)
DRAWN = "Adrenalin"
HELD = (
    *("Action", "Coup de Grace", "Hero", "Drama", "Supporter"),
    *("Second Chance", "Second Chance", "Opponent Fails", "Glory"),
)
EAGER = ("spend", "counter", "resist", "card", "foil", "spare")


class Luck(random.Random):
    """Draws the top card, and now and then has a run of twenties."""

    run = 0

    def randint(self, low, high):
        if high > 20:
            return low
        if (low, high) == (1, 20) and (self.run or self.random() < 0.1):
            self.run = (self.run or 3) - 1
            return 20
        return super().randint(low, high)


def dealt(rng):
    scene = Scene(hand=len(HELD))
    scene.table = scene.table.with_shared(scene.table.shared.but(recipe={DRAWN: 99}))
    table = deck.shuffle(scene.table)
    for who in HEROES:
        hand = [Card(name=name, serial=10 * who + n) for n, name in enumerate(HELD)]
        table = deck.give(table, rng.sample(hand, len(hand)), "hands", who)
    scene.keep(table)
    return scene


def busy(scene):
    return [each for each in scene.table.procedures.values() if each.kind in ("action", "blow")]


def choose(scene, rng, offer):
    answers = fields.prefilled(offer.fields)
    for field in fields.flatten(offer.fields):
        if field.name == "card":
            answers["card"] = [rng.choice(field.options).value]
    scene.play(offer, answers, LoadedDice(len(scene.entries), rng=rng))


def finish(scene, rng):
    while busy(scene):
        offers = [offer for offer in scene.offers_of(busy(scene)[-1]) if not offer.blocked]
        eager = [o for o in offers if o.key in EAGER]
        usual = [o for o in offers if o.waiting and o.key not in ("twist", "counter")]
        usual += [o for o in offers if o.key in ("move_on", "pass")]
        choose(scene, rng, rng.choice(eager if eager and rng.random() < 0.35 else usual))


def step(scene, rng):
    luck = rng.random()
    if luck < 0.65:
        pair = [rng.choice(HEROES), rng.choice([DUKE, THUG])]
        who, other = pair if rng.random() < 0.7 else reversed(pair)
        # A second action would let the pooled card stay, though the replay has passed that step.
        pooled = scene.table.party.round and who in scene.table.party.round.pooled
        if not (pooled or scene.sheet(who).plight(scene.table.settings)):
            scene.call(who, target=other, damage=rng.randint(4, 13), value=rng.randint(10, 18))
    elif luck < 0.85:
        attempt(scene, rng, GM, "round")
        line = {"first": "heroes", "heroes": "", "villains": ""}
        attempt(scene, rng, GM, "initiative", approved=rng.choice(["any", "attack", ""]), **line)
    elif luck < 0.92:
        attempt(scene, rng, GM, "end_rounds")
    elif luck < 0.97:
        attempt(scene, rng, GM, "end_scene")
    else:
        scene.close_with({}, LoadedDice(len(scene.entries)))
    finish(scene, rng)
    for offer in [(o.by, o.key) for o in scene.offers() if not o.blocked]:
        wanted = offer[1] in ("pool", "draw", "play_glory", "grant") and rng.random() < 0.7
        if wanted and not (fresh := scene.offer(*offer)).blocked:
            choose(scene, rng, fresh)


def tries(scene, action):
    """It, and the second tries that its failure led to."""
    return [action, *(tries(scene, scene.finished[action.retry]) if action.retry else ())]


def comparable(scene, replay, voided):
    """A void cannot roll later dice again or unmake a choice, so those must be the same."""
    led_to = {number for each in voided for number in (each.id, each.blow)} - {None}
    others = replay.bench.finished | dict(replay.bench.table.procedures)

    def follows(step):
        return step.procedure in led_to or step.key in ("pool", "draw", "play_glory", "grant")

    def alike(ours):
        theirs = others.get(replay.ids.get(ours.id))
        if theirs is None or not theirs.done:
            return False
        paid = [
            [(each.who, each.card and each.card.name) for each in payments]
            for payments in (
                (ours.spends, theirs.spends)
                if ours.kind == "action"
                else (ours.payments, theirs.payments)
            )
        ]
        same_blow = ours.kind != "blow" or ours.effects.cost == theirs.effects.cost
        return paid[0] == paid[1] and same_blow

    rest = (each for each in scene.finished.values() if each.kind in ("action", "blow"))
    return (
        all(map(follows, replay.dropped))
        and not {"pool", "play_glory"} <= {step.key for step in replay.dropped}
        and all(alike(each) for each in rest if each.id not in led_to)
        and not any(step.rolls[0].notation.startswith("torg") for step in replay.reshaped)
    )


def without(game, action):
    """Cards that answered the roll would still be legal on the bare action, so they go too."""
    rolled, other = game.steps.index(game.step_of(action.first_entry)), copy.copy(game)
    other.steps = [
        step
        for place, step in enumerate(game.steps)
        if place <= rolled or step.rolls or (step.procedure, step.key) != (action.id, "card")
    ]
    return other.without(action.first_entry)


def with_cards(*, refilled):
    """A refill makes up for a card that was played, and what it drew has been seen."""

    def seen(scene):
        found = view(scene) | {"glory": scene.table.party.glory is not None}
        for zone in ("hands", "pools", "pleas"):
            for who, cards in getattr(scene.table.shared, zone).items():
                names = (card.name for card in cards if not (refilled and card.name == DRAWN))
                found |= Counter(f"{zone}.{who}.{name}" for name in names)
        # These hang on which copy of the one kind was drawn or flipped.
        copies = (".pooled_cards.", ".initiative.steps", ".initiative.dilemma")
        return {path: found[path] for path in found if not any(each in path for each in copies)}

    return seen


def compare_voids(seed):
    """Counts the voids that were compared, and what they had to take back."""
    rng = Luck(seed)
    scene = dealt(rng)
    game = Recording(scene)
    for _ in range(16):
        step(scene, rng)
    compared = Counter()
    for action in [each for each in scene.finished.values() if each.kind == "action"]:
        if not action.rolls:
            continue
        replay, voided, chain = without(game, action), twin(scene), tries(scene, action)
        for entry in reversed([rolled.entry for each in chain for rolled in each.rolls]):
            voided.void(entry)
        if not comparable(scene, replay, chain):
            compared["skipped"] += 1
            continue
        later = game.steps[game.steps.index(replay.left_out) :]
        refilled = any(step.key == "end_scene" for step in later)
        unplayed = [card for step in replay.dropped for card in step.answers.get("card", ())]
        if refilled and any(card.startswith(DRAWN) for card in unplayed):
            compared["skipped"] += 1  # it was drawn only in place of a card that the roll used up
            continue
        seen = with_cards(refilled=refilled)
        assert not differences(voided, replay.bench, seen), f"voiding {action}"
        blows = [scene.finished[each.blow] for each in chain if each.blow]
        paid = [p for each in chain for p in each.spends] + [p for b in blows for p in b.payments]
        compared.update(["voids", *(each.card.name for each in paid if each.card)])
        compared.update({step.key for step in replay.dropped} & {"pool", "draw", "grant"})
    return compared


def test_a_void_comes_to_the_game_played_without_that_roll_with_its_cards():
    wanted, compared = {*HELD, "pool", "draw", "grant"} - {"Glory"}, Counter()
    for seed in (8, 0, 5, 7, *range(9, 25)):  # until every kind has been taken back
        compared += compare_voids(seed)
        if compared["voids"] >= 25 and wanted <= compared.keys():
            break
    assert compared["voids"] >= 25
    assert wanted <= compared.keys()
