"""A void leaves things as if that roll had never been made."""

from dataclasses import replace

import pytest

from games.torg.damage import Damage
from games.torg.damage_record import DamageRecord
from games.torg.pool_record import MOST_STEPS, PoolRecord
from tests.games.torg.scene import DUKE, GM, PRIEST, SNIPER, THUG, Scene

WOUND_K_3 = 19  # the damage value that does that to Toughness 10, with a bonus of 0


def hit(scene, damage=WOUND_K_3, victim=PRIEST):
    """Gives its entry."""
    scene.act(11, who=DUKE, target=victim, difficulty=5, damage=damage)
    if victim != THUG:
        scene.move(victim, "take")
    return len(scene.entries) - 1


def fall(scene, **effects):
    scene.move(GM, "damage", about=PRIEST, **effects)
    scene.move(PRIEST, "take")


def hurt(scene, who=PRIEST):
    return scene.sheet(who).damage


def spend(scene):
    scene.roll(6, difficulty=12)
    scene.move(SNIPER, "spend", faces=[12])
    return len(scene.entries) - 1


def as_released(scene):
    """Drop what the last release did not store."""
    for who in scene.table.characters:
        scene.edit(who, damage_record=DamageRecord(), pool_record=PoolRecord())
    new = {"recorded", "retry", "facing", "passive", "defended_by", "earning", "earned"}
    new |= {"glories", "earlier_glory", "earlier"}

    def without_new(data):
        if isinstance(data, dict):
            return {key: without_new(data[key]) for key in data.keys() - new}
        return [without_new(each) for each in data] if isinstance(data, list) else data

    def older(value):
        return type(value).model_validate(without_new(value.model_dump(mode="json")))

    table = scene.table
    scene.finished = {n: older(each) for n, each in scene.finished.items()}
    procedures = {n: older(each) for n, each in table.procedures.items()}
    scene.table = replace(
        table, party=older(table.party), shared=older(table.shared), procedures=procedures
    )


def test_a_k_that_a_later_hit_also_gave_stays(scene):
    first = hit(scene)
    second = hit(scene)
    scene.void(first)
    assert hurt(scene) == Damage(wounds=1, shock=3, k_age=0)
    scene.void(second)
    assert scene.sheet(PRIEST) == Scene().sheet(PRIEST)


def test_shock_that_has_faded_is_not_taken_off_a_later_fall(scene):
    entry = hit(scene)
    scene.move(GM, "minutes", minutes=3)
    fall(scene, shock=4)
    scene.void(entry)
    assert hurt(scene) == Damage(shock=4)


@pytest.mark.parametrize("released", [False, True])
def test_a_k_gets_its_old_clock_back(scene, released):
    hit(scene)
    scene.move(GM, "minutes", minutes=23)
    entry = hit(scene)
    if released:
        as_released(scene)
    scene.move(GM, "minutes", minutes=2)
    scene.void(entry)
    assert hurt(scene) == Damage(wounds=1, k_age=25 * 60)


def test_an_o_that_was_one_only_because_of_the_voided_k_becomes_a_k(scene):
    scene.edit(THUG, attributes=scene.sheet(THUG).attributes | {"Toughness": 30})
    first = hit(scene, 30 + 2, THUG)  # a K
    hit(scene, 30 + 6, THUG)  # K/O
    scene.void(first)
    assert hurt(scene, THUG) == Damage(shock=4, k_age=0, down=True)
    assert "Thug is not knocked out after all, but knocked down." in scene.said()


def test_a_dead_ord_is_not_said_to_come_round(scene):
    scene.void(hit(scene, 30, THUG))
    assert hurt(scene, THUG) == Damage()
    assert "Thug is not dead after all." in scene.said()
    hit(scene, 30, THUG)
    scene.move(GM, "heal", about=THUG, revive=True, shock=15, k=True)
    assert "comes round" not in scene.said()


def test_a_death_that_needed_the_voided_wound_is_undone_and_the_shock_fades(scene):
    entry = hit(scene)
    fall(scene, wounds=6, shock=5)
    scene.move(GM, "confirm")
    for _ in range(20):
        scene.move(GM, "end_scene", minutes=0, faces=[1] * (4 - len(scene.hand(SNIPER))))
    scene.move(GM, "minutes", minutes=2)
    scene.void(entry)
    assert hurt(scene) == Damage(wounds=6, shock=3)


def test_the_gm_can_rule_on_one_edited_to_dying_and_a_voided_blow_leaves_them_so(scene):
    scene.hurt(PRIEST, wounds=7)
    assert {"confirm", "spare"} <= scene.offered(GM)
    scene.act(19, who=DUKE, target=PRIEST, difficulty=5)
    scene.move(GM, "confirm")
    assert hurt(scene).dead
    scene.void(0)
    assert hurt(scene) == Damage(wounds=7)
    assert "Priest is not dead after all, but dying." in scene.said()
    scene.move(DUKE, "roll", faces=[19])
    scene.move(DUKE, "stand")
    scene.move(GM, "spare")
    assert hurt(scene).wounds == 6


def test_a_death_that_came_before_the_voided_blow_stands(scene):
    scene.hurt(PRIEST, wounds=7)
    scene.move(GM, "confirm")
    scene.act(19, who=DUKE, target=PRIEST, difficulty=5)
    scene.void(0)
    assert hurt(scene) == Damage(wounds=7, dead=True)


def test_the_dead_do_not_gather_a_step_for_every_scene():
    scene = Scene(drama_deck=False)
    hit(scene)
    fall(scene, wounds=6, knockdown=True)
    scene.move(GM, "confirm")
    for _ in range(10):
        scene.move(GM, "end_scene")
    assert len(scene.sheet(PRIEST).damage_record.steps) == 5


def test_a_wound_is_taken_back_long_after_and_the_record_keeps_nothing_else(scene):
    scene.hurt(PRIEST, wounds=1)
    entry = hit(scene)
    for _ in range(3):
        fall(scene, shock=2, o=True)
        scene.move(GM, "minutes", minutes=40)
    rested = scene.sheet(PRIEST)
    scene.move(GM, "minutes", minutes=40)
    assert (scene.sheet(PRIEST), len(rested.damage_record.steps)) == (rested, 1)
    scene.void(entry)
    assert hurt(scene) == Damage(wounds=1)


def test_a_healed_wound_is_not_taken_off_a_later_one(scene):
    entry = hit(scene)
    scene.move(GM, "heal", about=PRIEST, wounds=1)
    scene.move(GM, "minutes", minutes=40)
    fall(scene, wounds=2)
    scene.void(entry)
    assert hurt(scene) == Damage(wounds=2)


def test_a_number_typed_on_the_sheet_since_stands(scene):
    entry = hit(scene)
    scene.edit(PRIEST, damage=hurt(scene).but(shock=7))
    scene.void(entry)
    assert hurt(scene) == Damage(shock=7)


def test_standing_up_from_a_voided_knockdown_took_no_action(scene):
    scene.round()
    entry = hit(scene, 16)
    scene.move(PRIEST, "stand_up")
    assert "test" not in scene.offered(PRIEST)
    scene.void(entry)
    assert "test" in scene.offered(PRIEST)


def test_fatigue_goes_when_the_round_is_changed_back(scene):
    scene.hurt(PRIEST, shock=9)
    scene.round(heroes="fatigued")
    assert scene.sheet(PRIEST).knocked_out
    scene.move(GM, "initiative", heroes="")
    assert (hurt(scene), hurt(scene, SNIPER)) == (Damage(shock=9), Damage())
    for _ in range(2):
        scene.move(GM, "initiative", heroes="fatigued")
    assert hurt(scene, SNIPER).shock == 2
    scene.round(heroes="up")
    assert hurt(scene, SNIPER).shock == 2


def test_fatigue_falls_on_someone_whom_only_the_voided_hit_had_knocked_out(scene):
    scene.hurt(PRIEST, o_age=0)
    entry = hit(scene)
    scene.round(heroes="fatigued")
    scene.void(entry)
    assert hurt(scene).shock == 2


@pytest.mark.parametrize("released", [False, True])
@pytest.mark.parametrize(("pool", "after"), [(15, 15), (10, 10), (4, 10)])
def test_a_spend_before_a_close_comes_back_unless_the_refill_made_it_up(pool, after, released):
    scene = Scene()
    scene.edit(SNIPER, possibilities=pool)
    entry = spend(scene)
    scene.close_session()
    if released:
        as_released(scene)
    scene.void(entry)
    assert (scene.pools(SNIPER), scene.sheet(SNIPER).spent) == ([after], 0)


def test_an_award_after_the_refill_does_not_bring_an_old_spend_back(scene):
    entry = spend(scene)
    scene.close_session()
    scene.move(GM, "award", about=SNIPER, number=5)
    scene.void(entry)
    assert scene.pools(SNIPER) == [15]


def test_the_gms_own_number_at_the_close_stands(scene):
    scene.edit(SNIPER, possibilities=15)
    entry = spend(scene)
    scene.close_session(pool_1=12)
    scene.void(entry)
    assert scene.pools(SNIPER) == [12]


def test_a_spend_older_than_the_record_of_a_pool_that_carries_over_comes_back():
    scene = Scene(carry_over=True)
    entry = spend(scene)
    for _ in range(MOST_STEPS // 2):
        spend(scene)
        scene.move(GM, "award", about=SNIPER)
    assert len(scene.sheet(SNIPER).pool_record.steps) == MOST_STEPS
    scene.void(entry)
    assert scene.pools(SNIPER) == [10]


def test_a_spend_comes_back_when_only_awards_are_left_in_the_record():
    scene = Scene(carry_over=True)
    entry = spend(scene)
    for _ in range(MOST_STEPS):
        scene.move(GM, "award", about=SNIPER)
    scene.void(entry)
    assert scene.pools(SNIPER) == [10 + MOST_STEPS]


@pytest.mark.parametrize("drawn", [False, True])
def test_an_approved_actions_card_goes_with_it_and_a_new_roll_earns_just_one(scene, drawn):
    scene.hold(SNIPER, "Hero")
    scene.round(approved="attack")
    scene.act(15, difficulty=12)
    if drawn:
        scene.move(SNIPER, "draw", faces=[1])
    scene.void(0)
    assert (scene.hand(SNIPER), scene.table.party.owed) == (["Hero"], {})
    scene.move(SNIPER, "roll", faces=[15])
    scene.move(SNIPER, "stand")
    assert scene.table.party.owed == {SNIPER: 1}


@pytest.mark.parametrize("released", [False, True])
def test_a_card_that_cannot_be_taken_back_is_not_earned_twice(scene, released):
    scene.round(approved="attack")
    scene.act(15, difficulty=12)
    scene.move(SNIPER, "draw", faces=[99])
    if released:
        as_released(scene)
    else:
        scene.move(SNIPER, "pool")
        scene.move(SNIPER, "play_haste")
    scene.void(0)
    scene.move(SNIPER, "roll", faces=[15])
    scene.move(SNIPER, "stand")
    assert "draw" not in scene.offered(SNIPER)


def test_a_card_pooled_after_the_voided_action_goes_back_to_the_hand(scene):
    scene.hold(SNIPER, "Action")
    scene.round()
    before = scene.table.party
    scene.act(15, difficulty=12)
    scene.move(SNIPER, "pool")
    scene.void(0)
    assert (scene.hand(SNIPER), scene.table.party.but(calls={})) == (["Action"], before)


@pytest.mark.parametrize("released", [False, True])
@pytest.mark.parametrize("rolled_again", [False, True])
def test_voiding_a_failure_returns_the_second_chance_played_on_it(scene, rolled_again, released):
    scene.hold(SNIPER, "Second Chance", zone="pools")
    scene.round()
    scene.act(2, difficulty=12)
    scene.move(SNIPER, "card")
    if rolled_again:
        scene.move(SNIPER, "roll", faces=[15])
    if released:
        as_released(scene)
    scene.void(0)
    assert scene.pool(SNIPER) == ["Second Chance"]
    assert scene.table.party.round.actions.get(SNIPER, 0) == rolled_again
    scene.move(GM, "cancel")
    assert (scene.pool(SNIPER), scene.table.party.owed) == (["Second Chance"], {})


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_each_of_two_second_chances_comes_back_with_a_failure(scene, order):
    scene.hold(SNIPER, "Second Chance", "Second Chance")
    scene.call(difficulty=12)
    for _ in order:
        scene.move(SNIPER, "roll", faces=[2])
        scene.move(SNIPER, "stand")
        scene.move(SNIPER, "card")
    for back, entry in enumerate(order, 1):
        scene.void(entry)
        assert scene.hand(SNIPER) == ["Second Chance"] * back


@pytest.mark.parametrize("released", [False, True])
def test_an_attack_that_missed_only_the_voided_defence_is_judged_again(scene, released):
    scene.round(approved="defend")
    scene.call(DUKE, target=PRIEST)
    scene.move(PRIEST, "defend", faces=[19])
    scene.move(PRIEST, "stand")
    scene.move(DUKE, "roll", faces=[11])
    scene.move(DUKE, "stand")
    assert scene.table.party.owed == {PRIEST: 1}
    if released:
        as_released(scene)
    scene.void(0)
    assert "Total 17, difficulty 12: succeeds" in scene.seen_by(gm=True)
    assert ("take" in scene.offered(PRIEST), scene.table.party.owed) == (True, {})


@pytest.mark.parametrize(("voided", "left"), [(0, "melee weapons"), (1, "dodge")])
def test_of_two_active_defences_the_one_that_is_not_voided_stands(scene, voided, left):
    for skill in ("dodge", "melee weapons"):
        scene.act(15, who=PRIEST, skill=skill, defending=True)
    scene.void(voided)
    assert scene.table.party.defences[PRIEST].skill == left
    scene.void(1 - voided)
    assert not scene.table.party.defences
