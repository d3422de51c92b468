import pytest

from games import moves
from games.core import Secret
from games.torchbearer import GAME
from games.torchbearer.conflict.actions import KINDS, Action, compromise, meeting
from tests.games.torchbearer.delve import ADA, BO, CY, GM, RAT, Delve, dice, refused


def start(t, kind="kill", party=(ADA, BO), **values):
    t.move(GM, "conflict", type=kind, foes=[RAT], captain=ADA, party=list(party), **values)


def script(t, by, *actions):
    actors = {} if by is GM else {"actor_2": ADA}
    t.move(by, "script", **{f"action_{n}": a for n, a in enumerate(actions, 1)}, **actors)


def fight(t, ours, theirs):
    """Both sides start at 6, and Ada takes every action."""
    start(t, disposition=6)
    t.move(ADA, "roll", faces=dice(1, 3))
    script(t, ADA, *ours)
    script(t, GM, *theirs)


def act(t, ours, theirs):
    for who, faces in ((RAT, theirs), (ADA, ours)):
        if faces is not None:
            t.move(who, "roll", faces=faces)


def points(t):
    return [team.points for team in t.procedure.teams]


def test_the_action_table():
    assert [[meeting(mine, theirs) for theirs in Action] for mine in Action] == [
        [0, "versus", 0, "versus"],
        ["versus", 3, None, "versus"],
        [None, 0, "versus", 0],
        ["versus", "versus", 0, 0],
    ]


def test_each_kind_of_conflict_has_its_skills():
    assert {key: " ".join([k.disposition, k.base, *k.skills]) for key, k in KINDS.items()} == {
        "kill": "Fighter Health Fighter Health Fighter Health",
        "drive-off": "Fighter Health Fighter Will Fighter Will",
        "capture": "Fighter Will Fighter Hunter Hunter Fighter",
        "hunt": "Hunter Will Fighter Hunter Hunter Fighter",
        "convince": "Persuader Will Persuader Persuader Manipulator Manipulator",
        "crowd": "Orator Will Orator Orator Manipulator Manipulator",
        "flee": "Scout Health Scout Health Scout Health",
        "ride": "Rider Health Rider Health Rider Health",
        "trick": "Manipulator Will Manipulator Lore Master Manipulator Lore Master",
    }


def test_disposition_is_successes_and_a_base_shared_out_with_no_mark(t):
    start(t, faces=dice(1, 3))
    assert t.waiting() == {(ADA, "roll")}
    act(t, dice(2, 3), None)
    assert (points(t), t.marks("Fighter")) == ([(4, 3), (4,)], (3, 0, 0))
    assert (t.entries[0].secrets, t.unsealed) == ({Secret()}, [])
    assert "Rat’s side starts at disposition 4." in t.said()
    with refused("Share out 7"):
        t.move(ADA, "share", points_1=7)
    t.move(ADA, "share", points_1=6, points_2=1)
    assert points(t)[0] == (6, 1)


@pytest.mark.parametrize(("health", "disposition"), [(5, 3), (1, 1)])
def test_hunger_and_exhaustion_cost_the_team_once_each_down_to_1(t, health, disposition):
    t.rate(ADA, Health=health)
    for who in (ADA, BO):
        t.afflict(who, "Hungry and Thirsty", "Exhausted")
    start(t, disposition=6)
    t.move(ADA, "roll", faces=dice(0, 3))
    assert t.procedure.teams[0].start == disposition


def test_neither_side_can_tell_the_others_script_before_each_reveal():
    def seen(ours, theirs, **onlooker):
        t = Delve()
        fight(t, ["Attack", ours], ["Attack", theirs])
        characters = () if onlooker else (ADA,)
        return t.card(*characters, **onlooker), t.lines, t.procedure.stage(), t.waiting()

    assert seen("Feint", "Defend", gm=True) == seen("Maneuver", "Defend", gm=True)
    assert seen("Feint", "Defend") == seen("Feint", "Maneuver")
    assert seen("Feint", "Defend") != seen("Maneuver", "Defend")


def test_nothing_is_revealed_until_both_have_locked(t):
    start(t, disposition=6)
    t.move(ADA, "roll", faces=dice(1, 3))
    assert t.offer(ADA, "script").private
    script(t, BO, "Feint")
    assert "Feint" not in repr((t.card(gm=True).teams, t.card(CY).teams, t.lines))
    assert t.card(ADA).teams[0].script[0].action == "Feint"


def test_the_gm_can_script_for_absent_players_only_after_locking(t):
    start(t, disposition=6)
    t.move(ADA, "roll", faces=dice(1, 3))
    with refused("your own script first"):
        t.move(GM, "stand-in")
    script(t, GM, "Attack")
    t.move(GM, "stand-in")
    assert t.waiting() == {(ADA, "roll")}


def test_an_attack_takes_its_margin_from_the_actor_and_then_the_team(t):
    fight(t, ["Attack"] * 3, ["Attack"] * 3)
    act(t, dice(1, 3), dice(2, 3))
    assert points(t) == [(1, 3), (5,)]
    act(t, dice(0, 3), dice(2, 3))
    assert points(t) == [(0, 2), (5,)]
    assert t.waiting() == {(BO, "roll")}


def test_defend_restores_its_margin_up_to_the_start(t):
    fight(t, ["Feint", "Defend", "Defend"], ["Attack", "Defend", "Attack"])
    act(t, None, dice(2, 3))
    act(t, dice(4, 5), dice(3, 3))
    assert points(t) == [(2, 3), (6,)]
    act(t, dice(5, 5), dice(0, 3))
    assert points(t) == [(3, 3), (6,)]
    assert t.card().heading == "Exchange 2: scripting"


def test_a_feint_goes_unopposed_through_a_defence(t):
    fight(t, ["Feint"], ["Defend"])
    assert t.waiting() == {(ADA, "roll")}
    act(t, dice(3, 3), None)
    assert points(t)[1] == (3,)


@pytest.mark.parametrize(
    ("margin", "effect", "ours", "theirs"),
    [(1, None, 3, 2), (2, "position", 5, 3), (3, "impede-position", 5, 2), (3, "disarm", 3, 2)],
)
def test_a_maneuver_spends_its_margin_on_the_next_action(t, margin, effect, ours, theirs):
    fight(t, ["Maneuver"], ["Maneuver"])
    act(t, dice(margin, 5), dice(0, 3))
    if effect:
        with refused("choose one of the options"):
            t.move(ADA, "maneuver", effect="position-disarm")
        t.move(ADA, "maneuver", effect=effect)
    act(t, dice(0, ours), dice(0, theirs))
    assert (t.pool(), t.pool(RAT)) == ("3D", "2D" if effect == "disarm" else "3D")


@pytest.mark.parametrize(("kind", "left"), [("kill", 3), ("flee", 5)])
def test_higher_might_adds_successes_only_in_a_fight(t, kind, left):
    t.edit(RAT, might=1)
    start(t, kind, disposition=6)
    t.move(ADA, "roll", faces=dice(1, 3))
    script(t, ADA, "Attack")
    script(t, GM, "Feint")
    act(t, dice(1, 3), None)
    assert (points(t)[1], t.notation) == ((left,), "3D Ob0")


def test_a_skill_is_marked_once_in_a_conflict(t):
    fight(t, ["Attack"] * 3, ["Defend"] * 3)
    act(t, dice(1, 3), dice(0, 3))
    act(t, dice(0, 3), dice(1, 3))
    assert t.marks("Fighter") == (3, 1, 0)


def test_a_tied_action_does_nothing_unless_a_trait_concedes_it(t):
    fight(t, ["Defend"] * 3, ["Attack"] * 3)
    act(t, dice(1, 5), dice(1, 3))
    t.lapse()
    assert (points(t), t.marks("Health")) == ([(3, 3), (6,)], (5, 0, 0))
    act(t, dice(1, 5), dice(1, 3))
    t.move(ADA, "concede")
    assert points(t)[0] == (2, 3)


def test_only_teammates_help_and_nobody_waits_for_them(t):
    fight(t, ["Defend"], ["Attack"])
    assert t.waiting() == {(ADA, "roll")}
    t.move(BO, "help")
    with refused("not offered"):
        t.move(CY, "help")
    assert t.pool() == "6D"


@pytest.mark.parametrize(
    ("left", "owed"),
    [(9, "no "), (8, "minor"), (6, "minor"), (5, "half"), (3, "half"), (2, "major")],
)
def test_the_compromise_follows_the_share_lost(left, owed):
    assert owed in compromise(9, left)


def win(t):
    fight(t, ["Attack"] * 3, ["Attack"] * 3)
    act(t, dice(3, 3), dice(1, 3))
    act(t, dice(3, 3), dice(0, 3))


def test_the_first_side_at_0_loses_and_the_whole_conflict_is_one_turn(t):
    win(t)
    assert "Ada’s side wins, and owes a minor compromise." in t.said()
    assert (t.turn, t.waiting()) == (1, {(GM, "compromise")})
    t.move(GM, "compromise", compromise="A bite.", condition="Sick", on=[ADA])
    assert (t.idle, t.turn, t.conditions()) == (True, 2, ["Sick"])


def test_the_gm_can_override_hit_points_even_of_a_beaten_side(t):
    win(t)
    t.move(GM, "points", points_4=2)
    assert t.card().heading.startswith("Exchange 1, action 3")


def test_voiding_an_earlier_action_voids_all_that_followed(t):
    win(t)
    t.move(GM, "compromise", condition="Sick", on=[ADA])
    t.void(2)
    assert (sorted(t.voided), points(t)) == ([2, 3, 4], [(3, 3), (6,)])
    assert (t.turn, t.conditions(), t.waiting()) == (1, [], {(ADA, "roll")})


def test_a_conflict_in_camp_costs_the_captain_one_check(t):
    t.move(GM, "camp")
    with refused("costs a check"):
        start(t)
    t.edit(ADA, checks=1)
    fight(t, ["Attack"], ["Attack"])
    assert t.sheet(ADA).checks == 0
    t.move(GM, "cancel")
    assert (t.sheet(ADA).checks, t.voided) == (1, [0])


def test_npcs_who_stand_together_help_each_other(t):
    toad = t.seat("Toad", GAME.quick_npc(2), npc=True)
    t.move(GM, "conflict", foes=[RAT, toad], faces=dice(0, 4))
    assert t.notation == "4D Ob0"


@pytest.mark.parametrize("how", ["dies", "retires"])
def test_a_captain_who_is_out_before_disposition_is_replaced_and_takes_no_share(t, how):
    start(t, disposition=6)
    if how == "dies":
        t.afflict(ADA, "Dead")
    else:
        t.recast(ADA, present=False)
        t.keep(moves.settle(t.table))
    assert t.waiting() == {(BO, "roll")}
    assert "Bo is now captain" in t.said()
    t.move(BO, "roll", faces=dice(1, 3))
    assert points(t)[0] == (6,)


def test_an_actor_who_dies_after_the_opponent_has_rolled_hands_the_action_on(t):
    fight(t, ["Attack"] * 3, ["Defend"] * 3)
    t.move(RAT, "roll", faces=dice(1, 3))
    t.afflict(ADA, "Dead")
    assert t.waiting() == {(BO, "roll")}
    t.move(BO, "roll", faces=dice(3, 3))
    assert points(t)[1] == (4,)
