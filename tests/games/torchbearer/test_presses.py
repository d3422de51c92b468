"""The GM is not asked for a step that decides nothing, and can repeat a call."""

import pytest

from games import fields
from games.core import Secret
from games.torchbearer.last_call import KEPT
from tests.games.torchbearer.delve import ADA, BO, CY, GM, RAT, Delve, dice, refused


def test_a_versus_call_rolls_the_npc_under_seal(t):
    t.versus(faces=dice(2, 3))
    assert (t.entries[0].secrets, t.waiting()) == ({Secret()}, {(ADA, "roll"), (BO, "help")})
    t.move(ADA, "roll", trait="opponent:Bold", faces=dice(3, 3) + dice(0, 2))
    assert (t.unsealed, "Ada’s Scout wins by 1" in t.said()) == ([0], True)


def test_after_a_void_the_npcs_dice_fall_with_the_players(t):
    t.versus(faces=dice(2, 3))
    t.void(0)
    assert t.told()[-1] == "Scout against Ada — waiting for Ada"
    t.move(ADA, "roll", faces=dice(3, 3) + dice(0, 3))
    assert t.idle


def test_against_several_the_npcs_dice_fall_with_each_players(t):
    t.call(ob=None, against=RAT, also=[BO])
    assert (t.entries, t.waiting()) == ([], {(ADA, "roll"), (BO, "roll")})
    t.move(BO, "roll", faces=dice(2, 2) + dice(0, 3))
    assert t.waiting() == {(ADA, "roll")}


def test_a_twists_versus_test_does_not_wait_for_the_gm(t):
    t.call()
    t.move(ADA, "roll", faces=dice(0, 3))
    t.move(GM, "twist", skill="Fighter", against=RAT)
    assert t.waiting() == {(ADA, "roll")}


def test_an_npcs_tiebreaker_falls_with_the_players_and_is_voided_with_it(t):
    t.versus(faces=dice(1, 3))
    t.move(ADA, "roll", faces=dice(1, 3))
    assert t.waiting() == {(ADA, "tiebreak")}
    t.move(ADA, "tiebreak", faces=dice(2, 4) + dice(0, 3))
    assert t.idle
    t.void(2)
    assert (t.procedure.bout.entries, t.waiting()) == ([1, 0], {(ADA, "tiebreak")})


def test_an_npcs_own_test_is_one_press_and_costs_no_turn(t):
    t.call(who=RAT, faces=dice(1, 3))
    assert (t.idle, t.turn, t.told()) == (True, 1, ["Scout, Ob 2 — fails by 1"])
    t.void(0)
    t.move(GM, "amend", ob=1)
    t.move(RAT, "roll", faces=dice(1, 3))
    assert t.told() == ["Scout, Ob 1 — passes"]


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        ({"who": RAT, "ob": None, "against": ADA}, "under “Who”"),
        ({"who": RAT, "also": [ADA]}, "by itself"),
        ({"later": True}, "Name an NPC"),
        ({"guessing": True}, "keep the Ob hidden too"),
    ],
)
def test_a_call_that_cannot_be_made_is_refused_before_any_dice(t, values, reason):
    with refused(reason):
        t.call(**values)


def test_the_only_one_who_could_volunteer_is_not_asked_to(t):
    for who in (ADA, BO):
        t.recast(who, present=False)
    t.call(who="")
    assert t.procedure.lead.who == CY


def test_help_with_the_one_skill_that_fits_asks_nothing(t):
    t.call()
    assert not t.offer(BO, "help").fields


def guessed(ob):
    t = Delve()
    t.move(GM, "settings", keep_guessing=True)
    t.call(ob=ob, hidden=True)
    t.move(ADA, "roll", faces=dice(2, 3))
    t.lapse()
    return t


def test_players_who_are_kept_guessing_cannot_tell_a_pass_from_a_failure():
    def seen(t):
        test = t.procedure
        waits = [(each.by, each.waiting) for each in t.offers() if each.waiting]
        return t.card(ADA), t.told(), t.said(), t.sheet(ADA), waits, test.default(t.table)

    assert seen(guessed(1)) == seen(guessed(3))
    assert guessed(1).told() == ["Scout, hidden Ob — waiting for the GM"]


@pytest.mark.parametrize(
    ("ob", "key", "marks"), [(1, "accept", (3, 1, 0)), (3, "twist", (3, 0, 1))]
)
def test_the_gms_one_ruling_tells_a_result_that_was_kept_back(ob, key, marks):
    t = guessed(ob)
    t.move(GM, key)
    assert (t.idle, t.turn, t.marks("Scout")) == (True, 2, marks)
    t.void(0)
    assert (t.turn, t.marks("Scout")) == (1, (3, 0, 0))


@pytest.mark.parametrize(
    ("setting", "call", "closes"),
    [
        (False, {"hidden": True}, True),
        (False, {"hidden": True, "guessing": True}, False),
        (True, {"hidden": True, "guessing": False}, True),
        (True, {}, True),
    ],
)
def test_one_call_can_depart_from_the_setting(setting, call, closes):
    t = Delve(keep_guessing=setting)
    t.call(ob=1, **call)
    t.move(ADA, "roll", faces=dice(2, 3))
    assert t.idle is closes


def test_the_same_again_asks_nothing_and_keeps_the_ob_hidden(t):
    t.call(ob=7, hidden=True, dice=-1, stakes="The rope holds.")
    first = t.procedure
    assert not t.offer(GM, "again").fields
    t.move(GM, "again")
    assert t.procedure == first.but(id=first.id + 1)
    assert "7" not in t.said()


def test_the_same_again_rolls_the_npc_afresh_while_it_is_there(t):
    t.versus(faces=dice(2, 3))
    t.move(GM, "again", faces=dice(0, 3))
    t.recast(RAT, present=False)
    with refused("not offered"):
        t.move(GM, "again")
    assert fields.prefilled(t.offer(GM, "call-again").fields)["against"] == [""]


def test_a_call_is_not_offered_again_in_a_later_phase(t):
    t.call()
    t.move(GM, "cancel")
    for phase in ("camp", "adventure"):
        t.move(GM, phase)
        assert not {"again", "call-again"} & {offer.key for offer in t.offers()}


def test_a_call_can_be_repeated_with_changes(t):
    t.call(ob=0, plus=1, also=[CY])
    t.move(GM, "call-again", who=BO, also=[])
    assert t.said().endswith("The GM calls for Scout by Bo (+1s), at Ob 0.")
    assert t.offer(GM, "again").label == "Call the same again: Scout by Bo, Ob 0"


def test_only_the_latest_calls_are_kept_and_none_from_a_private_scene(t):
    for _ in range(KEPT + 2):
        t.call()
        t.move(GM, "cancel")
    party = t.table.party
    t.recast(CY, present=False, aside=True)
    t.call("Fighter")
    assert (len(party.calls), t.table.party) == (KEPT, party)
    with refused("not offered"):
        t.move(GM, "again")
