"""Rules that must hold however they are come to: camp's check, light, and leaving the game."""

import pytest

from games import moves
from games.torchbearer import GAME
from tests.games.torchbearer.delve import ADA, BO, CY, GM, RAT, dice, refused

WAYS = [{"when": "now"}, {"when": "open"}, {"against": CY}]


@pytest.mark.parametrize("how", WAYS)
@pytest.mark.parametrize("who", [ADA, BO])
def test_with_no_check_no_test_is_started_in_camp(t, who, how):
    t.move(GM, "camp")
    with refused("can only help or use an instinct"):
        t.move(who, "test", skill="Scout", **how)


def test_an_instinct_can_be_left_open_in_camp_unless_exhaustion_gives_it_a_price(t):
    t.move(GM, "camp")
    t.move(ADA, "test", skill="Scout", when="open", instinct=True)
    t.move(ADA, "roll", faces=dice(1, 3))
    assert "acts on instinct" in t.said()
    t.afflict(ADA, "Exhausted")
    with refused("can only help"):
        t.move(ADA, "test", skill="Scout", when="open", instinct=True)


def test_the_lines_that_open_and_cancel_a_test_say_which_it_is(t):
    t.edit(ADA, instinct="Always look back.")
    t.move(ADA, "test", skill="Scout", when="open", instinct=True)
    assert "A test is opened, on instinct: Scout by Ada." in t.said()
    t.move(GM, "cancel")
    assert "The GM cancels the test (Ada: Scout)." in t.said()


def test_withdrawing_refunds_the_pool_that_either_side_locked(t):
    t.edit(BO, persona=1)
    t.move(ADA, "test", skill="Scout", against=BO)
    t.move(BO, "lock", persona=1)
    with refused("not offered"):
        t.move(BO, "withdraw")
    t.move(ADA, "withdraw")
    assert "Ada withdraws the test (Scout)." in t.said()
    assert (t.idle, t.turn, t.sheet(BO).persona) == (True, 1, 1)


def test_only_a_players_own_unrolled_test_can_be_withdrawn(t):
    def withdrawable():
        return any(offer.key == "withdraw" for offer in t.procedure.offers(t.table))

    t.call()
    assert not withdrawable()
    t.move(ADA, "test", skill="Scout", when="open")
    t.move(GM, "amend", ob=3)
    assert withdrawable()
    t.move(GM, "amend", who=BO)
    assert not withdrawable()
    t.move(ADA, "test", skill="Scout", against=BO)
    t.move(ADA, "lock")
    t.move(BO, "roll", faces=dice(1, 2))
    assert not withdrawable()


def test_a_test_left_open_before_its_maker_was_stored_can_be_withdrawn(t):
    t.move(ADA, "test", skill="Scout", when="open")
    t.table = t.table.with_procedure(t.procedure.but(opened_by=None))
    t.move(ADA, "withdraw")
    assert t.idle


def test_voiding_the_opponents_disposition_leaves_the_conflict_open_and_paid_for(t):
    t.move(GM, "camp")
    t.edit(ADA, checks=1)
    t.move(GM, "conflict", faces=dice(1, 3))
    t.void(0)
    assert (t.sheet(ADA).checks, t.waiting()) == (0, {(ADA, "roll"), (RAT, "roll")})
    t.move(GM, "cancel")
    assert t.sheet(ADA).checks == 1


def lights(t):
    return [light.left for light in t.table.party.lights]


def test_a_light_burns_for_a_test_only_if_it_was_lit_before_the_roll(t):
    t.call()
    t.move(GM, "light", kind="torch")
    t.move(ADA, "roll", faces=dice(0, 3))
    t.move(GM, "light", kind="torch")
    t.move(GM, "twist")
    assert lights(t) == [1, 2]
    t.turns(1)
    assert lights(t) == [0, 1]


def test_a_light_lit_while_a_conflict_awaits_its_compromise_keeps_its_turns(t):
    t.move(GM, "conflict", foes=[RAT], disposition=1)
    t.move(GM, "light", kind="torch")
    t.move(ADA, "roll", faces=dice(3, 3))
    t.move(GM, "script", action_1="Feint")
    t.move(ADA, "script")
    t.move(ADA, "roll", faces=dice(3, 3))
    t.move(GM, "light", kind="torch")
    t.move(GM, "compromise")
    assert lights(t) == [1, 2]


def leave(t, who, *, back=False):
    t.recast(who, present=back)
    t.keep(moves.settle(t.table))


def members(t, index):
    return {member.name: member.points for member in t.card().teams[index].members}


@pytest.fixture
def toad(t):
    toad = t.seat("Toad", GAME.quick_npc(2), npc=True)
    t.move(GM, "conflict", foes=[RAT, toad], disposition=6)
    t.move(ADA, "roll", faces=dice(1, 3))
    return toad


def test_a_retired_npc_leaves_its_conflict_and_its_side_fights_on(t, toad):
    t.move(GM, "script")
    t.move(ADA, "script")
    leave(t, RAT)
    assert members(t, 1) == {"Toad": 6}
    assert "Rat" not in t.procedure.title(t.table) + str(t.card(gm=True).teams)
    t.move(ADA, "roll", faces=dice(1, 3) + dice(0, 2))  # the rat no longer helps
    assert members(t, 1) == {"Toad": 5}
    leave(t, RAT, back=True)
    assert members(t, 1) == {"Rat": 0, "Toad": 5}


def test_a_player_character_who_leaves_is_out_of_the_conflict(t, toad):
    leave(t, ADA)
    assert members(t, 0) == {"Bo": 3, "Cy": 3}
    assert t.waiting() == {(BO, "script"), (GM, "script")}


def test_with_one_side_gone_only_the_gm_is_awaited_to_end_it(t, toad):
    leave(t, RAT)
    leave(t, toad)
    assert (members(t, 1), t.waiting()) == ({}, {(GM, "compromise")})
    leave(t, toad, back=True)
    assert t.waiting() == {(ADA, "script"), (GM, "script")}


def test_nobody_rolls_against_an_opponent_who_has_left(t):
    t.versus(skill="Fighter")
    leave(t, RAT)
    assert t.waiting() == {(GM, "amend")}


def test_nobody_who_has_left_is_awaited_to_break_a_tie(t):
    t.versus(skill="Fighter")
    t.move(RAT, "roll", faces=dice(1, 3))
    t.move(ADA, "roll", faces=dice(1, 3))
    leave(t, RAT)
    assert RAT not in {by for by, _ in t.waiting()}
