from tests.games.torg.scene import DUKE, GM, PRIEST, SNIPER, refused


def test_a_round_waits_for_each_hero_until_they_act_or_hold(scene):
    scene.round(first="heroes")
    assert scene.procedure.title(scene.table) == "Round 1: the heroes’ turn"
    assert scene.waiting() == {SNIPER, PRIEST}
    scene.move(SNIPER, "act")
    assert scene.waiting() == {PRIEST}
    scene.move(PRIEST, "hold")
    assert not scene.table.procedures
    assert "test" in scene.offered(PRIEST)


def test_when_the_villains_lead_the_gm_is_awaited_until_one_acts_or_hands_over(scene):
    scene.round(first="villains")
    assert scene.waiting() == {GM}
    scene.act(2, who=DUKE, difficulty=30)
    assert scene.waiting() == {SNIPER, PRIEST}
    scene.round(first="villains")
    assert scene.waiting() == {GM}
    scene.move(GM, "hand_over")
    assert scene.waiting() == {SNIPER, PRIEST}


def test_nobody_waits_for_a_hero_who_is_away_out_or_called_on(scene):
    scene.arrange(PRIEST, away=True)
    scene.round(first="heroes")
    assert scene.waiting() == {SNIPER}
    scene.call(difficulty=9)
    with refused("not offered"):
        scene.move(SNIPER, "hold")
    scene.move(GM, "cancel")
    scene.hurt(SNIPER, shock=20)
    scene.round()
    assert not scene.table.procedures


def test_the_wait_ends_at_its_deadline_or_with_the_rounds(scene):
    scene.round(first="villains")
    scene.lapse()
    assert scene.waiting() == {SNIPER, PRIEST}
    scene.lapse()
    assert not scene.table.procedures
    scene.round()
    scene.move(GM, "end_rounds")
    assert not scene.table.procedures
