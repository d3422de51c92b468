from tests.games.torg.scene import DUKE, GM, PRIEST, SNIPER, THUG, refused


def test_a_round_waits_for_each_hero_until_they_act_or_hold(scene):
    scene.round(first="heroes")
    assert scene.procedure.title(scene.table) == "Round 1: the heroes’ turn"
    assert scene.waiting() == {SNIPER, PRIEST}
    scene.move(SNIPER, "act")
    assert scene.waiting() == {PRIEST}
    scene.move(PRIEST, "hold")
    assert scene.waiting() == {GM}
    assert "test" in scene.offered(PRIEST)


def test_once_the_heroes_have_acted_the_gm_is_awaited_until_time_moves_on(scene):
    scene.round(first="heroes")
    for who in (SNIPER, PRIEST):
        scene.move(who, "act")
    scene.act(2, who=DUKE, difficulty=30)
    scene.lapse()
    assert (scene.waiting(), scene.procedure.default(scene.table)) == ({GM}, "")
    assert scene.offer(GM, "round").label == "Start round 2"
    scene.move(GM, "round", faces=[1])
    assert [turn.round for turn in scene.table.procedures.values()] == [2]


def test_a_hero_with_a_second_action_is_awaited_for_it(scene):
    scene.round(first="heroes", heroes="flurry")
    for who in (SNIPER, SNIPER, PRIEST):
        scene.move(who, "act")
    assert scene.waiting() == {PRIEST}


def test_the_gm_is_not_asked_to_move_on_before_the_last_hero_has_rolled(scene):
    scene.round(first="heroes")
    scene.move(PRIEST, "act")
    scene.call(difficulty=9)
    assert scene.waiting() == {SNIPER}
    scene.move(SNIPER, "roll", faces=[12])
    scene.move(SNIPER, "stand")
    assert scene.waiting() == {GM}
    scene.void(0)
    assert scene.waiting() == {SNIPER}


def test_when_the_villains_lead_the_gm_is_awaited_until_one_acts_or_hands_over(scene):
    scene.round(first="villains")
    assert scene.waiting() == {GM}
    scene.act(2, who=DUKE, difficulty=30)
    assert scene.waiting() == {SNIPER, PRIEST}
    scene.round(first="villains")
    assert scene.waiting() == {GM}
    scene.move(GM, "hand_over")
    assert scene.waiting() == {SNIPER, PRIEST}


def test_the_villains_turn_lasts_until_their_rolls_are_decided_and_each_call_is_made(scene):
    scene.round(first="villains")
    scene.roll(2, who=DUKE, difficulty=30)
    assert scene.waiting() == {GM, DUKE}
    scene.move(DUKE, "stand")
    assert scene.waiting() == {SNIPER, PRIEST}
    scene.move(SNIPER, "act")
    scene.call(THUG, difficulty=30)  # a latecomer does not take the turn back
    assert scene.waiting() == {PRIEST, THUG}
    scene.move(THUG, "roll", faces=[2])
    scene.round(first="villains")
    scene.move(GM, "again")
    scene.move(DUKE, "roll", faces=[2])
    scene.move(DUKE, "stand")
    assert (scene.waiting(), scene.offer(GM, "hand_over").forgoes) == ({GM}, "again")
    scene.act(2, who=THUG, difficulty=30)
    assert scene.waiting() == {SNIPER, PRIEST}


def test_the_villains_turn_does_not_wait_for_a_friend_or_an_active_defence(scene):
    [guard] = scene.squad(1)
    scene.edit(THUG, friendly=True)
    scene.act(2, who=THUG, difficulty=30)
    scene.act(2, who=guard, skill="dodge", defending=True)
    scene.round(first="villains")
    scene.act(2, who=DUKE, difficulty=30)
    assert scene.waiting() == {SNIPER, PRIEST}


def test_nobody_waits_for_a_hero_who_is_away_out_or_called_on(scene):
    scene.round(first="heroes")
    scene.call(difficulty=9)
    with refused("not offered"):
        scene.move(SNIPER, "hold")
    scene.arrange(PRIEST, away=True)
    scene.move(GM, "cancel")
    assert scene.waiting() == {SNIPER}
    scene.hurt(SNIPER, shock=20)
    scene.round()
    assert scene.waiting() == {GM}


def test_the_wait_ends_at_its_deadline_or_with_the_rounds(scene):
    scene.round(first="villains")
    scene.lapse()
    assert scene.waiting() == {SNIPER, PRIEST}
    scene.lapse()
    assert scene.waiting() == {GM}
    scene.round()
    scene.move(GM, "end_rounds")
    assert not scene.table.procedures
