import pytest

from tests.games.torg.scene import GM, PRIEST, SNIPER, refused


@pytest.fixture
def full(scene):
    for who in (SNIPER, PRIEST):
        scene.hold(who, "Hero", "Hero", "Presence", "Idea")
    return scene


def draw_one(scene):
    scene.move(GM, "award_card", about=SNIPER)
    scene.move(SNIPER, "draw", faces=[1])


def test_a_player_with_too_many_cards_is_awaited_until_they_discard(full):
    draw_one(full)
    assert full.waiting() == {SNIPER}
    assert [offer.private for offer in full.offers() if offer.key == "discard"] == [True]
    with refused("Choose 1 card"):
        full.move(SNIPER, "discard", cards=["Hero", "Idea"])
    full.move(SNIPER, "discard", cards=["Idea"])
    assert not full.table.procedures


def test_the_deadline_discards_nothing_and_the_player_still_can(full):
    draw_one(full)
    full.lapse()
    assert (full.waiting(), len(full.hand(SNIPER))) == (set(), 5)
    full.move(SNIPER, "discard", cards=["Idea"])
    assert len(full.hand(SNIPER)) == 4


def test_nobody_is_asked_during_rounds_or_while_away(full):
    full.hold(PRIEST, "Haste", zone="pools")
    full.round()
    draw_one(full)
    assert "discard" not in full.offered(SNIPER)
    full.arrange(PRIEST, away=True)
    full.move(GM, "end_rounds")
    assert (full.waiting(), "discard" in full.offered(PRIEST)) == ({SNIPER}, True)


def test_a_pool_filled_outside_rounds_returns_to_the_hand_when_the_scene_ends(full):
    full.hold(PRIEST, "Haste", zone="pools")
    full.move(GM, "end_scene")
    assert (full.pool(PRIEST), full.waiting()) == ([], {PRIEST})


def test_a_card_given_back_or_a_smaller_hand_asks_too(full):
    full.move(SNIPER, "play_idea")
    full.move(GM, "deal", faces=[1])
    full.move(GM, "decline")
    assert full.waiting() == {SNIPER}
    full.move(GM, "settings", hand=3)
    assert (full.waiting(), len(full.table.procedures)) == ({SNIPER, PRIEST}, 1)


def test_the_button_that_awards_a_card_shows_those_not_yet_drawn(scene):
    def label():
        return next(o.label for o in scene.offers() if (o.key, o.about) == ("award_card", SNIPER))

    scene.move(GM, "award_card", about=SNIPER)
    assert label() == "Award another card (1 to draw)"
    scene.move(SNIPER, "draw", faces=[1])
    assert label() == "Award a card"
