"""Seeded games of random legal moves, deadlines, voids and closes."""

import random
import re
from collections import Counter

import pytest

from games import fields, moves
from games.core import Onlooker
from games.refusal import Refusal
from games.torg import GAME
from games.torg.blows.resisting import WHEN_DROPPED
from games.torg.drama.cards import KINDS
from games.torg.settings import BY_THE_BOOK
from games.torg.task import standing, track
from tests.games.harness import LoadedDice
from tests.games.torg.scene import DUKE, GM, PRIEST, SNIPER, THUG, Scene, previewed

RARE = {"settings", "preset", "edit_deck", "recall", "shuffle", "cancel", "dismiss", "amend"}

BLOW_MOVES = ("resist", "take", "card", "foil", "amend", "cancel", "change_blow", "take_back")


def weight(offer):
    if offer.key in RARE:
        return 0.1
    if offer.key in ("spend", "counter", "resist", "card", "foil", "accept", "pool"):
        return 12
    return 6 if offer.waiting or offer.key.startswith(("play_", "deal")) else 0.5


def blow_weight(offer):
    wanted = offer.key.startswith((*BLOW_MOVES, "stand", "pass", "confirm", "spare"))
    return 1 if wanted and offer.key != "stand_up" else 1e-9


def cards_of(scene):
    deck = scene.table.shared
    return Counter(card.key for card in (*deck.pile, *deck.discards, *deck.flipped, *deck.held))


def void_something(scene, rng):
    """As the site does: follow-ups first, newest first."""
    if not scene.entries:
        return
    entry = rng.randrange(max(0, len(scene.entries) - 6), len(scene.entries))
    chain = [entry]
    for procedure in (scene.finished | dict(scene.table.procedures)).values():
        rolled = [roll.entry for roll in getattr(procedure, "rolls", ())]
        chain = rolled[rolled.index(entry) :] if entry in rolled else chain
    try:
        for number in reversed(chain):
            scene.void(number)
    except Refusal:
        assert entry in scene.table.shared.draws


def step(scene, rng):
    luck = rng.random()
    if luck < 0.05 and scene.table.procedures:
        pools, rolls, said = scene.pools(SNIPER, PRIEST, DUKE), len(scene.entries), len(scene.lines)
        scene.lapse()
        for line in scene.lines[said:]:  # what the deadline lets through may set off an order
            if line.text.partition(" (")[0].rstrip(".").endswith("by standing order"):
                pools = [n - (who in line.about) for who, n in enumerate(pools, SNIPER)]
        assert (scene.pools(SNIPER, PRIEST, DUKE), len(scene.entries)) == (pools, rolls)
    elif luck < 0.08:
        void_something(scene, rng)
    elif luck < 0.09:
        scene.close_session()
    elif luck < 0.12:
        orders = frozenset(order.value for order in GAME.orders if rng.random() < 0.3)
        scene.arrange(rng.choice([SNIPER, PRIEST, DUKE]), orders=orders)
        scene.arrange(rng.choice([SNIPER, PRIEST]), away=rng.random() < 0.2)
        scene.hurt(rng.choice([SNIPER, PRIEST, DUKE, THUG]))
        scene.keep(moves.settle(scene.table))
    elif luck < 0.18 and len(scene.table.procedures) < 3:
        who, target = rng.sample([SNIPER, PRIEST, DUKE, THUG], 2)
        scene.call(who, target=target, invite=rng.random() < 0.3)
    else:
        scene.random_move(rng, weight)


def check_pages(scene):
    table = scene.table
    assert moves.settle(table) == table
    offers = list(GAME.offers(table))
    assert len({(offer.by, offer.key, offer.about) for offer in offers}) == len(offers)
    for offer in scene.offers():
        names = [field.name for field in fields.flatten(offer.fields)]
        assert len(set(names)) == len(names)
        if offer.key != "test" and (preview := previewed(offer)):
            assert all(0 <= chance <= 1 for _, chance in preview.odds)
    for onlooker in (Onlooker(gm=True), Onlooker(characters=frozenset({SNIPER}))):
        assert GAME.status(table, onlooker)
        for procedure in table.procedures.values():
            assert procedure.card(table, onlooker)


def check_hands(scene, old):
    table = scene.table
    for who in table.players:
        grew = len(table.shared.hand(who.id)) > max(table.settings.hand, len(old.hand(who.id)))
        excused = table.party.round or who.away or who.sheet.damage.dead
        if grew and table.settings.drama_deck and not excused:
            assert scene.offer(who.id, "discard").waiting


@pytest.mark.parametrize("seed", range(9))
def test_no_negative_pool_no_card_lost_or_doubled_and_no_action_stuck(seed):
    """The bench itself fails any move that leaves a procedure with nobody to move it."""
    rng = random.Random(seed)
    scene = Scene(**(BY_THE_BOOK if seed % 2 else {}), allowance=3 + seed)
    scene.stepwise = seed == 8
    scene.seat("Pilot", GAME.pregens[2].sheet.but(possibilities=2))
    if seed % 4 < 2:  # a small deck runs out, and has more of the rare cards
        recipe = dict.fromkeys(KINDS, 1)
        scene.table = scene.table.with_shared(scene.table.shared.but(recipe=recipe))
    for turn in range(300):
        before, old = cards_of(scene), scene.table.shared
        step(scene, rng)
        deck, after = scene.table.shared, cards_of(scene)
        assert set(after.values()) <= {1}
        if deck.shuffles == old.shuffles:
            assert after == before
        else:
            listed = {(name, n) for name, copies in deck.recipe.items() for n in range(copies)}
            # One draw may take the old pile's last cards, and then shuffle.
            last = {card.key for card in old.pile} & {card.key for card in deck.held}
            assert listed <= set(after) <= listed | last | {card.key for card in old.held}
        check_hands(scene, old)
        hidden = {card.shuffle for card in deck.held if not card.shown}
        assert not hidden & {deck.draws[entry] for entry in scene.unsealed}
        for who in scene.table.characters.values():
            assert min(who.sheet.possibilities, who.sheet.spent, who.sheet.damage.shock) >= 0
        if turn % 5 == 0:
            check_pages(scene)
    assert len(scene.finished) > 10


def test_blows_that_come_together_are_never_stuck_and_are_all_voided_in_the_end():
    played, rng = Counter(), random.Random(0)
    for bluff in (False, True) * 4:
        scene = Scene(bluff=bluff)
        scene.squad(4, sheet=GAME.quick_npc(14))
        scene.edit(DUKE, friendly=True)
        for who in (SNIPER, PRIEST):
            scene.hold(who, "Hero", "Opponent Fails")
        scene.arrange(PRIEST, orders=frozenset({WHEN_DROPPED}))
        fresh = [scene.sheet(who) for who in (SNIPER, PRIEST, DUKE)]
        for target in (SNIPER, PRIEST, DUKE):
            call = scene.offer(GM, "call")
            shot = {"who": "squad:Trooper", "target": target, "damage": 18, "difficulty": 9}
            dice = LoadedDice(len(scene.entries), rng=rng)
            scene.play(call, fields.filled(call.fields, shot), dice)
        for turn in range(14):
            played.update({each.kind for each in scene.table.procedures.values()})
            offer = scene.random_move(rng, blow_weight)
            played[offer and offer.key.rstrip("_0123456789")] += 1
            if turn % 5 == 0:
                check_pages(scene)
        played["by order"] += "by standing order" in scene.said()
        for entry in reversed(range(len(scene.entries))):
            scene.void(entry)
        for who, sheet in zip((SNIPER, PRIEST, DUKE), fresh, strict=True):
            assert (scene.sheet(who).damage, scene.pools(who)) == (sheet.damage, [10])
        assert (
            sorted(scene.hand(SNIPER)) == sorted(scene.hand(PRIEST)) == ["Hero", "Opponent Fails"]
        )
    assert all(played[key] for key in (*BLOW_MOVES, "blows", "by order")), played


def chase_weight(offer):
    often = {"step": 40, "flip": 30, "round": 4, "track": 2.5, "end_task": 2, "hold": 2}
    return often.get(offer.key, weight(offer) / (1 if offer.waiting else 4))


def check_track(scene):
    """Each mark agrees with its action, and the story's last word with the track."""
    table, actions = scene.table, scene.finished | dict(scene.table.procedures)
    for task in table.party.tasks.values():
        for mark in (each for each in task.marks if each.kind == "try"):
            action = actions[mark.action]
            assert (mark.state == "open") == (not action.done and not action.judged)
            assert mark.state != "judged" or mark.margin == action.margin
        assert all(0 <= at.cleared <= task.length for at in track.of(task).positions.values())
    if len(table.party.tasks) == 1 and (task := standing.latest(table)):
        news = re.findall(r"is (not )?over(?: after all)?\.", scene.said())
        assert bool(standing.ending(table, task)) == (news[-1:] == [""])


def test_chases_among_other_moves_keep_their_tracks_true():
    played = Counter()
    for seed in range(2):
        rng, scene = random.Random(seed), Scene(drama_deck=seed > 0)
        for turn in range(90):
            if "task" in scene.offered(GM):
                steps = {"a_skill": "running", "a_difficulty": 9, "hidden": rng.random() < 0.5}
                foes = [who for who in (DUKE, THUG) if not scene.sheet(who).damage.dead]
                runners = {
                    "villains": rng.choice([*foes, "nobody"]),
                    "limit": rng.choice([None, 4]),
                }
                offer = scene.offer(GM, "task")
                answers = fields.filled(offer.fields, steps | runners)
                scene.play(offer, answers, LoadedDice(len(scene.entries), rng=rng))
            elif rng.random() < 0.08:
                void_something(scene, rng)
            elif offer := scene.random_move(rng, chase_weight):
                played[offer.key] += 1
            check_track(scene)
            if turn % 10 == 0:
                check_pages(scene)
    assert all(played[key] for key in ("step", "flip", "track", "end_task"))
