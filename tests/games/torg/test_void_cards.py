"""What a void does about Glory, and where the cards that it gives back go."""

import pytest

from games.torg.pool_record import MOST_STEPS
from tests.games.torg.scene import GM, PRIEST, SNIPER, Scene, refused
from tests.games.torg.test_voiding import as_released, spend


def sixty(scene):
    """Gives its entry."""
    scene.act(20, 20, 20, 1, difficulty=9)
    return len(scene.entries) - 1


def glory(scene, award=3):
    scene.hold(PRIEST, "Glory")
    scene.move(PRIEST, "play_glory")
    if award is not None:
        scene.move(GM, "grant", award=award)


def left(scene):
    return scene.hand(PRIEST), scene.pools(SNIPER, PRIEST)


@pytest.mark.parametrize("award", [None, 0, 3])
def test_glory_and_its_award_go_back_with_the_roll_that_allowed_it(scene, award):
    entry = sixty(scene)
    glory(scene, award)
    scene.void(entry)
    assert left(scene) == (["Glory"], [10, 10])
    assert "grant" not in scene.offered(GM) and not scene.table.shared.pleas[PRIEST]
    with refused("60 or more"):
        scene.move(PRIEST, "play_glory")


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_glory_stands_until_both_rolls_that_allowed_it_are_void(scene, order):
    entries = [sixty(scene), sixty(scene)]
    glory(scene)
    scene.void(entries[order[0]])
    assert left(scene) == ([], [13, 13])
    scene.void(entries[order[1]])
    assert left(scene) == (["Glory"], [10, 10])


@pytest.mark.parametrize("voided", [0, 1])
@pytest.mark.parametrize("released", [False, True])
def test_either_of_two_rolls_still_allows_glory(scene, voided, released):
    first = sixty(scene)
    if released:
        as_released(scene)
    scene.void([first, sixty(scene)][voided])
    glory(scene)
    assert left(scene) == ([], [13, 13])


@pytest.mark.parametrize(("voided", "pool"), [(0, 12), (1, 11)])
def test_each_of_two_glory_cards_rests_on_its_own_roll(scene, voided, pool):
    entries = []
    for award in (1, 2):
        entries.append(sixty(scene))
        glory(scene, award)
    scene.void(entries[voided])
    assert left(scene) == (["Glory"], [pool, pool])


def test_a_roll_of_an_earlier_scene_does_not_keep_glory_in_place(scene):
    sixty(scene)
    scene.table = scene.table.with_settings(scene.table.settings.but(hand=0))
    scene.move(GM, "end_scene")
    entry = sixty(scene)
    glory(scene)
    scene.move(GM, "end_scene")
    scene.void(entry)
    assert left(scene) == (["Glory"], [10, 10])


@pytest.mark.parametrize(
    ("last", "after"), [(19, (["Glory"], [10, 10])), (20, ([], [13, 13]))], ids=["59", "61"]
)
def test_glory_goes_with_an_extra_die_only_if_it_needed_that_die(scene, last, after):
    scene.roll(20, 20, last, *[1] * (last == 20), difficulty=9)
    scene.move(SNIPER, "spend", faces=[5])
    glory(scene)
    scene.void(1)
    assert left(scene) == after
    assert scene.table.party.glory is None


def test_one_roll_allows_one_card_and_a_cancel_takes_it_back(scene):
    scene.hold(SNIPER, "Action")
    scene.roll(20, 20, 20, 1, difficulty=9)
    glory(scene)
    scene.move(SNIPER, "card")
    assert scene.table.party.glory is None
    scene.move(GM, "cancel")
    assert left(scene) == (["Glory"], [10, 10])


def test_glory_that_the_gm_gave_back_does_not_come_back_twice(scene):
    entry = sixty(scene)
    glory(scene, None)
    scene.move(GM, "decline")
    scene.void(entry)
    assert (scene.hand(PRIEST), scene.table.party.owed) == (["Glory"], {})


def test_an_award_is_taken_back_through_a_close(scene):
    scene.edit(SNIPER, possibilities=2)
    entry = sixty(scene)
    glory(scene)
    scene.close_session()
    scene.void(entry)
    assert scene.pools(SNIPER, PRIEST) == [10, 10]


def test_an_award_that_has_been_spent_leaves_no_debt(scene):
    entry = sixty(scene)
    scene.edit(SNIPER, possibilities=0)
    glory(scene, 2)
    spend(scene)
    scene.void(entry)
    assert scene.pools(SNIPER) == [0]


def test_an_award_older_than_the_record_is_taken_back():
    scene = Scene(carry_over=True)
    entry = sixty(scene)
    glory(scene)
    for _ in range(MOST_STEPS):
        scene.move(GM, "award", about=SNIPER)
    scene.void(entry)
    assert scene.pools(SNIPER) == [10 + MOST_STEPS]


def test_glory_that_an_older_release_left_with_the_gm_can_be_granted_and_stands(scene):
    entry = sixty(scene)
    glory(scene, None)
    as_released(scene)
    scene.move(GM, "grant")
    scene.void(entry)
    assert left(scene) == ([], [13, 13])


def test_a_card_played_before_the_rounds_comes_back_to_the_hand(scene):
    scene.hold(SNIPER, "Action")
    scene.roll(15, difficulty=12)
    scene.move(SNIPER, "card")
    scene.move(SNIPER, "stand")
    scene.round()
    scene.void(0)
    assert (scene.hand(SNIPER), scene.pool(SNIPER)) == (["Action"], [])


def test_a_card_pooled_in_an_earlier_round_goes_back_with_that_rounds_last_action(scene):
    scene.hold(SNIPER, "Action")
    scene.round()
    for _ in range(2):
        scene.act(15, difficulty=12)
    scene.move(SNIPER, "pool")
    scene.round()
    scene.void(0)
    assert scene.pool(SNIPER) == ["Action"]
    scene.void(1)
    assert (scene.hand(SNIPER), scene.pool(SNIPER)) == (["Action"], [])
