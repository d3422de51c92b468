from collections import Counter

import pytest

from games.core import Secret
from games.torg.drama.cards import KINDS, Card, Deck
from games.torg.drama.initiative import APPROVED, CONDITIONS, printed_on
from tests.games.torg.scene import DUKE, GM, PRIEST, SNIPER, THUG, refused


def shrink(scene, **recipe):
    scene.table = scene.table.with_shared(scene.table.shared.but(recipe=recipe))


def test_the_deck_has_156_cards_in_the_stated_counts():
    by_count = {}
    for name, kind in KINDS.items():
        by_count.setdefault(kind.count, set()).add(name)
    assert by_count == {
        16: {"Adrenalin", "Willpower", "Presence"},
        13: {"Drama"},
        11: {"Subplot"},
        10: {"Hero", "Haste"},
        8: {"Action"},
        6: {"Master Plan"},
        5: {"Supporter", "Coup de Grace", "Second Chance", "Leadership"},
        4: {"Opponent Fails", "Seize Initiative", "Alertness", "Connection", "Idea", "Glory"},
        3: {"Rally"},
        1: {"Monologue", "Escape", "Campaign"},
    }


def test_a_deal_rolls_over_the_cards_left_in_the_published_order_sealed_from_all(scene):
    scene.move(GM, "deal", faces=[1, 16, 154, 47, 1, 1, 1, 1])
    assert scene.hand(SNIPER) == ["Adrenalin", "Willpower", "Subplot", "Action"]
    assert [roll.notation for roll in scene.entries[0].rolls][:2] == ["1d156", "1d155"]
    assert scene.entries[0].secrets == {Secret(gm=False)}
    assert "Adrenalin ×16, Willpower ×16" in scene.said()
    with refused("cannot be voided"):
        scene.void(0)


def test_the_decks_order_survives_a_database_that_sorts_keys():
    stored = dict.fromkeys(sorted([*KINDS, "Omen", "Curse"], key=len), 1)
    assert list(Deck(recipe=stored).recipe) == [*KINDS, "Curse", "Omen"]


def test_edits_wait_for_the_next_shuffle_which_leaves_hands_alone(scene):
    scene.hold(SNIPER, "Adrenalin")
    scene.move(GM, "edit_deck", count_0=2, new_name="Omen", new_count=3)
    assert len(scene.table.shared.pile) == 155
    scene.move(GM, "shuffle")
    left = Counter(card.name for card in scene.table.shared.pile)
    assert (left["Adrenalin"], left["Omen"], scene.hand(SNIPER)) == (1, 3, ["Adrenalin"])
    with refused("already has"):
        scene.move(GM, "edit_deck", new_name="omen")
    scene.hold(PRIEST, "Omen")
    scene.move(PRIEST, "play_23")
    assert scene.waiting() == {GM}


def test_draws_are_unsealed_only_when_every_card_of_the_shuffle_has_been_shown(scene):
    shrink(scene, Idea=2)
    scene.move(GM, "deal", faces=[1, 1])
    with refused("none to draw"):
        scene.move(GM, "deal")
    scene.move(SNIPER, "play_idea")
    scene.move(GM, "grant")
    scene.move(GM, "deal", faces=[1])  # the empty pile is reshuffled
    assert scene.unsealed == []
    scene.move(SNIPER, "play_idea")
    assert scene.unsealed == []  # the card kept from the first shuffle is still hidden
    scene.move(SNIPER, "play_idea")
    assert scene.unsealed == [0, 1]


@pytest.mark.parametrize(
    ("skill", "fits"),
    [("climbing", "Adrenalin"), ("find", "Willpower"), ("faith", "Presence")],
)
def test_a_card_adds_three_to_its_own_attributes_beside_the_roll(scene, skill, fits):
    scene.hold(SNIPER, "Adrenalin", "Willpower", "Presence", "Action")
    scene.roll(11, skill=skill, difficulty=16)
    assert [o.value for o in scene.offer(SNIPER, "card").fields[0].options] == [fits, "Action"]
    scene.move(SNIPER, "card", card=fits)
    scene.move(SNIPER, "card", card="Action")
    assert (scene.card().total, scene.notation()) == (16, "torg 10 dn16")
    assert len(scene.hand(SNIPER)) == 2


def test_a_supporter_rescues_an_allys_failure_but_not_ones_own(scene):
    scene.hold(SNIPER, "Supporter")
    scene.hold(PRIEST, "Supporter")
    scene.act(11, difficulty=17)
    assert "card" not in scene.offered(SNIPER)
    scene.move(PRIEST, "card")
    assert scene.finished[1].outcome == "success"


def test_coup_de_grace_adds_to_damage_alone(scene):
    scene.hold(SNIPER, "Coup de Grace")
    scene.roll(11, target=THUG)
    scene.move(SNIPER, "card")
    scene.move(SNIPER, "stand")
    assert scene.finished[1].total == 14
    assert "+ 3 from cards − Toughness 9 = 12 points." in scene.seen_by(gm=True)


def test_hero_and_drama_go_beyond_the_one_possibility_and_can_be_countered(scene):
    scene.hold(SNIPER, "Hero", "Drama")
    scene.roll(2, target=DUKE)
    for move, values in (("spend", {}), ("card", {"card": "Hero"})):
        scene.move(SNIPER, move, **values)
        scene.move(GM, "pass")
        scene.move(SNIPER, "roll", faces=[3])
    assert scene.notation() == "torg 14 poss hero"
    scene.move(SNIPER, "card", card="Drama")
    scene.move(DUKE, "counter")
    assert (scene.card().die_total, scene.pools(SNIPER, DUKE)) == (8, [9, 9])


def test_a_hero_card_resists_as_well_as_a_possibility(scene):
    scene.hold(PRIEST, "Hero")
    scene.move(GM, "damage", about=PRIEST, wounds=9)
    scene.move(PRIEST, "card")
    scene.move(PRIEST, "resist")
    assert scene.sheet(PRIEST).damage.wounds == 1


def test_second_chance_is_a_new_roll(scene):
    scene.hold(SNIPER, "Second Chance")
    scene.act(1, difficulty=12)
    scene.move(SNIPER, "card")
    scene.move(SNIPER, "roll", faces=[15])
    assert (scene.card().die_total, scene.finished[1].outcome) == (15, "retried")


def test_opponent_fails_cancels_a_hostile_action_or_its_pending_blow(scene):
    scene.hold(SNIPER, "Opponent Fails", "Opponent Fails")
    scene.roll(19, who=DUKE, target=PRIEST)
    scene.move(SNIPER, "card")
    scene.act(19, who=DUKE, target=PRIEST)
    scene.move(SNIPER, "foil")
    assert (scene.table.procedures, scene.sheet(PRIEST).damage.shock) == ({}, 0)


def test_a_void_gives_back_a_card_or_a_draw_if_it_was_shuffled_in(scene):
    scene.hold(SNIPER, "Action")
    for entry in (0, 1):
        scene.roll(11, difficulty=20)
        scene.move(SNIPER, "card")
        if entry:
            scene.move(GM, "shuffle")
        scene.void(entry)
        assert scene.hand(SNIPER) == ([] if entry else ["Action"])
    assert "draw" in scene.offered(SNIPER)


def test_in_rounds_one_card_is_pooled_after_acting_and_only_the_pool_is_played(scene):
    scene.hold(SNIPER, "Action", "Hero")
    scene.round()
    with refused("after you have acted"):
        scene.move(SNIPER, "pool")
    scene.roll(11, difficulty=10)
    assert "card" not in scene.offered(SNIPER)
    scene.move(SNIPER, "pool", card="Action")
    assert not {"pool", "card"} & scene.offered(SNIPER)
    scene.move(SNIPER, "stand")
    scene.round()
    scene.roll(11, difficulty=10)
    assert [option.value for option in scene.offer(SNIPER, "card").fields[0].options] == ["Action"]
    assert scene.status(PRIEST).places[0].pool[0].name == "Action"


@pytest.mark.parametrize(
    ("approved", "face", "earns"),
    [("attack", 15, True), ("attack", 1, False), ("trick", 15, False)],
)
def test_succeeding_at_the_approved_action_earns_a_draw(scene, approved, face, earns):
    scene.round(approved=approved)
    scene.act(face, difficulty=12)
    assert ("draw" in scene.offered(SNIPER)) == earns
    if earns:
        scene.move(SNIPER, "draw", faces=[156])
        assert scene.hand(SNIPER) == ["Subplot"]
        assert "draw" not in scene.offered(SNIPER)


def test_an_approved_defence_earns_its_card_when_an_attack_fails(scene):
    scene.round(approved="defend")
    scene.move(PRIEST, "defend", faces=[15])
    scene.move(PRIEST, "stand")
    scene.act(2, who=DUKE, target=PRIEST)
    assert "draw" in scene.offered(PRIEST)


def test_standard_scenes_favour_the_heroes_and_dramatic_ones_the_villains():
    deck = [Card(name=name, serial=n) for name, kind in KINDS.items() for n in range(kind.count)]
    for dramatic in (False, True):
        lines = [printed_on(card, dramatic=dramatic) for card in deck]
        first = sum(line.heroes_first for line in lines) / len(lines)
        assert first < 0.4 if dramatic else first > 0.6
        boons = [
            sum(getattr(line, side) in ("up", "flurry") for line in lines)
            for side in ("heroes", "villains")
        ]
        assert (boons[0] > boons[1]) != dramatic
        assert {line.approved for line in lines} == set(APPROVED)
        assert {c for line in lines for c in (line.heroes, line.villains)} == {"", *CONDITIONS}


def test_each_round_flips_a_card_through_the_log(scene):
    scene.move(GM, "round", dramatic=True, faces=[17])
    assert scene.table.party.round.initiative == printed_on(
        Card(name="Willpower", serial=0), dramatic=True
    )
    assert "Round 1 flips Willpower." in scene.said()


def test_the_rounds_conditions_apply_to_their_side(scene):
    scene.move(GM, "introduce", about=THUG)
    scene.round(heroes="up", villains="fatigued")
    assert [scene.sheet(who).damage.shock for who in (SNIPER, DUKE, THUG)] == [0, 0, 2]
    scene.move(SNIPER, "test", faces=[1, 1])
    assert scene.notation() == "torg 14 up"
    scene.round(heroes="flurry", villains="stymied")
    scene.roll(20, who=THUG)
    scene.move(PRIEST, "act")
    scene.move(PRIEST, "act")
    assert "act" not in scene.offered(PRIEST)


def test_haste_gives_an_extra_action(scene):
    scene.hold(SNIPER, "Haste", zone="pools")
    scene.round()
    scene.move(SNIPER, "act")
    assert "test" not in scene.offered(SNIPER)
    scene.move(SNIPER, "play_haste")
    assert "test" in scene.offered(SNIPER)


def test_seize_initiative_keeps_the_card_or_flips_another(scene):
    scene.hold(SNIPER, "Seize Initiative", "Seize Initiative", zone="pools")
    scene.round(approved="taunt")
    scene.move(SNIPER, "play_seize_initiative", choice="keep")
    scene.move(GM, "round")
    assert scene.table.party.round.initiative.approved == "taunt"
    scene.move(SNIPER, "play_seize_initiative", choice="flip", faces=[1])
    assert "Round 2 flips Adrenalin." in scene.said()


def test_master_plan_takes_the_card_just_discarded(scene):
    scene.hold(PRIEST, "Master Plan")
    scene.hold(SNIPER, "Hero")
    scene.roll(2, difficulty=9)
    scene.move(SNIPER, "card", faces=[2])
    scene.move(PRIEST, "play_master_plan")
    assert scene.hand(PRIEST) == ["Hero"]


def test_leadership_gives_two_cards_to_pools_and_refills(scene):
    scene.hold(PRIEST, "Leadership", "Hero", "Hero", "Idea")
    scene.move(PRIEST, "play_leadership", first="Hero", second="Hero 2", faces=[1, 1, 1])
    assert scene.pool(SNIPER) == ["Hero", "Hero"]
    assert scene.hand(PRIEST) == ["Idea", "Adrenalin", "Adrenalin", "Adrenalin"]


def test_rally_lets_everyone_discard_and_refill_once(scene):
    scene.hold(PRIEST, "Rally")
    scene.hold(SNIPER, "Idea", "Hero", "Hero", "Escape")
    scene.move(PRIEST, "play_rally")
    scene.move(SNIPER, "rally", cards=["Idea", "Escape"], faces=[1, 1])
    assert scene.hand(SNIPER) == ["Hero", "Hero", "Adrenalin", "Adrenalin"]
    assert "rally" in scene.offered(PRIEST) - scene.offered(SNIPER)


def test_a_story_card_goes_to_the_gm_and_a_subplot_stays_on_the_table(scene):
    scene.hold(SNIPER, "Subplot", "Escape")
    scene.move(SNIPER, "play_escape", wish="Down the drain")
    scene.move(GM, "decline", ruling="Not here")
    scene.move(SNIPER, "play_subplot", wish="A word in private")
    scene.move(GM, "grant", story="An old flame")
    assert scene.hand(SNIPER) == ["Escape"]
    scene.hold(SNIPER, "Subplot")
    scene.move(SNIPER, "play_subplot")
    scene.move(GM, "grant", story="A debt")
    assert scene.status().places[0].subplots == ["An old flame", "A debt"]
    scene.move(GM, "end_subplot", subplot=1)
    assert scene.status().places[0].subplots == ["An old flame"]
    assert scene.status().last_discard == "Subplot"


def test_glory_needs_a_die_total_of_sixty(scene):
    scene.hold(SNIPER, "Glory")
    scene.act(20, 20, 19, difficulty=9)
    with refused("60 or more"):
        scene.move(SNIPER, "play_glory")
    scene.act(20, 20, 10, 10, 1, difficulty=9)
    scene.move(SNIPER, "play_glory")
    scene.move(GM, "grant", award=2)
    assert scene.pools(SNIPER, PRIEST) == [12, 12]


def test_a_trade_swaps_equal_numbers_at_once(scene):
    scene.hold(SNIPER, "Idea")
    scene.hold(PRIEST, "Hero", "Haste")
    scene.move(SNIPER, "trade", cards=["Idea"], wanted="Hero")
    assert scene.hand(SNIPER) == ["Idea"]
    with refused("equal numbers"):
        scene.move(PRIEST, "accept", cards=["Hero", "Haste"])
    with refused("asked for Hero"):
        scene.move(PRIEST, "accept", cards=["Haste"])
    scene.move(PRIEST, "accept", cards=["Hero"])
    assert (scene.hand(SNIPER), scene.hand(PRIEST)) == (["Hero"], ["Haste", "Idea"])


def test_a_trade_ends_at_its_deadline_or_when_its_card_is_played(scene):
    scene.hold(SNIPER, "Idea")
    scene.move(SNIPER, "trade", cards=["Idea"])
    scene.lapse()
    scene.move(SNIPER, "trade", cards=["Idea"])
    scene.move(SNIPER, "play_idea")
    assert [procedure.kind for procedure in scene.table.procedures.values()] == ["plea"]


def test_a_scenes_end_returns_pools_and_brings_hands_to_four(scene):
    scene.hold(SNIPER, "Idea", "Idea", "Idea")
    scene.hold(PRIEST, "Hero", "Hero", "Hero", "Hero")
    scene.hold(PRIEST, "Haste", zone="pools")
    scene.round()
    scene.move(GM, "end_scene", faces=[1])
    assert len(scene.hand(SNIPER)) == 4
    assert "discard" in scene.offered(PRIEST) - scene.offered(SNIPER)
    scene.move(PRIEST, "discard", cards=["Hero 3"])
    assert scene.hand(PRIEST) == ["Hero", "Hero", "Hero", "Haste"]


def test_the_gm_can_discard_the_cards_of_someone_who_has_left(scene):
    scene.hold(SNIPER, "Idea")
    assert "recall" not in scene.offered(GM)
    scene.arrange(SNIPER, present=False)
    scene.move(GM, "recall", about=SNIPER)
    assert (scene.hand(SNIPER), scene.status().last_discard) == ([], "Idea")


def test_the_card_that_a_trade_asks_for_is_ticked_or_its_lack_is_named(scene):
    scene.hold(SNIPER, "Idea")
    scene.hold(PRIEST, "Rally", "Haste")
    scene.move(SNIPER, "trade", cards=["Idea"], wanted="Hero")
    with refused("You have no Hero"):
        scene.move(PRIEST, "accept")
    scene.move(PRIEST, "decline")
    scene.move(SNIPER, "trade", cards=["Idea"], wanted="Haste")
    scene.move(PRIEST, "accept")
    assert scene.hand(SNIPER) == ["Haste"]
