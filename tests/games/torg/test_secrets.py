"""Each test plays twice, changing only a secret, and compares all that an onlooker sees."""

import pytest

from games.torg import GAME
from games.torg.settings import BY_THE_BOOK
from tests.games.torg.scene import DUKE, GM, PRIEST, SNIPER, THUG, Scene


def watch(play, secrets, *characters, gm=False, **settings):
    """What was seen after each step, for each value of the secret."""
    runs = []
    for secret in secrets:
        scene = Scene(**settings)
        runs.append([scene.seen_by(*characters, gm=gm) for _ in play(scene, secret)])
    return runs


def test_a_hidden_difficulty_is_seen_by_the_gm_alone():
    def play(scene, difficulty):
        yield scene.call(difficulty=difficulty, hidden=True)
        yield scene.move(SNIPER, "roll", faces=[12])
        yield scene.move(GM, "amend", difficulty=difficulty + 1)
        yield scene.move(SNIPER, "spend", faces=[5])

    first, second = watch(play, (3, 16), SNIPER)
    assert first == second
    first, second = watch(play, (3, 16), gm=True)
    assert first != second


@pytest.mark.parametrize("rules", [{}, BY_THE_BOOK])
def test_players_cannot_tell_a_weak_ord_from_a_strong_stormer(rules):
    def play(scene, sheet):
        scene.table = scene.table.with_sheet(THUG, sheet)
        yield scene.roll(15, who=THUG, skill="trick", target=SNIPER, modifier=sheet.toughness)
        yield scene.move(THUG, "stand")
        yield scene.roll(3, who=THUG, skill="dodge", defending=True)
        yield scene.move(THUG, "stand")
        yield scene.roll(15, target=THUG)
        yield scene.move(SNIPER, "spend")
        yield scene.move(GM, "pass")
        yield scene.move(SNIPER, "roll", faces=[1])
        yield scene.move(GM, "amend", wounds=1, shock=1, k=False, o=False, knockdown=False)
        yield scene.move(GM, "take")
        yield scene.move(GM, "heal", about=THUG, wounds=1)
        yield scene.close_session()

    foes = (GAME.quick_npc(8), GAME.quick_npc(13).but(stormer=True, possibilities=4))
    first, second = watch(play, foes, SNIPER, bluff=True, **rules)
    assert first == second


def test_the_gm_can_force_a_window_for_an_ord(scene):
    scene.roll(6, target=THUG, forced=True)
    scene.move(SNIPER, "spend")
    assert scene.waiting() == {GM}


def test_an_npc_whom_nobody_has_met_is_never_named(scene):
    scene.move(GM, "award", about=DUKE)
    scene.move(GM, "damage", about=DUKE, shock=12)
    scene.move(GM, "minutes", minutes=5)
    scene.close_session()
    scene.roll(2, target=THUG, unaware=[DUKE])
    assert "Thug" in scene.seen_by(SNIPER)
    assert "Duke" not in scene.seen_by(SNIPER)


@pytest.mark.parametrize(("characters", "gm"), [((), True), ((PRIEST,), False)])
def test_a_hand_is_hidden_from_the_gm_and_the_other_players(characters, gm):
    def play(scene, face):
        scene.edit(SNIPER, possibilities=0)
        yield scene.move(GM, "deal", faces=[*[face] * 4, 1, 1, 1, 1])
        yield scene.roll(2, difficulty=12)
        yield scene.move(SNIPER, "stand")
        yield scene.move(GM, "damage", about=SNIPER, wounds=1)
        yield scene.move(GM, "shuffle")
        yield scene.round()

    first, second = watch(play, (67, 145), *characters, gm=gm)  # Hero cards, or story cards
    assert first == second
    first, second = watch(play, (67, 145), SNIPER)
    assert first != second


def test_a_trade_shows_the_gm_only_how_many_cards_moved():
    def play(scene, name):
        scene.hold(SNIPER, name)
        scene.hold(PRIEST, "Haste")
        yield scene.move(SNIPER, "trade", cards=[name])
        assert scene.card(PRIEST).offered == name
        yield scene.move(PRIEST, "accept", cards=["Haste"])

    first, second = watch(play, ("Idea", "Hero"), gm=True)
    assert first == second


def test_an_npc_met_in_a_private_thread_is_not_shown_to_the_rest_of_the_party(scene):
    scene.arrange(PRIEST, present=False)
    scene.move(GM, "introduce", about=DUKE)
    assert "Duke" in str(scene.status(SNIPER))
    scene.arrange(PRIEST, present=True)
    assert "Duke" not in str([scene.status(PRIEST), scene.offer(PRIEST, "test").fields])
    scene.move(GM, "introduce", about=DUKE)
    assert "Duke" in str(scene.status(PRIEST))


def test_the_status_shows_a_heros_damage_to_all_and_an_npcs_to_the_gm(scene):
    scene.call(DUKE, target=SNIPER)
    for who in (SNIPER, DUKE):
        scene.hurt(who, wounds=4, shock=2)

    def hurt(**onlooker):
        places = scene.status(**onlooker).places
        return [(place.name, place.plight) for place in places if "4 wounds" in place.notes]

    assert hurt(gm=True) == [("Sniper", "mortal peril"), ("Duke", "mortal peril")]
    assert hurt() == [("Sniper", "mortal peril")]
    assert scene.status().places[-1].plight == ""
