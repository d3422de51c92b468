"""Spent fate and persona, levels, regaining Nature, and the prologue."""

import pytest

from games import fields
from games.torchbearer import GAME, levels
from tests.games.torchbearer.delve import ADA, BO, GM, HIT, RAT, SIX, WYRM, dice, refused


def spent(t):
    return t.sheet(ADA).spent_fate, t.sheet(ADA).spent_persona


def test_every_spend_is_tallied_and_every_refund_untallied(t):
    t.edit(ADA, fate=3, persona=4, wises=("Rat-wise",))
    t.call(ob=9)
    t.move(ADA, "roll", persona=1, channel=True, faces=[SIX, *dice(0, 8)])
    t.move(ADA, "deeper", faces=[WYRM])
    t.move(ADA, "ofcourse", faces=dice(0, 7))
    t.move(ADA, "reroll6", faces=[HIT])
    assert spent(t) == (2, 3)
    assert GAME.tallied(t.procedure) == {(ADA, "spent_fate"): 2, (ADA, "spent_persona"): 3}
    t.void(3)
    assert spent(t) == (1, 3)
    t.move(GM, "cancel")
    assert spent(t) == (0, 0)
    assert not GAME.tallied(t.finished[1])


def test_a_conflict_holds_the_spends_of_its_earlier_rolls(t):
    t.edit(ADA, persona=2)
    t.move(GM, "conflict", foes=[RAT], disposition=5)
    t.move(ADA, "roll", persona=2, faces=dice(3, 5))
    assert t.procedure.past
    assert +GAME.tallied(t.procedure) == {(ADA, "spent_persona"): 2}


def test_awards_and_free_sixes_are_not_spends(t):
    t.close_session(fate_1=["belief"])
    t.call(free_sixes=True)
    t.move(ADA, "roll", faces=[SIX, WYRM, WYRM])
    t.move(ADA, "reroll6", faces=[HIT])
    assert spent(t) == (0, 0)


@pytest.mark.parametrize(
    ("level", "fate", "persona", "earned"),
    [(1, 3, 3, True), (1, 9, 2, False), (1, 2, 9, False), (2, 7, 6, True), (9, 78, 97, False)],
)
def test_a_level_needs_both_totals(t, level, fate, persona, earned):
    t.edit(ADA, level=level, spent_fate=fate, spent_persona=persona)
    t.move(GM, "town")
    assert any(offer.key == f"level-{level + 1}" for offer in t.offers()) == earned
    assert (f"Ada can take level {level + 1}." in t.said()) == earned


def test_levels_are_taken_in_town_one_at_a_time_and_hold_nobody_up(t):
    t.edit(ADA, spent_fate=7, spent_persona=6)
    with refused("not offered"):
        t.move(ADA, "level-2")
    t.move(GM, "town")
    assert not t.waiting()
    t.move(ADA, "level-2", benefit="Sees in the dark")
    t.move(ADA, "level-3")
    assert (t.sheet(ADA).level, t.sheet(ADA).benefits) == (3, {2: "Sees in the dark"})
    assert spent(t) == (7, 6)
    with refused("not offered"):
        t.move(ADA, "level-4")
    assert levels.next_level(t.sheet(ADA).but(level=10)) is None


def test_the_totals_and_benefits_are_corrected_on_the_sheet(t):
    sheet = t.sheet(ADA).but(level=3, spent_fate=7, spent_persona=6, benefits={2: "Old"})
    layout = GAME.sheet_fields(sheet, npc=False)
    typed = {"spent_fate": 120, "spent_persona": None, "benefit_2": "", "benefit_3": "New"}
    after = GAME.read_sheet(sheet, fields.read(layout, fields.filled(layout, typed)))
    assert (after.spent_fate, after.spent_persona, after.benefits) == (120, 6, {3: "New"})


def test_a_point_of_nature_comes_back_once_in_a_town_to_someone_who_is_well(t):
    t.edit(ADA, taxed=3)
    t.afflict(ADA, "Angry")
    t.move(GM, "camp")
    with refused("not offered"):
        t.move(ADA, "regain-nature")
    t.move(GM, "town")
    with refused("first recover from being Angry"):
        t.move(ADA, "regain-nature")
    t.move(GM, "remove-condition", about=ADA)
    t.move(ADA, "regain-nature")
    assert "Ada’s Nature is back to 3 of 5." in t.said()
    with refused("has regained a point in this town"):
        t.move(ADA, "regain-nature")
    t.move(GM, "restore-nature", about=ADA, points=2)
    assert t.sheet(ADA).nature == 5


def test_conserving_clears_the_tax_and_lowers_the_maximum(t):
    t.edit(ADA, taxed=3)
    t.edit(BO, taxed=1)
    t.move(GM, "camp")
    t.move(ADA, "conserve-nature")
    assert (t.sheet(ADA).nature, t.marks("Nature")) == (4, (4, 0, 0))
    with refused("not offered"):
        t.move(BO, "conserve-nature")


def test_voiding_the_roll_that_taxed_nature_takes_back_its_conserving(t):
    t.play_test("Cook", 2, dice(0, 5), nature=True)
    t.move(GM, "camp")
    t.move(ADA, "conserve-nature")
    t.void(0)
    assert (t.sheet(ADA).nature, t.marks("Nature")) == (5, (5, 0, 0))


def test_one_of_the_party_tells_each_later_sessions_prologue_for_one_recovery(t):
    t.afflict(ADA, "Afraid", "Angry", "Injured")
    t.edit(BO, taxed=1)
    with refused("not offered"):
        t.move(ADA, "prologue")
    t.close_session()
    with refused("a few words"):
        t.move(ADA, "prologue", narrated=False)
    t.move(ADA, "prologue")
    assert t.conditions() == ["Afraid", "Injured"]
    with refused("not offered"):
        t.move(BO, "prologue")
    t.close_session()
    t.move(BO, "prologue")
    assert t.sheet(BO).taxed == 0


def test_a_prologue_mends_no_injury_or_sickness(t):
    t.afflict(ADA, "Injured", "Sick")
    t.close_session()
    with refused("not offered"):
        t.move(ADA, "prologue")
