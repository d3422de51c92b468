import pytest

from games.core import Secret
from games.torchbearer.outcome import Score, judge_versus
from tests.games.torchbearer.delve import ADA, BO, CY, GM, RAT, SIX, WYRM, dice, refused


@pytest.mark.parametrize(
    ("mine", "theirs", "margin"),
    [
        (Score(2, plus=1), Score(3), -1),
        (Score(3, plus=1), Score(3), 1),
        (Score(3, plus=1), Score(3, plus=1), 0),
        (Score(3, plus=1, minus=1), Score(3), -1),
    ],
)
def test_whoever_is_ahead_or_tied_after_penalties_adds_their_bonus(mine, theirs, margin):
    assert judge_versus(mine, theirs)[1:] == (margin, margin == 0)
    assert judge_versus(theirs, mine).margin == -margin


def tie(t, **picks):
    t.versus()
    t.move(RAT, "roll", faces=dice(2, 3))
    t.move(ADA, "roll", faces=dice(2, 4 if picks else 3), **picks)


def test_both_lock_before_either_rolls(t):
    t.versus(BO)
    t.move(ADA, "lock")
    with refused("Both sides lock"):
        t.move(ADA, "roll")
    t.move(BO, "roll", faces=dice(0, 2))
    t.move(ADA, "roll", faces=dice(2, 3))
    assert "Ada’s Scout wins by 2" in t.said()
    t.move(GM, "accept")
    assert (t.turn, t.marks("Scout"), t.marks("Scout", BO)) == (2, (3, 1, 0), (2, 0, 1))


def test_a_player_can_challenge_a_companion_and_an_ally_helps_one_side(t):
    t.move(ADA, "test", skill="Will", against=BO)
    t.move(CY, "help", about=BO)
    with refused("not offered"):
        t.move(CY, "help", about=ADA)


def test_an_npc_rolls_ahead_under_seal_until_the_player_has_locked(t):
    t.versus()
    t.move(RAT, "roll", faces=dice(2, 3))
    assert t.entries[0].secrets == {Secret()}
    hidden = t.card(ADA).sides[1]
    assert (hidden.working, hidden.rolls, t.unsealed) == ("", (), [])
    assert hidden.result == "Sealed until the other side rolls"
    t.move(ADA, "roll", faces=dice(3, 3))
    assert (t.unsealed, t.idle, t.entries[0].workings) == ([0], True, ["3D"])


def test_the_one_behind_spends_first_and_each_once(t):
    t.edit(ADA, fate=1)
    t.edit(BO, fate=1)
    t.versus(BO)
    t.move(ADA, "lock")
    t.move(BO, "roll", faces=[SIX, WYRM])
    t.move(ADA, "roll", faces=[SIX, 4, WYRM])
    assert t.waiting() == {(BO, "stand")}
    with refused("not offered"):
        t.move(ADA, "reroll6")
    t.move(BO, "reroll6", faces=[SIX, 4])
    assert t.waiting() == {(ADA, "stand")}
    t.move(ADA, "reroll6", faces=[SIX, SIX, WYRM])
    assert "Ada’s Scout wins by 1" in t.said()


@pytest.mark.parametrize(("by_the_book", "checks"), [(False, 1), (True, 2)])
def test_a_tie_conceded_by_a_trait_is_lost_by_one(t, by_the_book, checks):
    t.move(GM, "settings", by_the_book=by_the_book)
    tie(t)
    t.move(ADA, "concede", trait="tie:Bold")
    assert "Rat’s Scout wins by 1" in t.said()
    assert (t.sheet(ADA).checks, t.marks("Scout")) == (checks, (3, 0, 0))


def test_a_disallowed_concession_restores_the_tie_and_keeps_the_dice(t):
    tie(t)
    t.move(ADA, "concede", trait="tie:Bold")
    t.move(GM, "disallow")
    assert (t.sheet(ADA).checks, t.voided) == (0, [])
    assert t.waiting() == {(ADA, "tiebreak"), (RAT, "tiebreak")}


def test_a_test_takes_one_trait_even_on_a_tie(t):
    tie(t, trait="for:Bold")
    with refused("one trait"):
        t.move(ADA, "concede")


@pytest.mark.parametrize(("by_the_book", "checks"), [(False, 1), (True, 2)])
def test_a_trait_gives_the_opponent_2d(t, by_the_book, checks):
    t.move(GM, "settings", by_the_book=by_the_book)
    t.versus()
    t.move(ADA, "roll", trait="opponent:Bold", faces=dice(3, 3))
    t.move(RAT, "roll", faces=dice(5, 5))
    assert t.sheet(ADA).checks == checks


def test_the_2d_are_rolled_apart_if_the_npc_rolled_ahead(t):
    t.versus()
    t.move(RAT, "roll", faces=dice(2, 3))
    t.move(ADA, "roll", trait="opponent:Bold", faces=dice(3, 3))
    assert t.waiting() == {(RAT, "roll")}
    t.move(RAT, "roll", faces=dice(2, 2))
    assert "Ada’s Scout loses by 1" in t.said()
    assert t.card(ADA).sides[1].working == "3D, and 2D from the opponent’s trait"


def test_tiebreakers_fall_back_on_will_and_then_nature_without_help(t):
    tie(t)
    with refused("not offered"):
        t.move(BO, "help")
    t.move(ADA, "tiebreak", faces=dice(1, 4))
    t.move(RAT, "tiebreak", faces=dice(1, 3))
    t.move(ADA, "tiebreak", faces=dice(3, 5))
    t.move(RAT, "tiebreak", faces=dice(1, 3))
    assert "Ada’s Scout wins by 2" in t.said()
    assert (t.marks("Scout"), t.marks("Nature")) == ((3, 0, 0), (5, 1, 0))


def test_voiding_one_sides_roll_reopens_both(t):
    tie(t, trait="for:Bold")
    t.void(1)
    assert sorted(t.voided) == [0, 1]
    assert {(ADA, "roll"), (RAT, "roll")} <= t.waiting()


def test_a_test_can_be_reassigned_after_the_npc_has_rolled_ahead(t):
    t.versus()
    t.move(RAT, "roll", faces=dice(1, 3))
    t.move(GM, "amend", who=BO)
    t.move(BO, "roll", faces=dice(2, 2))
    assert "Bo’s Scout wins by 1" in t.said()


def test_a_winner_may_still_spend_once_an_override_puts_them_behind(t):
    t.edit(ADA, fate=1)
    t.versus(held=True)
    t.move(RAT, "roll", faces=dice(0, 3))
    t.move(ADA, "roll", faces=[SIX, WYRM, WYRM])
    t.move(GM, "override", about=RAT, successes=2)
    assert t.waiting() == {(ADA, "stand")}
