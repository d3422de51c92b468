"""NPCs who act in one press, alone or together, several targets, and the same call again."""

import pytest

from games import fields
from games.torg import GAME
from games.torg.settings import BY_THE_BOOK
from games.torg.sheet import Weapon
from tests.games.replay import differences, state, twin
from tests.games.torg.scene import DUKE, GM, PRIEST, RIFLE, SNIPER, THUG, Scene, refused

# A trooper's every value is 9. The Sniper's dodge is 10, and the Priest's 12.
HIT, MISS = 19, 2
STORMER = GAME.quick_npc(9).but(weapons=(RIFLE,), stormer=True, possibilities=2)


def fire(scene, *faces, **values):
    scene.move(GM, "call", faces=faces, **{"who": "squad:Trooper", "target": "heroes"} | values)


def every(scene, kind):
    found = scene.finished | dict(scene.table.procedures)
    return [found[number] for number in sorted(found) if found[number].kind == kind]


def aims(scene):
    return [(each.terms.who, each.terms.target) for each in every(scene, "action")]


def story(scene):
    shown = [*every(scene, "volley"), *every(scene, "action")]
    return [line for each in shown for line in scene.told(each.id)]


def again(scene):
    return " ".join(scene.preview(GM, "again").lines)


def test_an_ords_action_is_called_rolled_and_judged_in_one_press(scene):
    scene.move(GM, "call", who=THUG, skill="trick", target=SNIPER, faces=[HIT])
    assert (scene.told(), scene.waiting()) == (["Trick against Sniper — succeeds"], set())


@pytest.mark.parametrize(
    ("who", "tick", "setting"), [(DUKE, False, False), (THUG, True, False), (THUG, False, True)]
)
def test_the_gm_is_asked_for_a_stormer_or_to_keep_the_players_guessing(who, tick, setting):
    scene = Scene(bluff=setting)
    scene.move(GM, "call", who=who, skill="trick", target=SNIPER, forced=tick, faces=[HIT])
    assert scene.offer(who, "stand").waiting


def test_an_npc_whom_a_twist_gives_a_target_needs_no_skill_named(scene):
    scene.act(2, difficulty=30)
    scene.move(GM, "twist", who=DUKE, target=SNIPER, faces=[HIT])
    assert (scene.procedure.terms.skill, len(scene.procedure.rolls)) == ("fire combat", 1)


def test_an_npc_called_by_a_twist_rolls_with_it(scene):
    scene.act(MISS, difficulty=12)
    scene.move(GM, "twist", who=THUG, skill="trick", target=SNIPER, faces=[HIT])
    assert scene.told() == ["Trick against Sniper — succeeds"]


def test_a_squad_rolls_in_one_entry_and_shares_out_its_targets(scene):
    first, second, third = scene.squad(3)
    fire(scene, HIT, MISS, HIT)
    assert [len(entry.rolls) for entry in scene.entries] == [3]
    assert aims(scene) == [(first, SNIPER), (second, PRIEST), (third, SNIPER)]
    assert story(scene) == ["Trooper ×3: fire combat — 2 of 3 hit: Sniper ×2"]
    assert scene.waiting() == {SNIPER}


def test_any_npcs_act_together_each_with_its_own_weapon_and_an_assigned_target(scene):
    first, second = scene.squad(2)
    scene.edit(THUG, weapons=(Weapon(name="Axe", damage=21, skill="melee weapons"),))
    fire(scene, HIT, HIT, HIT, also=[THUG], **{f"at_{first}": PRIEST})
    assert aims(scene) == [(first, PRIEST), (second, SNIPER), (THUG, PRIEST)]
    assert [each.stance.weapon for each in every(scene, "action")] == ["Rifle", "Rifle", "Axe"]


def test_the_helpless_drop_out_and_the_fallen_stand_up(scene):
    dead, down, retired, able = scene.squad(4)
    scene.hurt(dead, dead=True)
    scene.hurt(down, down=True)
    scene.arrange(retired, present=False)
    scene.hurt(SNIPER, shock=20)
    scene.round()
    fire(scene, MISS)
    assert (aims(scene), scene.sheet(down).damage.down) == ([(able, PRIEST)], False)
    assert scene.table.party.round.actions == {down: 1, able: 1}


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"who": SNIPER, "also": [THUG]}, "Only NPCs act together"),
        ({"target": None, "skill": "climbing"}, "need a difficulty"),
        ({"target": None}, "Name a skill"),
        ({f"at_{DUKE}": SNIPER}, "Duke has a target, but does not act"),
        ({"penalty": 3}, "one roll at several targets"),
        ({"weapon": "Rifle", "skill": "taunt"}, "can use Rifle"),
        ({"target": 5}, "their own target"),
    ],
)
def test_a_call_on_many_is_refused_before_any_die(scene, values, words):
    scene.squad(2)
    with refused(words):
        fire(scene, **values)


def test_stormers_in_a_squad_are_asked_once_and_each_may_spend(scene):
    first, _, _ = scene.squad(3, sheet=STORMER)
    fire(scene, 3, MISS, MISS)
    assert [each.kind for each in scene.table.procedures.values()] == ["volley"]
    scene.move(first, "spend")
    scene.move(GM, "stand")
    for hero in (SNIPER, PRIEST):
        scene.move(hero, "pass")
    scene.move(first, "roll", faces=[15])
    assert story(scene) == [
        "Trooper ×3: fire combat — none of 2 hits",
        "Fire combat at Sniper — hits",
    ]


@pytest.mark.parametrize("rules", [{}, BY_THE_BOOK])
def test_players_kept_guessing_cannot_tell_ords_from_stormers(rules):
    def seen(sheet):
        scene = Scene(bluff=True, **rules)
        scene.squad(2, sheet=sheet)
        fire(scene, HIT, MISS, skill="trick", modifier=sheet.possibilities + 1)
        before = scene.seen_by(SNIPER)
        scene.move(GM, "stand")
        return before, scene.seen_by(SNIPER)

    assert seen(GAME.quick_npc(8)) == seen(STORMER)


def test_each_target_may_be_asked_for_a_defence_which_meets_every_shot_at_them(scene):
    scene.squad(3)
    fire(scene, invite=True)
    assert scene.waiting() == {SNIPER, PRIEST}
    scene.move(PRIEST, "pass")
    scene.move(SNIPER, "defend", faces=[13])
    scene.move(GM, "roll", faces=[17, MISS, 17])
    scene.move(SNIPER, "spend", faces=[6])
    assert [(each.difficulty, each.outcome) for each in every(scene, "action")[1:]] == [
        (16, "failure"),
        (12, "failure"),
        (16, "failure"),
    ]


def test_a_defence_that_grows_while_the_gm_decides_still_counts(scene):
    scene.squad(2, sheet=STORMER)
    scene.round()
    scene.move(SNIPER, "defend", faces=[13])
    fire(scene, 17, MISS)
    scene.arrange(5, orders=frozenset({"never_counter"}))
    scene.arrange(6, orders=frozenset({"never_counter"}))
    scene.move(SNIPER, "spend", faces=[6])
    scene.move(GM, "stand")
    assert story(scene)[0].endswith("none of 2 hits")


@pytest.mark.parametrize("many", [False, True])
def test_a_success_that_deals_no_blow_waits_for_a_pooled_opponent_fails(scene, many):
    first, _ = scene.squad(2)
    scene.hold(PRIEST, "Opponent Fails", zone="pools")
    scene.round()
    fire(scene, *[HIT] * (1 + many), skill="taunt", **{} if many else {"who": first, "target": 1})
    assert scene.offer(PRIEST, "pass").waiting
    declined = twin(scene)
    declined.move(PRIEST, "pass")
    scene.move(PRIEST, "foil" if many else "card")
    assert [each.outcome for each in every(scene, "action")] == ["foiled", "success"][: 1 + many]
    assert {each.outcome for each in every(declined, "action")} == {"success"}


@pytest.mark.parametrize("stood", [False, True])
def test_voiding_the_entry_takes_the_whole_move_back(scene, stood):
    first, _, _, down = scene.squad(4, sheet=STORMER)
    scene.hurt(down, down=True)
    for hero in (SNIPER, PRIEST):
        scene.edit(hero, possibilities=0)
    scene.move(GM, "introduce_squad", about=first)
    scene.round()
    before = twin(scene)
    fire(scene, 3, HIT, HIT)
    scene.move(first, "spend", faces=[15])
    if stood:
        scene.move(GM, "stand")
        assert scene.sheet(PRIEST).damage.wounds
    scene.void(1)
    scene.void(0)

    def view(bench):
        return {k: v for k, v in state(bench).items() if "_record" not in k and "calls" not in k}

    assert not differences(scene, before, view)
    assert (story(scene), [each.kind for each in scene.table.procedures.values()]) == ([], ["turn"])


def test_cancelling_one_members_action_leaves_the_others_dice_alone(scene):
    first, _ = scene.squad(2, sheet=STORMER)
    fire(scene, 3, HIT)
    scene.move(first, "spend")
    scene.move(GM, "cancel")
    assert (scene.voided, scene.pools(first)) == ([], [2])


def test_one_roll_less_the_penalty_is_judged_against_each_defence(scene):
    scene.move(GM, "call", who=DUKE, target="heroes", penalty=6, faces=[11])
    scene.move(DUKE, "stand")
    assert story(scene) == ["Fire combat at Sniper and Priest — hits Sniper; misses Priest"]
    assert "Total 11" in scene.seen_by(gm=True) and "−6" not in scene.seen_by(SNIPER)
    assert [each.victim for each in every(scene, "blow")] == [SNIPER]


def test_a_players_several_targets_wait_for_the_gms_penalty(scene):
    first, second = scene.squad(2)
    scene.move(GM, "introduce_squad", about=first)
    scene.move(SNIPER, "test", target=first, others=[second, first], faces=[15])
    scene.move(SNIPER, "stand")
    assert fields.prefilled(scene.offer(GM, "rule").fields)["penalty"] == ["2"]
    scene.move(GM, "rule", penalty=4)
    assert "Total 12" in scene.said() and scene.notation() == "torg 14 -2"
    assert [each.victim for each in every(scene, "blow")] == [first, second]
    scene.void(0)
    assert not (scene.sheet(first).damage.carried or scene.sheet(second).damage.carried)


def test_voiding_one_targets_defence_leaves_the_blow_to_the_other(scene):
    scene.round()
    scene.move(PRIEST, "defend", faces=[19])
    scene.move(PRIEST, "stand")
    scene.move(GM, "call", who=DUKE, target="heroes", faces=[11])
    scene.move(DUKE, "stand")
    scene.move(SNIPER, "take")
    hurt = scene.sheet(SNIPER).damage
    scene.void(0)
    assert [each.victim for each in every(scene, "blow")] == [SNIPER, PRIEST]
    assert scene.sheet(SNIPER).damage == hurt


@pytest.mark.parametrize(
    ("holder", "card"), [(None, ""), (SNIPER, "Second Chance"), (PRIEST, "Supporter")]
)
def test_a_miss_in_a_round_waits_only_for_a_pooled_card_that_could_turn_it(scene, holder, card):
    if holder:
        scene.hold(holder, card, zone="pools")
    scene.round()
    scene.act(MISS, target=THUG)
    [shot] = every(scene, "action")
    assert [offer.by for offer in scene.offers_of(shot) if offer.waiting] == [holder] * bool(holder)
    scene.round()
    assert every(scene, "action")[0].outcome == "failure"


def test_the_same_again_follows_the_fight(scene):
    first, second, third = scene.squad(3)
    scene.round()
    fire(scene, MISS, MISS, MISS, modifier=2, unaware=[SNIPER], **{f"at_{third}": PRIEST})
    scene.move(GM, "call", who=THUG, target=PRIEST, faces=[MISS])
    scene.call(SNIPER, "find", difficulty=17, hidden=True)
    scene.round()
    assert again(scene) == (
        "Trooper ×3: fire combat against Sniper, Priest, Priest. "
        "Difficulty: the defence. Modifier: +2."
    )
    scene.hurt(first, dead=True)
    scene.arrange(PRIEST, present=False)
    scene.move(GM, "again", faces=[MISS, MISS])
    assert aims(scene)[-2:] == [(second, SNIPER), (third, SNIPER)]
    with refused("Choose a new target"):
        scene.move(GM, "again")
    scene.move(GM, "again", target=SNIPER, faces=[MISS])
    assert aims(scene)[-1] == (THUG, SNIPER)
    scene.move(GM, "end_rounds")
    scene.table = scene.table.with_settings(scene.table.settings.but(drama_deck=False))
    scene.move(GM, "end_scene")
    assert "again" not in scene.offered(GM)


def test_one_who_has_left_the_scene_stays_out_of_a_squads_move(scene):
    first, second, third = scene.squad(3)
    fire(scene, MISS, MISS, MISS)
    scene.move(GM, "dismiss", about=first)
    assert again(scene).startswith("Trooper ×2:")
    scene.move(GM, "again", faces=[MISS, MISS])
    scene.move(GM, "changed", later=True)
    scene.move(GM, "dismiss", about=second)
    scene.move(GM, "roll", faces=[MISS])
    assert [who for who, _ in aims(scene)[3:]] == [second, third, third]
    assert list(scene.table.party.cast) == [third]


def test_a_voided_call_is_offered_first_and_every_other_group_beside_it(scene):
    def offered():
        found = (offer for offer in scene.offers() if offer.key.startswith("again"))
        return {offer.label.removeprefix("Do the same again: "): offer.key for offer in found}

    scene.squad(2)
    scene.round()
    scene.move(GM, "call", who=THUG, target=PRIEST, faces=[MISS])
    fire(scene, MISS, MISS)
    scene.round()
    assert list(offered()) == ["Thug", "Trooper ×2"]
    scene.move(GM, offered()["Trooper ×2"], faces=[HIT, HIT])
    scene.void(2)
    assert list(offered()) == ["Trooper ×2", "Thug"]
    assert [line for line in scene.said().splitlines() if "undone" in line] == [
        "2 blows are undone, to Sniper and Priest."
    ]
    scene.move(GM, "again", faces=[MISS, MISS])
    assert offered()["Thug"] == "again"


def test_a_target_who_has_since_been_retired_is_said_to_be(scene):
    scene.arrange(PRIEST, present=False)
    with refused("Target: your choice has since been retired"):
        scene.move(GM, "call", who=THUG, target=PRIEST)


def test_the_form_for_changes_starts_from_the_last_call(scene):
    scene.call(skill="find", difficulty=17, hidden=True, stakes="The key")
    scene.move(GM, "changed", who=PRIEST)
    first, second = every(scene, "action")
    assert second.terms == first.terms.but(who=PRIEST)


def test_the_last_of_several_does_not_fire_at_every_hero(scene):
    fire(scene, MISS, MISS, who=THUG, also=[DUKE])
    scene.move(GM, "stand")
    scene.hurt(DUKE, dead=True)
    assert again(scene).startswith("Thug’s unarmed combat against Sniper. ")


def test_a_call_in_a_private_thread_is_not_offered_before_the_whole_party(scene):
    scene.round()
    scene.arrange(PRIEST, present=False, aside=True)
    scene.call(stakes="The letter", difficulty=9)
    assert "The letter" in again(scene)
    scene.arrange(PRIEST, present=True, aside=False)
    assert "again" not in scene.offered(GM)


def test_a_squad_joins_a_round_with_one_tick_and_has_one_place_at_the_table(scene):
    first, *_ = scene.squad(3)
    scene.table = scene.table.with_settings(scene.table.settings.but(drama_deck=False))
    scene.move(GM, "round", joining=["squad:Trooper"])
    scene.hurt(first, shock=20)
    [place] = [place for place in scene.status(SNIPER).places if place.npc]
    assert (place.name, place.notes, len(place.members)) == ("Trooper ×3", "1 knocked out", 3)
    assert scene.said().count("the scene") == 1 and "shock" not in str(place)
