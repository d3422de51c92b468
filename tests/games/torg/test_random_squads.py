"""Seeded fights with squads, several targets and the same again, and voids of those moves."""

import random
from collections import Counter
from contextlib import suppress

from games import fields, moves
from games.refusal import Refusal
from games.torg.settings import BY_THE_BOOK
from tests.games.harness import LoadedDice
from tests.games.replay import differences, twin
from tests.games.torg.scene import DUKE, GM, PRIEST, SNIPER, THUG, Scene
from tests.games.torg.test_many_at_once import STORMER
from tests.games.torg.test_random_play import check_pages, weight
from tests.games.torg.test_void_replay import view

ACTORS = (["squad:Trooper"], ["squad:Guard"], ["squad:Trooper", DUKE], [THUG, DUKE], [DUKE], [THUG])


def battlefield(seed, **settings):
    scene = Scene(**(BY_THE_BOOK if seed % 2 else {}), **settings)
    scene.squad(3)
    scene.squad(2, "Guard", STORMER)
    return scene, random.Random(seed)


def attempt(scene, rng, key, **values):
    with suppress(Refusal):
        offer = scene.offer(GM, key)
        answers = fields.filled(offer.fields, values)
        scene.play(offer, answers, LoadedDice(len(scene.entries), rng=rng))
        return True
    return False


def call(scene, rng, **values):
    who, *also = rng.choice(ACTORS)
    aim = {"target": rng.choice(["heroes", "heroes", SNIPER]), "skill": rng.choice(["", "taunt"])}
    return attempt(scene, rng, "call", who=who, also=also, **aim, **values)


def repeats(scene):
    return sorted({"again", *(key for key in scene.offered(GM) if key.startswith("again"))})


def void(scene, entry):
    """As the site does: the follow-ups of all its rolls first, newest first."""
    chain = {entry}
    for procedure in (scene.finished | dict(scene.table.procedures)).values():
        rolled = [roll.entry for roll in getattr(procedure, "rolls", ())]
        chain.update(rolled[rolled.index(entry) :] if entry in rolled else ())
    for number in sorted(chain, reverse=True):
        scene.void(number)


def play_at_random(seed, turns, played):
    scene, rng = battlefield(seed, bluff=seed % 3 == 2)
    scene.hold(PRIEST, "Opponent Fails", "Opponent Fails", zone="pools")
    for turn in range(turns):
        luck, open_ = rng.random(), scene.table.procedures
        if luck < 0.2 and len(open_) < 3:
            call(scene, rng, invite=rng.random() < 0.25)
        elif luck < 0.3 and len(open_) < 3:
            played["again"] += attempt(scene, rng, rng.choice(repeats(scene)))
        elif luck < 0.35 and open_:
            scene.lapse()
        elif luck < 0.4 and scene.entries:
            entry = rng.randrange(len(scene.entries))
            if entry not in scene.table.shared.draws and entry not in scene.voided:
                void(scene, entry)
        elif luck < 0.5:
            who = rng.choice(list(scene.table.characters))
            scene.hurt(who, down=rng.random() < 0.3)
            scene.arrange(who, present=rng.random() < 0.9)
            scene.keep(moves.settle(scene.table))
        else:
            volleys = {n: each for n, each in open_.items() if each.kind == "volley"}
            offer = scene.random_move(rng, weight)
            if offer and any(scene.table.procedures.get(n) != old for n, old in volleys.items()):
                played[offer.key] += 1
        if turn % 10 == 0:
            check_pages(scene)
    actions = [each for each in scene.finished.values() if each.kind == "action"]
    played["several"] += sum(bool(each.terms.others and each.judged) for each in actions)


def test_no_move_of_a_squad_gets_stuck():
    """The bench itself fails any move that leaves a procedure with nobody to move it."""
    wanted = {"again", "several", "roll", "stand", "spend", "foil", "pass", "defend"}
    played = Counter()
    for seed in range(30):
        play_at_random(seed, 60, played)
        if wanted <= set(+played):
            break
    assert wanted <= set(+played)


def test_a_void_of_the_gms_move_comes_to_the_game_before_it():
    voided = 0
    for seed in range(4):
        scene, rng = battlefield(seed, drama_deck=False)
        scene.move(GM, "round", joining=[DUKE, THUG, "squad:Trooper", "squad:Guard"])
        for _ in range(3):
            scene.hurt(rng.choice(scene.table.npcs).id, down=True)
            before, entry = twin(scene), len(scene.entries)
            call(scene, rng)
            while busy := [p for p in scene.table.procedures.values() if p.kind != "turn"]:
                offers = [o for o in scene.offers_of(rng.choice(busy)) if not (o.blocked or o.rare)]
                offer = rng.choice([o for o in offers if o.key != "defend"])
                with suppress(Refusal):
                    dice = LoadedDice(len(scene.entries), rng=rng)
                    scene.play(offer, fields.prefilled(offer.fields), dice)
            if len(scene.entries) > entry:
                after = twin(scene)
                void(after, entry)
                assert not differences(after, before, view)
                voided += 1
            scene.move(GM, "round")
    assert voided > 8
